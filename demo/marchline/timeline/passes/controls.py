"""The mouse and the keyboard of a shot's passes, which the timeline moves and presses."""

import functools
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marchline.errors import Position
from marchline.glsl import Uniform
from marchline.texture import Texture
from marchline.timeline.document import Node
from marchline.timeline.frame import STEP_RATE, step_at
from marchline.timeline.moment import Moment, Overrides, Score
from marchline.timeline.reader import Reader
from marchline.timeline.settings import Form, Group
from marchline.timeline.timing import Span

# JavaScript's key codes, which are the columns of the keyboard's texture.
KEY_CODES = {
    **{"backspace": 8, "tab": 9, "enter": 13, "shift": 16, "ctrl": 17, "alt": 18, "escape": 27},
    **{"space": 32, "page_up": 33, "page_down": 34, "end": 35, "home": 36},
    **{"left": 37, "up": 38, "right": 39, "down": 40, "insert": 45, "delete": 46},
    **{key.lower(): ord(key) for key in string.digits + string.ascii_uppercase},
    **{f"f{number}": 111 + number for number in range(1, 13)},
    **{"semicolon": 186, "equals": 187, "comma": 188, "minus": 189, "period": 190, "slash": 191},
}
NO_KEYS: frozenset[int] = frozenset()
NOTHING = Group({}, {})
LEAST = 1e-6  # of a click's place, whose sign has a meaning


class Held(NamedTuple):
    """The controls at one step. Places are shares of the picture, from its bottom left."""

    place: tuple[float, float] = (0.0, 0.0)  # where the button was last down
    click: tuple[float, float] = (0.0, 0.0)  # where it last went down
    steps_down: int = 0
    keys: frozenset[int] = NO_KEYS
    pressed: frozenset[int] = NO_KEYS  # since the step before
    toggled: frozenset[int] = NO_KEYS  # pressed an odd number of times

    @property
    def mouse(self) -> tuple[float, float, float, float]:
        """As iMouse: z is positive while the button is down, and w as it goes down."""
        x, y = self.click
        return *self.place, x if self.steps_down else 0 - x, y if self.steps_down == 1 else 0 - y

    @property
    def keyboard(self) -> Texture:
        return _keyboard(self.keys, self.pressed, self.toggled)


@functools.lru_cache(maxsize=64)
def _keyboard(*rows: frozenset[int]) -> Texture:
    pixels = np.zeros((len(rows), 256, 1), np.uint8)
    for row, codes in zip(pixels, rows, strict=True):
        row[list(codes)] = 255
    return Texture(pixels, "clamp", "nearest")


@dataclass(frozen=True)
class Controls:
    mouse: Group = NOTHING
    keyboard: Group = NOTHING
    clock: tuple[float, float] = (0.0, 1.0)  # the shot's start and end
    # Clicks and toggles depend on every earlier step, so those are kept, with what they came from.
    _known: list[tuple[Score, Overrides, list[Held]]] = field(
        default_factory=list, compare=False, repr=False
    )

    def at(self, moment: Moment) -> Held:
        if not self.mouse.settings and not self.keyboard.settings:
            return Held()
        overrides = {
            k: v for k, v in (moment.overrides or {}).items() if k[0] in ("mouse", "keyboard")
        }
        score, step = moment.score, step_at(moment["t"])
        if not any(each is score and given == overrides for each, given, _ in self._known):
            self._known[:] = [(score, overrides, [Held()])]
        steps = self._known[0][2]
        while len(steps) <= step + 1:
            time = self.clock[0] + (len(steps) - 1) / STEP_RATE
            steps.append(self._after(steps[-1], Moment(score, time, *self.clock, overrides)))
        return steps[step + 1]

    def _after(self, last: Held, moment: Moment) -> Held:
        keys = frozenset(KEY_CODES[key] for key, down in self.keyboard.at(moment).items() if down)
        pressed = keys - last.keys
        held = Held(last.place, last.click, 0, keys, pressed, last.toggled ^ pressed)
        if not (mouse := self.mouse.at(moment)).get("down"):
            return held
        x, y = mouse["position"]
        click = last.click if last.steps_down else (max(x, LEAST), max(y, LEAST))
        return held._replace(place=(x, y), click=click, steps_down=last.steps_down + 1)


def _form(owner: str, **declared: tuple[str, object, str]) -> Form:
    uniforms = {
        name: Uniform(name, kind, Position(Path(__file__)), default, help=help_text)
        for name, (kind, default, help_text) in declared.items()
    }
    return Form(owner, uniforms, "key")


MOUSE = _form(
    "the mouse",
    position=("vec2", (0.5, 0.5), "From [0, 0] at the bottom left to [1, 1] at the top right."),
    down=("bool", True, "Whether its button is down. Shaders see it move only then."),
)
KEYBOARD = _form("the keyboard", **dict.fromkeys(KEY_CODES, ("bool", False, "Whether it is down.")))


def read_controls(
    reader: Reader, mouse: Sequence[Node], keyboard: Sequence[Node], span: Span
) -> Controls:
    """Each is given by some mappings, weakest first."""
    moves = {name: value for node in mouse for name, value in MOUSE.gather(reader, node).items()}
    keys = {
        name: value
        for node in keyboard
        for name, value in KEYBOARD.gather(reader, _in_lower_case(node)).items()
    }
    named = Form(KEYBOARD.owner, {name: KEYBOARD.declarations[name] for name in keys})
    return Controls(
        MOUSE.read(reader, ("mouse",), span, moves) if moves else NOTHING,
        named.read(reader, ("keyboard",), span, keys),
        (span.start, span.end or 0.0),
    )


def _in_lower_case(node: Node) -> Node:
    if not isinstance(node.value, dict) or node.keys is None:
        return node
    values = {key.lower(): value for key, value in node.value.items()}
    return Node(values, node.position, {key.lower(): at for key, at in node.keys.items()})
