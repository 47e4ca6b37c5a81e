"""While SDL looks for devices, ALSA and Wayland fill stderr with each one that is not there."""

import contextlib
import os
from collections.abc import Iterator


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            stderr = os.dup(2)  # a program started by a double click may have none
            stack.callback(os.close, stderr)
            stack.callback(os.dup2, stderr, 2)
            os.dup2(nowhere.fileno(), 2)
        yield
