"""Any change to YAML in any style: the text means the new data, and keeps its comments."""

import copy
import re
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.edit.text.data import plain
from marchline.edit.text.patch import patched
from marchline.edit.text.syntax import Syntax
from marchline.timeline.document import parse

NAMES = st.sampled_from(["a", "bb", "keys", "é", "sun", "x y"])
WORDS = st.sampled_from(
    ["1", "-0.5", "2 bars", "#ff8800", "max(1, t)", "a: b", "ü😀", "null", None]
)
DATA = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


def read(text):
    mistakes = []
    data = plain(parse(text, Path("demo.yaml"), mistakes))
    assert not mistakes
    return data


def containers(data):
    if isinstance(data, dict | list):
        yield data
        for child in data.values() if isinstance(data, dict) else data:
            yield from containers(child)


@st.composite
def documents(draw):
    """PyYAML's own writing of some data, with comments wherever they leave its meaning alone."""
    data = {"top": draw(DATA), "rest": draw(DATA)}
    text = yaml.safe_dump(
        copy.deepcopy(data),
        default_flow_style=draw(st.sampled_from([False, None, True])),
        indent=draw(st.integers(2, 5)),
        width=draw(st.sampled_from([20, 200])),
        allow_unicode=True,
    )
    lines = text.splitlines()
    for index in range(len(lines)):
        note = draw(st.sampled_from(["", "  # note{}", "\n# note{}", "\n"])).format(index)
        noted = [*lines[:index], lines[index] + note, *lines[index + 1 :]]
        if note and lines[index].count("'") % 2 == 0 and _means("\n".join(noted), data):
            lines = noted
    text = "\n".join(lines) + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), data


def _means(text, data):
    try:
        return yaml.safe_load(text) == data
    except yaml.YAMLError:
        return False


@settings(derandomize=True, deadline=None, max_examples=500)
@given(documents(), st.data())
def test_any_change_gives_the_new_data_and_keeps_every_comment(document, choices):
    text, _ = document
    old = read(text)
    new = copy.deepcopy(old)
    for _ in range(choices.draw(st.integers(1, 2))):
        place = choices.draw(st.sampled_from([*containers(new)]))
        verb = choices.draw(st.sampled_from(["set", "add", "remove"])) if place else "add"
        if verb == "add" and isinstance(place, list):
            place.insert(choices.draw(st.integers(0, len(place))), choices.draw(DATA))
        elif verb == "add":
            place[choices.draw(NAMES)] = choices.draw(DATA)
        else:
            key = choices.draw(
                st.sampled_from([*(place if isinstance(place, dict) else range(len(place)))])
            )
            if verb == "set" or place is new:
                place[key] = choices.draw(DATA)
            else:
                del place[key]
    result = patched(Syntax(text), old, new)
    assert read(result) == new
    assert sorted(re.findall(r"# note\d+", result)) == sorted(re.findall(r"# note\d+", text))
    assert ("\r" not in result) if "\r" not in text else not re.search(r"(?<!\r)\n", result)
