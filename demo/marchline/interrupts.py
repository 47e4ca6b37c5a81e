"""Ctrl-C, which can arrive in any line of any library."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

EXIT_CODE = 128 + signal.SIGINT  # as shells report it


@contextmanager
def exit_quietly() -> Iterator[None]:
    """Round a whole program: Ctrl-C unwinds it as usual, and then ends it with no traceback."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a background job
        yield
        return
    interrupted, report = False, sys.unraisablehook

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def on_unraisable(failure: "sys.UnraisableHookArgs") -> None:
        if not interrupted:  # finalisers also stumble over objects that were left half made
            report(failure)

    sys.unraisablehook = on_unraisable
    try:
        try:
            signal.signal(signal.SIGINT, interrupt)
            yield
        finally:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own shutdown takes a while
    except BaseException:
        if not interrupted:  # libraries turn the interrupt into errors of their own
            raise
        sys.exit(EXIT_CODE)


@contextmanager
def hidden_from_children() -> Iterator[None]:
    """Threads started here, and the processes that they start, never hear the terminal's Ctrl-C.

    One that arrives meanwhile takes effect at the end. Windows has no such mask.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it would lift the mask
    heard: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)
