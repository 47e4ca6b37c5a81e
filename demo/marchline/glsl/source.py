"""GLSL text that remembers where each of its lines came from.

Mesa loses the file number of `#line`, so none is emitted: driver logs are mapped back from here.
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from marchline.errors import MarchlineError, Position
from marchline.glsl.parts import part_that_declares

# Mesa "0:100(20): error: ...", NVIDIA "0(13) : error C1008: ...", AMD and Apple "ERROR: 0:13: ...".
LOGGED_ERROR = re.compile(
    r"^(?:\d+:(\d+)\(\d+\): (?:preprocessor )?error|\d+\((\d+)\) : error \w+|ERROR: \d+:(\d+))"
    r": *(.+)$",
    re.MULTILINE,
)
UNDECLARED = re.compile(r"undeclared|no function with name|undefined variable|no matching overl")
QUOTED = re.compile(r"[`'\"](\w+)['\"]")
NAMESPACE = re.compile(r"\b(?:fx\d+_)+")


@dataclass(frozen=True)
class Source:
    lines: tuple[str, ...] = ()
    origins: tuple[Position, ...] = ()

    @classmethod
    def of(cls, text: str, file: Path) -> "Source":
        lines = tuple(text.split("\n"))
        return cls(lines, tuple(Position(file, number + 1) for number in range(len(lines))))

    @classmethod
    def join(cls, parts: Iterable["Source"]) -> "Source":
        parts = list(parts)
        return cls(
            tuple(chain.from_iterable(part.lines for part in parts)),
            tuple(chain.from_iterable(part.origins for part in parts)),
        )

    @functools.cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    def rewritten(self, text: str) -> "Source":
        """With another text, in which no line has moved."""
        return Source(tuple(text.split("\n")) if self.lines else (), self.origins)

    def explain(self, log: str, fallback: Position | None = None) -> list[MarchlineError]:
        """A driver's compile log as errors at the authors' own lines, one a line."""
        errors: dict[Position, MarchlineError] = {}
        for *numbers, message in LOGGED_ERROR.findall(log):
            origin = self.origins[min(int("".join(numbers)), len(self.origins)) - 1]
            cause = NAMESPACE.sub("", message.strip().removesuffix("; candidates are:"))
            errors.setdefault(origin, MarchlineError(cause + _hint(cause), origin))
        # Link errors have no line.
        cause = NAMESPACE.sub("", log.strip().rpartition("\n")[2].removeprefix("error: "))
        return list(errors.values()) or [MarchlineError(cause, fallback)]


def _hint(cause: str) -> str:
    """The include to add, if the driver misses one of the library's names."""
    if not UNDECLARED.search(cause) or not (quoted := QUOTED.search(cause)):
        return ""
    if quoted[1] == "iTime":
        return '. Outside Shadertoy shaders it is t, from #include "clock".'
    part = part_that_declares(quoted[1])
    return f'. The library has it: #include "{part}".' if part else ""
