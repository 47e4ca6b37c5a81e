"""The state of one load: the mistakes so far, and what names mean."""

import functools
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import TypeVar

from marchline.errors import MarchlineError, Position, did_you_mean, quoted
from marchline.files import read_file
from marchline.inputs import current, depend_on, locate
from marchline.plugin import Registry
from marchline.timeline.document import BACKSLASH, Node
from marchline.timeline.expressions import ParsedExpression
from marchline.timeline.frame import Asset, BufferRead
from marchline.timeline.moment import COPIES, COPY, Curve, KeyPath, Moment, Score

MAX_ASSET_BYTES = 256 * 2**20  # an 8K sky takes about 100 MB
MAX_MISTAKES = 500
URL = re.compile(r"[a-z][a-z0-9+.-]+://|//", re.IGNORECASE)  # or a Windows network share

Choice = TypeVar("Choice", bound=str)
Fields = dict[str, Node]


class TooManyMistakes(Exception):
    pass


class Mistakes(list[MarchlineError]):
    """`with mistakes:` notes a mistake and goes on after the block, so one run finds them all."""

    def __enter__(self) -> None:
        if len(self) > MAX_MISTAKES:
            raise TooManyMistakes

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        if isinstance(error, MarchlineError):
            self.append(error)
        return isinstance(error, MarchlineError)

    def add(self, message: str, position: Position | None) -> None:
        with self:
            raise MarchlineError(message, position)


@dataclass
class Reader:
    registry: Registry
    score: Score = field(default_factory=Score)  # without the music, which loading never decodes
    mistakes: Mistakes = field(default_factory=Mistakes)
    warnings: list[MarchlineError] = field(default_factory=list)
    parsed: dict[tuple[str, bool], ParsedExpression] = field(default_factory=dict)
    timeless: dict[tuple[Node, str, bool, int | None], Curve] = field(default_factory=dict)
    assets: dict[Path, Asset] = field(default_factory=dict)
    copies: int | None = None  # how many there are of the layer that is being read
    # While a shot is read: a sampler's value at some path, if that is a buffer or a 2D shader.
    sampled: Callable[[Node, KeyPath], BufferRead | None] | None = None

    @functools.cached_property
    def some_moment(self) -> Moment:
        """An arbitrary one, at which no name is zero."""
        moment = Moment(self.score, 0.37, 0.0, 1.0)
        moment.update(dict.fromkeys(moment, 0.37) | {COPY: 1.0, COPIES: 3.0})
        return moment

    def warn(self, message: str, position: Position | None) -> None:
        self.warnings.append(MarchlineError(f"Warning: {message}", position))

    def fields(
        self,
        node: Node | None,
        known: Collection[str],
        owner: str,
        noun: str = "key",
        homes: Mapping[str, str] | None = None,
    ) -> Fields:
        """The known entries of a mapping. The others are noted as mistakes.

        `homes` names the section for each key that belongs a level further down.
        """
        if node is None or node.value is None:
            return {}
        if not isinstance(node.value, dict) or node.keys is None:
            self.mistakes.append(node.mismatch(f"a mapping for {owner}, with {listed(known)}"))
            return {}
        found = {}
        for key, value in node.value.items():
            if key in known:
                found[key] = value
            else:
                subject = owner.capitalize() if " " in owner else owner
                hint = _key_hint(key, value, known, homes or {})
                self.mistakes.add(f"{subject} has no {noun} {quoted(key)}.{hint}", node.keys[key])
        return found

    def local_path(self, node: Node) -> Path:
        """A path relative to the file that names it."""
        text = node.text("a file name").replace("\\", "/")
        if URL.match(text):
            raise MarchlineError(
                f"{quoted(text)} is a URL. A timeline reads only local files.", node.position
            )
        return locate(node.position.file.parent, text)

    def path(self, node: Node) -> Path:
        """A file or folder that exists, and that the timeline now depends on."""
        path = self.local_path(node)
        try:
            current().sought.add(path.resolve())
            if path.is_file():
                depend_on(path)
            if path.exists():
                return path
            hint = did_you_mean(path.name, (other.name for other in path.parent.iterdir()))
        except (OSError, ValueError, RuntimeError):
            hint = ""
        if not path.name.isprintable():
            hint = f" {BACKSLASH}"
        elif "~" in path.parts:
            hint = ' "~" is not expanded: give the way from the timeline\'s folder.'
        raise MarchlineError(f"The file {path} does not exist.{hint}", node.position)

    def asset(self, node: Node) -> Asset:
        path = self.path(node)
        if path not in self.assets:
            self.assets[path] = Asset(path, read_file(path, MAX_ASSET_BYTES, node.position))
        return self.assets[path]


def required(fields: Mapping[str, Node], key: str, owner: str, node: Node) -> Node:
    if key not in fields:
        raise MarchlineError(f'{owner} needs "{key}".', node.position)
    return fields[key]


def choice(node: Node | None, options: tuple[Choice, ...]) -> Choice:
    """One of some words, in any letter case. The first is the default."""
    if node is None:
        return options[0]
    text = node.text(listed(options))
    for option in options:
        if option == text.lower():
            return option
    hint = did_you_mean(text, options)
    raise MarchlineError(f"Expected {listed(options)}, not {quoted(text)}.{hint}", node.position)


def listed(names: Collection[str]) -> str:
    *others, last = names or ["nothing"]
    return f"{', '.join(others)} or {last}" if others else last


def _key_hint(key: str, value: Node, known: Collection[str], homes: Mapping[str, str]) -> str:
    if key in homes:
        return f' It goes under "{homes[key]}:".'
    if value.value is None and key[:1].isdigit():
        return " If that is a decimal comma, write a point."
    if ":" in key:
        return " Put a plain space after the colon."
    if key in ("title", "text", "credits", "scroller", "logo") and "overlays" in known:
        return f' Write "overlays: [{{{key}: ...}}]".'
    if hint := did_you_mean(key, known):
        return hint
    if value.value is None:
        return " Inside braces, text with a comma needs quotes."
    params = ' Parameters go under "params:".' if "params" in known else ""
    return f" It takes {listed(known)}.{params}"
