"""A demo as a folder of static files."""

import base64
import functools
import hashlib
import html
import io
import logging
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import Template

from PIL import Image

from marchline.baked_plan import container
from marchline.baked_plan.baking import SIZE, Baker
from marchline.baked_plan.container import RATE
from marchline.errors import MarchlineError
from marchline.files import writing
from marchline.pack.exporting import moment_to_show, running_time
from marchline.pack.outside import refuse_outside_files
from marchline.record.progress import progress_by_share
from marchline.render import Renderer
from marchline.render.plan import Size
from marchline.timeline import Timeline, load
from marchline.web import music
from marchline.web.folder import check_folder, write_folder
from marchline.web.translation import check_installed, translate_all

log = logging.getLogger("marchline")

PAGE = Path(__file__).with_name("page")
# A page that is opened as a file cannot import modules, so these share one scope, in this order.
SCRIPTS = "container plan playback programs resources executor governor clock player controls main"
SAMPLES = 16  # of a paused picture, as of `still`
POSTER_SIDE, POSTER_SAMPLES = 1200, 4  # the width that link previews ask for
CHUNK = 3 * 2**18  # bytes of the plan in each script, so that the loading bar moves


def export(
    path: Path,
    folder: Path,
    plugins: Sequence[Path] = (),
    *,
    size: Size = SIZE,
    poster: str | None = None,
    url: str | None = None,
    outside: Sequence[Path] = (),
    overwrite: bool = False,
) -> None:
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url, re.IGNORECASE):
        raise MarchlineError(f'"{url}" is not a folder\'s address, as https://example.org/demo is.')
    check_installed()
    timeline = load(path, plugins)
    moment = moment_to_show(timeline, poster)
    refuse_outside_files(timeline, plugins, outside)
    with writing(folder):
        check_folder(folder, overwrite, timeline.files)
    files = _contents(timeline, size, moment)
    refuse_outside_files(timeline, plugins, outside)  # again, since plugins open files as they run
    files["index.html"] = _index(timeline, size, url, files)
    with writing(folder):
        write_folder(folder, files, overwrite, timeline.files)
    sizes = [len(content) / 1e6 for name, content in files.items() if name not in music.ENCODINGS]
    besides = " besides the music" if timeline.music else ""
    log.info(f"Wrote {folder} ({sum(sizes):.1f} MB{besides}). Open {folder / 'index.html'}.")


def _contents(timeline: Timeline, size: Size, poster: float) -> dict[str, bytes]:
    baker = Baker(timeline, size, SAMPLES)
    with progress_by_share(timeline.duration * RATE) as report:
        header, data = baker.bake(report)
    log.info("Translating %d programs.", len(baker.programs))
    for entry, translated in zip(header["programs"], translate_all(baker.programs), strict=True):
        entry |= translated
    log.info("Drawing the poster%s.", ", and encoding the music" if timeline.music else "")
    jobs: dict[str, Callable[[], bytes]] = {}
    if tune := timeline.music:
        tune.samples(0, 1)  # decodes it before the threads need it
        for name, encoding in music.ENCODINGS.items():
            jobs[name] = functools.partial(music.encode, tune, timeline.duration, encoding)
    with ThreadPoolExecutor() as pool:
        encoded = {name: pool.submit(job) for name, job in jobs.items()}
        files = {"poster.jpg": _poster(timeline, size, poster)}
        files |= _scripts(container.write(header, data))
        return files | {name: job.result() for name, job in encoded.items()}


def _scripts(plan: bytes) -> dict[str, bytes]:
    """The plan comes as scripts too, since a page that is opened as a file cannot fetch it."""
    sources = [(PAGE / f"{name}.js").read_bytes() for name in SCRIPTS.split()]
    files = {"player.js": b"\n".join([b'"use strict";', *sources])}
    for number, start in enumerate(range(0, len(plan), CHUNK)):
        text = base64.b64encode(plan[start : start + CHUNK])
        files[f"plan-{number}.js"] = b'planChunks[%d] = "%s";\n' % (number, text)
    return files


def _poster(timeline: Timeline, size: Size, seconds: float) -> bytes:
    width, height = (max(round(side * min(POSTER_SIDE / max(size), 1)), 1) for side in size)
    with Renderer(timeline, (width, height), POSTER_SAMPLES) as renderer:
        Image.fromarray(renderer.frame(seconds)).save(file := io.BytesIO(), "jpeg", quality=85)
    return file.getvalue()


def _index(timeline: Timeline, size: Size, url: str | None, files: dict[str, bytes]) -> bytes:
    credits = timeline.credits
    values = {
        "title": timeline.title,
        "credits": f"Shaders from Shadertoy: {'; '.join(credits)}" if credits else "",
        "length": running_time(timeline),
        "aspect": size[0] / size[1],
        "base": url.removesuffix("index.html").rstrip("/") + "/" if url else "",
        "chunks": sum(name.startswith("plan-") for name in files),
        "music": " ".join(name for name in files if name in music.ENCODINGS),
        # In each file's address, so that a browser's cache never mixes two exports.
        "edition": hashlib.sha256(b"".join(files.values())).hexdigest()[:8],
    }
    escaped = {name: html.escape(str(value)) for name, value in values.items()}
    template, style = ((PAGE / name).read_text("utf-8") for name in ("index.html", "style.css"))
    return Template(template).substitute(escaped, style=f"<style>\n{style}</style>").encode()
