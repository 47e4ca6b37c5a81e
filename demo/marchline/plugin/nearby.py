"""Finds the plugin folder that an author has forgotten to name, by reading and never running it."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from marchline.errors import MarchlineError
from marchline.files import read_text
from marchline.plugin.folder import LoneShader, plugin_files

MOST_FILES = 500


def plugins_hint(beside: Path, kinds: str, name: str) -> str:
    """A sentence to append if a file's folder, or one inside it, seems to provide a name.

    `kinds` is as in the hooks' names: "effects", "functions" and so on.
    """
    for path in itertools.islice(_candidates(beside.parent), MOST_FILES):
        with contextlib.suppress(MarchlineError):
            if _provides(path, kinds, name):
                folder = str(path.parent)
                option = f'"{folder}"' if re.search(r"[\s'()&;]", folder) else folder
                return f" The plugin {path} has it: add --plugins {option} to the command."
    return ""


def _candidates(root: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        # A shader beside the timeline needs no option, only its file's name.
        yield from (path for path in plugin_files(root) if path.suffix == ".py")
        for folder in sorted(entry.name for entry in os.scandir(root) if entry.is_dir()):
            with contextlib.suppress(OSError):
                yield from plugin_files(root / folder) if folder[0] not in "._" else ()


def _provides(path: Path, kinds: str, name: str) -> bool:
    hook = f"marchline_{kinds}"
    if path.suffix != ".py":
        return path.stem == name and kinds in LoneShader(path).provided()
    code, word = read_text(path), re.escape(name)
    return hook in code and bool(re.search(rf"""(["']){word}\1|\bdef {word}\b""", code))
