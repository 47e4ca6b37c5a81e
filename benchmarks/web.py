"""Exports a timeline for the web, and compares each shot in Chromium with `marchline still`.

    python benchmarks/web.py [TIMELINE] [--size 320x180] [--sheet pairs.png]

It reports the export's time and size, and the PSNR at the middle of each shot and of each
transition. It fails if one is under 30 dB. Without a GPU, Chromium takes some seconds a shot.
"""

import argparse
import io
import math
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import marchline
from marchline.cli.app import showcase
from marchline.cli.common import parse_size
from marchline.web.site import SAMPLES, export

LEAST_PSNR = 30.0
FLAGS = ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-gpu-watchdog"]


def timed_export(path: Path, folder: Path, plugins: list[Path]) -> None:
    begun, cpu = time.perf_counter(), sum(os.times()[:4])
    export(path, folder, plugins)
    size = sum(file.stat().st_size for file in folder.iterdir() if file.stem != "music")
    print(
        f"Exported in {time.perf_counter() - begun:.0f} s ({sum(os.times()[:4]) - cpu:.0f} s of"
        f" CPU): {size / 1e6:.2f} MB besides the music."
    )


def moments(timeline: marchline.Timeline) -> Iterator[tuple[str, float]]:
    """Off the baked frames, so that the page has to interpolate."""
    for shot in timeline.shots:
        settled = min(shot.entrance.end, shot.end) if shot.entrance else shot.start
        for name, start, end in (
            (f"into {shot.name}", shot.start, settled),
            (shot.name, settled, shot.end),
        ):
            if end > start:
                yield name, round(start + 0.503 * (end - start), 4)


def shown(page: Page, folder: Path, seconds: float) -> Image.Image:
    if page.url == "about:blank" or page.get_attribute("body", "data-state") == "failed":
        page.goto("about:blank")
        page.goto(f"{(folder / 'index.html').resolve().as_uri()}#t={seconds}&bare", timeout=0)
    else:  # which keeps the programs that it has compiled
        page.evaluate(
            "(hash) => new Promise((heard) => {"
            " addEventListener('hashchange', () => heard()); location.hash = hash; })",
            f"t={seconds}&bare&{time.time()}",
        )
    page.wait_for_selector('[data-state="paused"], [data-state="failed"]', timeout=0)
    if page.get_attribute("body", "data-state") == "failed":
        print(page.inner_text("#failure"))
    return Image.open(io.BytesIO(page.screenshot(timeout=0))).convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timeline", nargs="?", type=Path, default=showcase())
    parser.add_argument("--plugins", type=Path, action="append", default=[])
    parser.add_argument("--size", type=parse_size, default=(320, 180), help="of 16:9")
    parser.add_argument("--site", type=Path, help="keeps the export here, or uses the one there")
    parser.add_argument("--at", type=float, nargs="+", help="compares these times instead")
    parser.add_argument("--sheet", type=Path, help="a PNG of the page, the still, and 4x the error")
    args = parser.parse_args()
    timeline, (width, height) = marchline.load(args.timeline, args.plugins), args.size
    wanted = [(timeline.shot_at(at).name, at) for at in args.at or ()] or moments(timeline)
    rows, lowest = [], math.inf
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        marchline.Renderer(timeline, args.size, SAMPLES) as renderer,
    ):
        if not (folder := args.site or Path(scratch, "site")).exists():
            timed_export(args.timeline, folder, args.plugins)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.on("console", lambda message: print(f"  Chromium: {message.text}"))
        for name, seconds in wanted:
            ours, theirs = np.asarray(shown(page, folder, seconds)), renderer.frame(seconds)
            error = abs(ours.astype(float) - theirs)
            psnr = 10 * math.log10(255**2 / max(np.mean(error**2), 1e-5))
            print(f"{seconds:9.3f} s  {psnr:5.1f} dB  {name}", flush=True)
            rows.append(np.hstack([ours, theirs, (4 * error).clip(0, 255).astype(np.uint8)]))
            lowest = min(lowest, psnr)
        browser.close()
    if args.sheet:
        Image.fromarray(np.vstack(rows)).save(args.sheet)
    print(f"The lowest is {lowest:.1f} dB.")
    sys.exit(lowest < LEAST_PSNR)


if __name__ == "__main__":
    main()
