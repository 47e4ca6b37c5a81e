"""Whole archives. They need downloads, so with no network they skip, except in CI."""

import contextlib
import json
import os
import platform
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

from marchline import MarchlineError

pytest.importorskip("conda_package_streaming", reason='needs the "pack" extra')
import pefile
from macholib import MachO, mach_o

from marchline.pack.downloads import fetch
from marchline.pack.runtime import Runtime

pytestmark = pytest.mark.posix

CHECKOUT = Path(__file__).parents[2]
PATIENCE = 600  # seconds
IN_WINDOWS = "advapi32 bcrypt gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32"
IN_WINDOWS += " shlwapi user32 version winmm ws2_32 iphlpapi"
on_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs Linux on x86-64"
)


@pytest.fixture
def unpacked(project, cli, tmp_path):
    """Packs for a system, hides the demo's own folders, and unpacks into a read-only one."""

    def unpacked(system):
        try:
            fetch(Runtime.of(system).conda | Runtime.of(system).wheels)
        except MarchlineError as error:
            cause = f"needs downloads. {str(error).splitlines()[0]}"
            pytest.skip(cause)
        options = ["-o", "My party.zip", "--for", system, "--plugins", *project[1]]
        options += ["--allow-outside", "elsewhere"]
        site = {"PYTHONPATH": str(tmp_path / "site")}
        result = cli("pack", project[0], *options, env=site, timeout=PATIENCE)
        assert result.returncode == 0, result.stderr
        assert (tmp_path / "My party.zip").stat().st_size < 30e6
        for folder in ("mine", "site", "elsewhere"):
            (tmp_path / folder).rename(tmp_path / f"{folder}.gone")
        private = [os.fsencode(folder) for folder in (tmp_path, CHECKOUT / "demo", sys.prefix)]
        with zipfile.ZipFile(tmp_path / "My party.zip") as archive:
            for entry in archive.infolist():
                path = Path(archive.extract(entry, tmp_path / "Démos à voir"))
                path.chmod(entry.external_attr >> 16 & 0o555)
                assert not any(map(path.read_bytes().__contains__, private)), path
        root = tmp_path / "Démos à voir" / "My-party"
        for folder in root.glob("**/"):
            folder.chmod(0o555)
        for package in ("python", "libffi", "pygame_ce", "numpy", "moderngl", "glcontext"):
            assert list(root.glob(f"licences/{package}-*/L*"))
        assert not list(root.rglob("readline*"))
        with Image.open(root / "screenshot.png") as screenshot:
            assert screenshot.size == (1920, 1080) and is_the_ball(screenshot)
        return root

    yield unpacked
    for folder in tmp_path.glob("Démos à voir/**/"):
        folder.chmod(0o755)


def is_the_ball(picture):
    """Green in the middle, and blue out to the corners."""
    pixels = np.asarray(picture.convert("RGB").resize((64, 36)), int)
    middle, corners = pixels[18, 32], pixels[::35, ::63].reshape(4, 3)
    return middle[1] > middle[2] + 30 and (corners[:, 2] > corners[:, 1] + 30).all()


def watch(command, root, environment, stats):
    """Play the demo to its end. Then loop it until it is seen, however slow the machine is."""
    before, log = set(root.rglob("*")), stats.with_name("log")

    @contextlib.contextmanager
    def playing(*options):
        with log.open("wb") as output:
            player = subprocess.Popen(
                [*command, *options],
                cwd=root,
                env=environment | {"SDL_AUDIODRIVER": "dummy"},
                stdout=output,
                stderr=output,
                process_group=0,
            )
        try:
            yield player
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(player.pid, signal.SIGTERM)
            player.wait(PATIENCE)

    with playing("--stats", os.path.relpath(stats, root)) as player:
        code, said = player.wait(PATIENCE), log.read_text("utf-8", "replace")
    assert code == 0 and "silently" not in said, said
    assert json.loads(stats.read_text())["size"] == [1280, 720]
    with playing("--loop") as player:
        deadline = time.monotonic() + PATIENCE
        while not is_the_ball(ImageGrab.grab(xdisplay=environment["DISPLAY"])):
            assert player.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.5)
    assert set(root.rglob("*")) == before


@on_linux
def test_linux_plays_it_with_an_empty_environment(unpacked, display, tmp_path):
    root = unpacked("linux")
    watch([root / "My-party"], root, {"DISPLAY": display}, tmp_path / "stats.json")


@on_linux
def test_wine_plays_it_and_windows_would_find_all_its_libraries(unpacked, needs, display, tmp_path):
    needs("wine", "micromamba", "x86_64-w64-mingw32-ld")
    root = unpacked("windows")
    # Wine has Visual C++'s libraries built in, so it would not notice one that is missing.
    binaries = [path for path in root.rglob("*") if path.suffix in (".exe", ".dll", ".pyd")]
    known = {path.stem.lower() for path in binaries} | set(IN_WINDOWS.split())
    for path in binaries:
        with pefile.PE(path, fast_load=True) as binary:
            binary.parse_data_directories([1], import_dllnames_only=True)
            imports = getattr(binary, "DIRECTORY_ENTRY_IMPORT", ())
            needed = {each.dll.decode().lower()[:-4] for each in imports}
            assert all(name.startswith("api-ms-win-") for name in needed - known), (path, needed)
            if path.suffix == ".exe":
                assert binary.OPTIONAL_HEADER.Subsystem == 2  # no console
    with pefile.PE(root / "runtime/pythonw.exe") as python:
        exports = python.DIRECTORY_ENTRY_EXPORT.symbols
        assert not python.get_warnings()
        assert [(e.name, e.forwarder, python.get_dword_at_rva(e.address)) for e in exports] == [
            (b"AmdPowerXpressRequestHighPerformance", None, 1),
            (b"NvOptimusEnablement", None, 1),
        ]
    command = [CHECKOUT / ".ci/wine", root / "My-party.exe"]
    watch(command, root, os.environ | {"DISPLAY": display}, tmp_path / "stats.json")


def test_on_macos_each_binary_is_signed_for_apple_silicon_and_has_its_libraries(unpacked):
    root = unpacked("macos")
    python = root / "runtime/bin/python3.11"
    assert all(path.stat().st_mode & 0o111 for path in (root / "My-party", python))
    assert b"/runtime/bin/python3.11" in (root / "My-party").read_bytes()
    binaries = [python, *root.rglob("*.so"), *root.rglob("*.dylib")]
    assert len(binaries) > 50
    for path in binaries:
        [code] = (h for h in MachO.MachO(path, True).headers if h.header.cputype == 0x100000C)
        assert mach_o.LC_CODE_SIGNATURE in [command.cmd for command, _, _ in code.commands]
        folders = [
            data.rstrip(b"\0").decode() for c, _, data in code.commands if c.cmd == mach_o.LC_RPATH
        ]
        for _, _, name in code.walkRelocatables():
            places = [name.replace("@rpath", folder) for folder in folders] or [name]
            near = [Path(each.replace("@loader_path", str(path.parent))) for each in places]
            is_there = any(each.is_relative_to(root) and each.exists() for each in near)
            assert is_there or name.startswith(("/usr/lib/", "/System/")), (path, name)
