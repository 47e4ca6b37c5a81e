"""The exported page, in Chromium. Nothing here depends on how quickly that draws."""

import functools
import http.server
import io
import shutil
import threading

import numpy as np
import pytest
from PIL import Image

import marchline
from marchline.baked_plan import BakedPlan, Playback
from marchline.baked_plan.baking import bake
from marchline.render.gpu import Executor, headless_context

SIZE = 160, 90
PATIENCE = 120_000  # milliseconds
# Notes the picture's time and the music's at every draw.
SPY = """() => {
    window.draws = [];
    const draw = player.draw.bind(player);
    player.draw = (seconds) => {
        draws.push([seconds, document.querySelector("audio").currentTime]);
        draw(seconds);
    };
}"""


@pytest.fixture
def visit(browser, site):
    contexts, complaints = [], []

    def visit(address="", script="", window=SIZE, base=None, **options):
        viewport = {"width": window[0], "height": window[1]}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page, base = contexts[-1].new_page(), base or site.as_uri()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", complaints.append)
        page.on("dialog", complaints.append)
        page.on("console", lambda said: "INVALID" in said.text and complaints.append(said.text))
        page.on("request", lambda ask: base in ask.url or complaints.append(ask.url.split("/")[0]))
        page.add_init_script(script)
        page.goto(f"{base}/index.html{address}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not [each for each in complaints if each != "blob:http:"]


@pytest.fixture(scope="module")
def still(demo):
    with marchline.Renderer(marchline.load(demo), SIZE, 16) as renderer:
        yield renderer.frame


def reach(page, state):
    page.wait_for_selector(f'[data-state="{state}"], [data-state="failed"]')
    assert page.get_attribute("body", "data-state") == state, page.inner_text("#failure")


def go(page, seconds):
    """Waits for the page to hear of the new address, so that the old state is not mistaken."""
    page.evaluate(
        "(hash) => new Promise((heard) => {"
        " addEventListener('hashchange', () => heard()); location.hash = hash; })",
        f"t={seconds}&bare",
    )
    reach(page, "paused")


def picture(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((a.astype(float) - b) ** 2), 1e-5))


def test_each_paused_moment_is_the_still_in_any_order(visit, still):
    page = visit("#t=0.61&bare")
    reach(page, "paused")
    assert psnr(picture(page), still(0.61)) > 35
    # Either side of a cut between frames; buffers forwards and back; a transition; a memory.
    for seconds in (1.0045, 1.005, 2.255, 2.905, 1.505, 3.25, 4.7):
        go(page, seconds)
        assert psnr(picture(page), still(seconds)) > 35, seconds
    assert psnr(picture(page), still(4.6)) < 25


def test_it_plays_what_the_python_reader_does(visit, demo):
    """Through repeated, dropped and skipped frames, and a seek back."""
    steps = [61, 61.4, 62, 65, 80, 81, 120.5, 70, 181, 182, 182.5, 190, 215, 216, 222]
    page = visit("#t=3.2&bare")
    reach(page, "paused")
    page.evaluate("player.playback.lose()")
    with (gl := headless_context()):
        executor, target = Executor(gl, SIZE), gl.framebuffer(gl.texture(SIZE, 4))
        executor.screen = target, (0, 0)
        playback = Playback(BakedPlan(bake(marchline.load(demo), SIZE)), executor.forget)
        for step in steps:
            executor.run(playback.follow(step / 60))
            page.evaluate("(t) => player.executor.run(player.playback.follow(t))", step / 60)
            if step in (81, 70, 190, 222):
                ours = np.frombuffer(target.read(), np.uint8).reshape(90, 160, 3)[::-1]
                assert psnr(picture(page), ours) > 38, step
    gl.release()


def test_a_device_that_cannot_filter_or_blend_floats_draws_it_too(visit, still):
    script = """const get = WebGL2RenderingContext.prototype.getExtension;
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return /float_linear|float_blend/.test(name) ? null : get.call(this, name);
        };"""
    page = visit("#t=3.25&bare", script)
    reach(page, "paused")
    assert psnr(picture(page), still(3.25)) > 30


