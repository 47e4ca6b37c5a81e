"""The licences of all that goes into an archive."""

import re
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import PurePosixPath

from marchline.pack import Files

LIBRARY = re.compile(r".*\.(dll|dylib)|lib.*\.so[.\d]*")
INDEX = """This demo runs on Marchline {version} and the following. Their licences are in the
folders beside this file.

{packages}

It also holds these native libraries, as separate files that you may replace. Those that come
with pygame-ce have their licences at
https://github.com/pygame-community/pygame-ce/tree/main/docs/licenses

{libraries}
"""


def licence_files(packages: Mapping[str, Files], runtime: Iterable[str]) -> Files:
    """`runtime` are the paths of the runtime's files."""
    names = (PurePosixPath(path).name for path in runtime)
    libraries = sorted(filter(LIBRARY.fullmatch, names))
    index = INDEX.format(
        version=metadata.version("marchline"),
        packages="\n".join(packages),
        libraries="\n".join(libraries),
    )
    texts = {f"{name}/{path}": text for name, own in packages.items() for path, text in own.items()}
    return texts | {"index.txt": index.encode()}


def installed_licences(name: str) -> dict[str, Files]:
    package = metadata.distribution(name)
    files = (file for file in package.files or () if file.name.startswith("LICENSE"))
    return {f"{name}-{package.version}": {file.name: file.read_binary() for file in files}}
