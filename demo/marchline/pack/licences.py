"""Copies the licences of all that went into a frozen player."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from marchline.pack.freeze import Frozen

LICENCE = re.compile(r"licen[cs]e|copying|notice|l?gpl", re.IGNORECASE)
CODE = {".py", ".pyc", ".pyi", ".html"}
INDEX = """This demo runs on the following. Their licences are in the folders beside this file.

{packages}

It also holds these native libraries, as separate files that you may replace. Those that come
with pygame-ce have their licences at
https://github.com/pygame-community/pygame-ce/tree/main/docs/licenses

{libraries}
"""


def write_licences(frozen: Frozen, folder: Path) -> None:
    owners = metadata.packages_distributions()
    tops = {module.partition(".")[0] for module in frozen.modules}
    names = {"marchline", "pyinstaller"}.union(*(owners.get(top, ()) for top in tops))
    packages = [f"Python {platform.python_version()}"]
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    _copy([Path(home, "LICENSE.txt") for home in homes], folder / "python")
    for name in sorted(names, key=str.lower):
        package = metadata.distribution(name)
        packages.append(f"{package.name} {package.version}")
        files = [f for f in package.files or () if LICENCE.search(str(f)) and f.suffix not in CODE]
        _copy([Path(file.locate()) for file in files], folder / package.name.lower())
    libraries = [path for path in frozen.libraries if path.name.lower().startswith(("lib", "sdl"))]
    for package_name in _debian_packages(libraries):
        _copy([Path("/usr/share/doc", package_name, "copyright")], folder / package_name)
    listed = "\n".join(sorted(path.name for path in libraries))
    index = INDEX.format(packages="\n".join(packages), libraries=listed)
    (folder / "index.txt").write_text(index, "utf-8")


def _copy(files: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(filter(Path.is_file, files)):
        taken = (folder / file.name).exists()
        shutil.copyfile(file, folder / (f"{number}-{file.name}" if taken else file.name))


def _debian_packages(libraries: list[Path]) -> Iterator[str]:
    """Those that own the libraries which Python takes from the system."""
    patterns = [f"*/{path.name}" for path in libraries if path.parts[1] in ("lib", "usr")]
    if patterns and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True)
        yield from {line.partition(":")[0] for line in owners.stdout.splitlines()}
