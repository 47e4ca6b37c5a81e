"""`marchline pack`: the player, the demo, a screenshot, a readme and licences, in one zip file."""

import io
import logging
import re
import stat
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from marchline.baked_plan.baking import SIZE, bake
from marchline.baked_plan.container import RATE
from marchline.errors import MarchlineError
from marchline.files import check_replaceable, read_text, whole_file, writing
from marchline.pack import Files, launcher
from marchline.pack.exporting import moment_to_show, running_time
from marchline.pack.licences import installed_licences, licence_files
from marchline.pack.modules import player_files
from marchline.pack.outside import refuse_outside_files
from marchline.pack.runtime import Runtime
from marchline.pack.sources import source_files
from marchline.play.baked_demo import demo_files
from marchline.record.progress import progress_by_share
from marchline.render import Renderer
from marchline.timeline import Timeline, load

log = logging.getLogger("marchline")

SCREENSHOT_SAMPLES = 4
# Names in the archive, and those that Windows keeps for devices.
TAKEN = re.compile(r"runtime|source|licences|readme|screenshot|con|prn|aux|nul|(com|lpt)\d", re.I)
UNSIGNED = """The program is not signed. If macOS refuses it, run this in Terminal, in this folder:
  xattr -dr com.apple.quarantine .

"""


def pack(
    path: Path,
    output: Path,
    system: str,
    plugins: Sequence[Path] = (),
    *,
    screenshot: str | None = None,
    readme: Path | None = None,
    outside: Sequence[Path] = (),
    overwrite: bool = False,
) -> None:
    if output.suffix.lower() != ".zip":
        raise MarchlineError(f"The archive is a zip file, so {output} must end in .zip.")
    runtime, timeline, name = Runtime.of(system), load(path, plugins), _program_name(output)
    program = name + ".exe" * (runtime.system == "windows")
    moment = moment_to_show(timeline, screenshot)
    about = read_text(readme).strip() + "\n\n" if readme else ""

    def check() -> None:
        refuse_outside_files(timeline, plugins, outside)
        check_replaceable([output], overwrite, [*timeline.files, *filter(None, [readme])])

    with writing(output):
        check()
        with whole_file(output) as file:
            files = _player(runtime, program)
            files["screenshot.png"] = _screenshot(timeline, moment)
            files |= _under("runtime/demo", demo_files(timeline, _bake(timeline)))
            files |= _under("source", source_files(timeline, plugins))
            files["readme.txt"] = _readme(timeline, runtime, program, about).encode()
            _zip(files, name, {program, f"runtime/{runtime.python}"}, file)
            check()  # again, since plugins open files as they run
    log.info(f"Wrote {output} ({output.stat().st_size / 1e6:.0f} MB), for {runtime.needs}.")


def _player(runtime: Runtime, program: str) -> Files:
    """All that is the same for every demo."""
    files, licences = runtime.assemble()
    files |= _under(runtime.packages, player_files())
    if runtime.system == "windows":
        files[runtime.python] = launcher.asking_for_fast_gpu(files[runtime.python])
        start = launcher.windows_program(f"runtime/{runtime.python}")
        licences |= installed_licences("distlib")
    else:
        start = launcher.shell_script(f"runtime/{runtime.python}")
    notices = licence_files(licences, files)
    return {program: start} | _under("runtime", files) | _under("licences", notices)


def _program_name(output: Path) -> str:
    name = re.sub(r"\W+", "-", output.stem).strip("-") or "demo"
    return f"{name}-demo" if TAKEN.fullmatch(name) else name


def _screenshot(timeline: Timeline, seconds: float) -> bytes:
    log.info("Checking the shaders, and drawing the screenshot.")
    with Renderer(timeline, SIZE, SCREENSHOT_SAMPLES) as renderer:
        renderer.check()
        Image.fromarray(renderer.frame(seconds)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def _bake(timeline: Timeline) -> bytes:
    log.info("Working out every frame.")
    with progress_by_share(timeline.duration * RATE) as report:
        return bake(timeline, progress=report)


def _readme(timeline: Timeline, runtime: Runtime, program: str, about: str) -> str:
    template = Path(__file__).with_name("readme.txt").read_text("utf-8")
    if credits := timeline.credits:
        about += "Shaders from Shadertoy:\n" + "".join(f"  {each}\n" for each in credits) + "\n"
    return template.format(
        title=timeline.title,
        about=about,
        length=running_time(timeline),
        system=runtime.needs,
        program=program,
        unsigned=UNSIGNED * (runtime.system == "macos"),
    )


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": data for path, data in files.items()}


def _zip(files: Files, folder: str, programs: set[str], file: BinaryIO) -> None:
    now = time.localtime()[:6]
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{path}", now)
            entry.create_system = 3  # Unix, or an archive made on Windows would lose its modes
            entry.external_attr = (stat.S_IFREG | (0o755 if path in programs else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