def test_a_click_starts_it_and_the_music_is_its_clock(visit, site, demo):
    """From a host that cannot serve parts of files, in which a browser cannot seek by itself."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = visit(window=(320, 180), base=f"http://127.0.0.1:{server.server_port}")
            reach(page, "paused")
        finally:
            server.shutdown()
    assert page.is_visible("#poster")
    assert page.title() == page.text_content("h1") == marchline.load(demo).title
    page.evaluate(SPY)
    # Slow music, which a wall clock would leave far behind, and which outlasts the test.
    page.evaluate("document.querySelector('audio').playbackRate = 0.0625")
    page.click("#start")
    reach(page, "playing")
    page.keyboard.press("ArrowDown")
    page.wait_for_function("draws.filter(([, music]) => music > 1.1).length > 5")
    assert page.is_hidden("#poster")
    shown, heard = np.transpose(page.evaluate("draws.slice(-5)"))
    assert shown == pytest.approx(heard, abs=0.7)

    page.keyboard.press("Space")
    reach(page, "paused")
    assert page.evaluate("document.querySelector('audio').paused")
    page.locator("#seek").fill("9.98")
    page.click("#toggle")
    page.wait_for_selector('.poster[data-state="paused"]')
    assert page.text_content("#time") == "0:10 / 0:10"


def test_on_a_phone_it_fits_and_takes_touches(visit):
    page = visit("#t=4", window=(180, 320), has_touch=True, is_mobile=True)
    reach(page, "paused")
    box = page.locator("canvas").bounding_box()
    width = page.evaluate("innerWidth")
    assert (box["width"], box["height"]) == pytest.approx((width, width * 9 / 16), abs=1)
    page.tap("#seek")
    page.wait_for_function("Math.abs(player.clock.time - 5) < 0.5")
    page.tap("#fullscreen")
    page.wait_for_function("document.fullscreenElement")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("HTMLCanvasElement.prototype.getContext = () => null", "needs WebGL 2"),
        ("WebGL2RenderingContext.prototype.shaderSource = () => {}", "cannot compile"),
        (
            "WebGL2RenderingContext.prototype.drawArrays ="
            " function () { this.getExtension('WEBGL_lose_context')?.loseContext(); }",
            "lost its link to the graphics card",
        ),
    ],
)
def test_a_failure_gets_a_plain_message(visit, script, message):
    page = visit("#t=4&bare", script)
    reach(page, "failed")
    assert message in page.inner_text("#message")
    assert page.is_visible("#message")


def test_missing_files_are_told_of(visit, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "copy", ignore=shutil.ignore_patterns("music.*"))
    page = visit("#t=4", base=copy.as_uri())
    reach(page, "paused")
    page.wait_for_selector("#silence")
    (copy / "plan-0.js").unlink()
    page.reload()
    reach(page, "failed")
    assert "missing or damaged" in page.inner_text("#message")


def test_the_clock_and_the_governor_against_a_simulated_browser(visit):
    page = visit(script="HTMLCanvasElement.prototype.getContext = () => null")
    reach(page, "failed")
    errors = page.evaluate("""() => {
        let wall = 0;
        performance.now = () => 1000 * wall;
        // It starts late, runs 1% fast, and tells its place only every 20 ms.
        const heard = () => 5 + 1.01 * Math.max(wall - 0.25, 0);
        const audio = {
            src: "x", play() {}, set currentTime(_) {},
            get currentTime() { return Math.round(50 * heard()) / 50; },
        };
        const clock = new Clock(audio, 100);
        clock.seek(5);
        clock.start();
        return Array.from({length: 2000}, () => { wall += 1 / 144; return clock.time - heard(); });
    }""")  # fmt: skip
    assert np.abs(errors).max() < 1 / 60
    assert np.abs(np.diff(errors[100:])).max() < 0.003

    scales = page.evaluate("""() => [0.004, 0.05, 0.3].map((full) => {
        const governor = new Governor(1 / 60);
        governor.resize(1920 * 1080);
        const scales = Array.from({length: 3000}, () => {
            const scale = governor.scaleFor("shot");
            governor.observe(Math.max(full * scale * scale, 1 / 60));
            return scale;
        });
        return scales.slice(1500).reduce((a, b) => a + b) / 1500;
    })""")
    assert scales == pytest.approx([1, (1 / 60 / 0.05) ** 0.5, 1 / 3], rel=0.12)
