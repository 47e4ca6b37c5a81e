"""The Python that plays a demo on some system, put together from runtimes.toml's packages."""

import fnmatch
import re
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from conda_package_streaming.package_streaming import stream_conda_component

from marchline.errors import MarchlineError, did_you_mean, quoted
from marchline.pack import Files
from marchline.pack.binaries import without_debug_data
from marchline.pack.downloads import fetch

LICENCE = re.compile(
    r"(?:.*\.dist-info/licenses|info/licenses|info/recipe(?=/LICENSE)|pygame/docs/.*(?=/LGPL))/(.+)"
)


@dataclass(frozen=True)
class Runtime:
    system: str
    needs: str  # for the readme
    python: str  # its program's path
    packages: str  # the folder that it imports from
    keep: list[str]
    leave: list[str]
    rename: dict[str, str]
    conda: dict[str, str]
    wheels: dict[str, str]

    @classmethod
    def of(cls, system: str) -> "Runtime":
        systems = tomllib.loads(Path(__file__).with_name("runtimes.toml").read_text("utf-8"))
        leave = systems.pop("leave")
        if system.lower() not in systems:
            hint = did_you_mean(system, systems)
            raise MarchlineError(
                f"--for is one of {', '.join(systems)}, not {quoted(system)}.{hint}"
            )
        return cls(system.lower(), leave=leave, **systems[system.lower()])

    def assemble(self) -> tuple[Files, dict[str, Files]]:
        """Its files, and the licences of each package."""
        files, licences = Files(), dict[str, Files]()
        keep, leave = _any_of([*self.keep, *self.rename]), _any_of(self.leave)
        for name, download in fetch(self.conda | self.wheels).items():
            is_wheel, package = name in self.wheels, PurePosixPath(name).stem.split("-")[:2]
            own = licences["-".join(package)] = {}
            for path, data in _unzip(download) if is_wheel else _unconda(name, download):
                if licence := LICENCE.fullmatch(path):
                    own[licence[1]] = data
                elif is_wheel:
                    files[f"{self.packages}/{path}"] = data
                elif keep.match(path):
                    files[self.rename.get(path, path)] = without_debug_data(data)
        return {path: data for path, data in files.items() if not leave.match(path)}, licences


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


def _unzip(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as archive:
        yield from ((e.filename, archive.read(e)) for e in archive.infolist() if not e.is_dir())


def _unconda(name: str, package: Path) -> Iterator[tuple[str, bytes]]:
    with package.open("rb") as file:
        for component in "pkg", "info":
            for archive, entry in stream_conda_component(name, file, component):
                if entry.isfile() and (contents := archive.extractfile(entry)):
                    yield entry.name, contents.read()
