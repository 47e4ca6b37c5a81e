"""The program at the top of an archive, which starts the player with the archive's own Python."""

import io
import zipfile
from importlib import resources

from marchline.pack.binaries import exporting_flags
from marchline.pack.modules import PLAYER

# Ignore any Python on the machine, write no bytecode, and take paths as UTF-8.
FLAGS = "-I -B -X utf8"
# A laptop's driver gives its fast GPU to a process whose program exports one of these.
FAST_GPU = ("NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance")


def shell_script(python: str) -> bytes:
    """`python` is its path from the script's folder."""
    folder = '$(dirname -- "$(readlink -f -- "$0")")'
    return f'#!/bin/sh\nexec "{folder}/{python}" {FLAGS} -m {PLAYER} "$@"\n'.encode()


def windows_program(python: str) -> bytes:
    """distlib's launcher with no console, which pip also uses. It has the Python that is named
    after its own end run the zip file after that."""
    launcher = resources.files("distlib").joinpath("w64.exe").read_bytes()
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("__main__.py"), f"from {PLAYER} import main\nmain()\n")
    line = f"#!<launcher_dir>/{python} {FLAGS}\n".replace("/", "\\")
    return launcher + line.encode() + script.getvalue()


def asking_for_fast_gpu(python: bytes) -> bytes:
    """It is Python's process that draws, and not the launcher's."""
    return exporting_flags(python, "pythonw.exe", FAST_GPU)
