"""The one error that users see, and where it points."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Position:
    """A place in a user's file. Lines and columns count from 1."""

    file: Path
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class MarchlineError(Exception):
    """A mistake in the user's input or set-up, with any others found in the same run."""

    def __init__(
        self,
        message: str,
        position: Position | None = None,
        others: Iterable["MarchlineError"] = (),
    ) -> None:
        self.message, self.position, self.others = message, position, tuple(others)
        super().__init__(message, position, self.others)

    def __str__(self) -> str:
        first = f"{self.position}: {self.message}" if self.position else self.message
        return "\n".join([first, *map(str, self.others)])

    @property
    def mistakes(self) -> list["MarchlineError"]:
        """This mistake and the others, one by one."""
        rest = [mistake for other in self.others for mistake in other.mistakes]
        return [MarchlineError(self.message, self.position), *rest]


def raise_all(errors: Iterable[MarchlineError]) -> None:
    """Raise the errors as one, without repeats. With none, do nothing."""
    distinct = {str(mistake): mistake for error in errors for mistake in error.mistakes}
    if distinct:
        first, *others = distinct.values()
        raise MarchlineError(first.message, first.position, others)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that suggests the nearest known name, or nothing."""
    by_case = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word.lower()[:100], by_case, n=1)
    return f' Did you mean "{by_case[nearest[0]]}"?' if nearest else ""


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    text = " ".join(text[:200].split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'
