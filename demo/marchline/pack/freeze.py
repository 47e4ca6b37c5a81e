"""Builds the player, with its own Python, by running PyInstaller."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import util
from pathlib import Path

from marchline.errors import MarchlineError
from marchline.pack.bundle import RUNTIME
from marchline.pack.gather import ENGINE, installed_plugins

# PyAV's x264 and x265 are under the GPL, as is readline, which would bind the whole archive.
FORBIDDEN = {
    *("av", "readline", "marchline.audio.decode", "marchline.record"),
    *("slimgui", "marchline.edit"),
}
# Imported only in code that the player never runs.
UNUSED = {
    *("marchline.testing", "marchline.pack.archive", "mpmath", "pygame.docs", "psutil"),
    *("rich", "pygments", "OpenEXR", "marchline.bake", "mido"),
    *("setuptools", "pkg_resources", "pytest", "hypothesis", "mypy", "unittest", "pydoc", "pdb"),
    *("tkinter", "ssl", "_hashlib", "_uuid", "bz2", "lzma", "curses", "_curses", "sqlite3"),
}
KNOWN = {"marchline", "numpy", "cloudpickle", "simpleeval", *sys.stdlib_module_names}
# Linux's graphics drivers load these too, and fail on a copy that is older than the system's.
SYSTEM_LIBRARIES = (
    *("libstdc++.", "libgcc_s.", "libz.", "libexpat.", "libbsd.", "libmd."),
    *("libX", "libxcb", "libGL", "libEGL"),
)
SCRIPT = """from marchline.interrupts import exit_quietly

with exit_quietly():
    from marchline.cli.packed import main

    main()
"""


@dataclass(frozen=True)
class Frozen:
    folder: Path
    modules: list[str]
    libraries: list[Path]  # native ones, where they came from


def freeze(work: Path, name: str, modules: set[str]) -> Frozen:
    """`modules` are those that the timeline and its plugins need."""
    tops = {module.partition(".")[0] for module in modules}
    if banned := FORBIDDEN & (modules | tops):
        raise MarchlineError(f"A plugin imports {min(banned)}, which a packed demo cannot have.")
    plugins = installed_plugins(modules)
    # A library that only a plugin uses might need anything.
    unused = UNUSED - modules - tops if tops <= KNOWN | plugins else set()
    (work / "launch.py").write_text(SCRIPT)
    _write_build_settings(work)
    settings = {
        "name": name,
        "script": str(work / "launch.py"),
        "runtime": str(RUNTIME),
        "paths": [str(work), str(ENGINE.parent), *_import_paths(plugins)],
        "data": [
            (str(file), str(file.parent.relative_to(ENGINE.parent)))
            for file in (*ENGINE.rglob("*.glsl"), *ENGINE.rglob("*.npz"))
            if file.relative_to(ENGINE).parts[0] not in ("_bundled", "edit")
        ],
        "packages": sorted(plugins),
        "imports": sorted({*modules, "cloudpickle"}),
        "excludes": sorted(FORBIDDEN | unused),
        "system_libraries": SYSTEM_LIBRARIES if sys.platform == "linux" else (),
    }
    (work / "settings.json").write_text(json.dumps(settings))
    (work / "player.spec").write_bytes(Path(__file__).with_name("player.spec").read_bytes())
    run(
        [sys.executable, "-m", "PyInstaller", "--log-level=WARN", "player.spec"],
        work,
        "PyInstaller",
    )
    if sys.platform == "linux":  # elsewhere libraries are signed
        _mask_python_folder(work / "dist" / "player")
    contents = json.loads((work / "contents.json").read_text())
    libraries = [Path(source) for _, source, kind in contents["binaries"] if kind != "SYMLINK"]
    return Frozen(work / "dist" / "player", contents["modules"], libraries)


def run(command: list[str], folder: Path, what: str) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        last_words = "\n".join(result.stderr.strip().splitlines()[-3:])
        raise MarchlineError(f"{what} failed:\n{last_words}")


def _write_build_settings(folder: Path) -> None:
    """A Python in the author's home folder names that folder in this module. Pack a clean copy."""
    sysconfig.get_config_vars()  # imports it, on the systems that have one
    for name, module in list(sys.modules.items()):
        if name.startswith("_sysconfigdata"):
            settings = {
                key: value.replace(sys.base_prefix, "/usr").replace(f"{Path.home()}/", "/")
                if isinstance(value, str)
                else value
                for key, value in module.build_time_vars.items()
            }
            (folder / f"{name}.py").write_text(f"build_time_vars = {settings!r}", "utf-8")


def _mask_python_folder(player: Path) -> None:
    """A Python that was built in a home folder, as pyenv's are, has that path in its libraries."""
    if Path(sys.base_prefix).is_relative_to(Path.home()) and Path.home().name:
        folder = os.fsencode(sys.base_prefix)
        mask = b"/".ljust(len(folder), b"_")  # as long, so that nothing in the library moves
        for library in player.rglob("*.so*"):
            if library.is_file() and folder in (data := library.read_bytes()):
                library.write_bytes(data.replace(folder, mask))


def _import_paths(packages: set[str]) -> Iterator[str]:
    """PyInstaller cannot follow every kind of editable install by itself."""
    for package in packages:
        if (spec := util.find_spec(package)) and spec.origin:
            yield str(Path(spec.origin).parents[bool(spec.submodule_search_locations)])
