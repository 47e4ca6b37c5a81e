"""`marchline pack`: the player, the demo, a screenshot, a readme and licences, in one zip file."""

import logging
import platform
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import pygame

from marchline.errors import MarchlineError
from marchline.files import check_replaceable, read_text, whole_file, writing
from marchline.pack.freeze import freeze, run
from marchline.pack.gather import Demo
from marchline.pack.licences import write_licences
from marchline.record.pictures import still
from marchline.render import Renderer
from marchline.timeline import Timeline

log = logging.getLogger("marchline")

SCREENSHOT_SIZE, SCREENSHOT_SAMPLES = (1920, 1080), 4
TAKEN = {"runtime", "source", "licences", "readme", "screenshot"}
# Python.framework is built of links, which macOS restores. Elsewhere not every unzip does.
KEEPS_LINKS = sys.platform == "darwin"


def pack(
    path: Path,
    output: Path,
    plugins: Sequence[Path] = (),
    *,
    screenshot: str | None = None,
    readme: Path | None = None,
    outside: Sequence[Path] = (),
    overwrite: bool = False,
) -> None:
    if output.suffix.lower() != ".zip":
        raise MarchlineError(f"The archive is a zip file, so {output} must end in .zip.")
    demo = Demo.read(path, plugins, outside)
    timeline, name = demo.timeline, _program_name(output)
    program = name + ".exe" * (sys.platform == "win32")
    moment = timeline.seconds(screenshot) if screenshot else _screenshot_time(timeline)
    about = read_text(readme).strip() + "\n\n" if readme else ""
    inputs = [*timeline.files, *filter(None, [readme])]
    with writing(output):
        check_replaceable([output], overwrite, inputs)
        with whole_file(output) as file, tempfile.TemporaryDirectory(prefix="marchline-") as temp:
            work, root = Path(temp), Path(temp, "archive")
            modules = demo.write(root)
            log.info("Checking the shaders, and drawing the screenshot.")
            with Renderer(timeline, SCREENSHOT_SIZE, SCREENSHOT_SAMPLES) as renderer:
                renderer.check()
                pygame.image.save(still(renderer, moment), root / "screenshot.png")
            log.info("Building the player.")
            frozen = freeze(work, name, modules)
            shutil.copytree(frozen.folder, root, symlinks=KEEPS_LINKS, dirs_exist_ok=True)
            write_licences(frozen, root / "licences")
            (root / "readme.txt").write_text(_readme(timeline, program, about), "utf-8")
            run([str(root / program), "--self-test"], work, "The packed player's self-test")
            _zip(root, name, file)
            check_replaceable([output], overwrite, inputs)
    log.info(f"Wrote {output} ({output.stat().st_size / 1e6:.0f} MB).")


def _program_name(output: Path) -> str:
    name = re.sub(r"\W+", "-", output.stem).strip("-") or "demo"
    return f"{name}-demo" if name.lower() in TAKEN else name


def _screenshot_time(timeline: Timeline) -> float:
    """The middle of the shot two thirds of the way through, where demos tend to peak."""
    shot = timeline.shot_at(timeline.duration * 2 / 3)
    return shot.start + shot.duration / 2


def _readme(timeline: Timeline, program: str, about: str) -> str:
    system = f"{platform.system().replace('Darwin', 'macOS')} on {platform.machine()}"
    library, version = platform.libc_ver()
    template = Path(__file__).with_name("readme.txt").read_text("utf-8")
    credits = dict.fromkeys(credit for shot in timeline.shots for credit in shot.passes.credits)
    if credits:
        about += "Shaders from Shadertoy:\n" + "".join(f"  {each}\n" for each in credits) + "\n"
    return template.format(
        title=timeline.title,
        about=about,
        length="{}:{:02}".format(*divmod(round(timeline.duration), 60)),
        system=f"{system}, {library} {version} or later" if library else system,
        program=program,
    )


def _zip(root: Path, name: str, file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(root.rglob("*")):
            inside = (name / path.relative_to(root)).as_posix()
            if path.is_symlink():
                link = zipfile.ZipInfo(inside)
                link.external_attr = path.lstat().st_mode << 16
                archive.writestr(link, str(path.readlink()))
            elif path.is_file():
                archive.write(path, inside)
