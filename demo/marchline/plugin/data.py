"""Finds the files that a plugin's Python reads. Nothing declares them, but Python reports them."""

import functools
import os
import re
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from marchline.cache import ENTRY
from marchline.errors import MarchlineError
from marchline.inputs import Input, Inputs, is_engine

# By top-level module. They outlast a load, since a module may read a file once and keep it.
_inputs: dict[str, Inputs] = {}
_written: set[Path] = set()  # by plugins, which makes them results and not inputs


def watch(module: str) -> Inputs:
    """Start afresh to note what a module reads."""
    _install_hook()
    inputs = _inputs[module] = Inputs()
    return inputs


def inputs_of(module: str) -> Inputs | None:
    return _inputs.get(module)


def has_changed(inputs: Inputs) -> bool:
    try:
        return any(Input(file.path).digest != file.digest for file in inputs)
    except MarchlineError:
        return True


def add_imports(inputs: Inputs, code: bytes, folder: Path) -> None:
    """Add the modules from its own folder that a plugin's code names, and those that they name."""
    words = set(re.findall(r"\w+", code.decode(errors="replace")))
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in words and (file := getattr(module, "__file__", None)):
            path = Path(file).absolute()
            if path.is_relative_to(folder) and path not in inputs.own and _is_data(path):
                add_imports(inputs, inputs.add(path).read(), folder)


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, args: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(args[0], int):
        return
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(("marchline.", "importlib._bootstrap")):
            return
        if inputs := _inputs.get(module.partition(".")[0]):
            path = Path(os.fsdecode(args[0])).absolute()
            if args[2] & (os.O_WRONLY | os.O_CREAT):
                _written.add(path)
            elif path not in inputs.own and _is_data(path):
                _ = inputs.add(path).digest  # now, since this is the version that the plugin sees
            return


def _is_data(path: Path) -> bool:
    """Whether it is a readable file of the author's: not the system's, nor one that was derived."""
    if is_engine(path) or any(map(path.is_relative_to, _system_folders())):
        return False
    is_derived = path in _written or ENTRY.fullmatch(path.name)
    return not is_derived and os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113


@functools.cache
def _system_folders() -> list[Path | str]:
    python = (sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
    return [*python, "/etc", "/proc", "/sys"]
