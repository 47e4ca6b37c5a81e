"""Writing files so that none is ever half there, and none is replaced unasked."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from marchline.errors import MarchlineError


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name once it is on the disk in full."""
    partial = path.with_name(f"{path.name[:100]}.{secrets.token_hex(4)}.partial")
    file = partial.open("xb")
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_replaceable(paths: Iterable[Path], overwrite: bool, inputs: Iterable[Path]) -> None:
    precious = {path.resolve() for path in inputs}
    for path in filter(os.path.lexists, paths):
        if not path.is_file():
            raise MarchlineError(f"{path} is in the way, and is not a file.")
        if path.resolve() in precious:
            raise MarchlineError(f"The timeline reads {path}. Choose another name for the output.")
        if not overwrite:
            raise MarchlineError(f"{path} exists. Add --overwrite to replace it.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusals into a message about the output."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can itself be refused)
            cause = f"there is no folder {path.parent}"
        raise MarchlineError(f"Cannot write {path}: {cause}.") from None
