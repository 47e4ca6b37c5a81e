"""The real command in a real window, driven with xdotool and read back from the X server."""

import ctypes
import ctypes.util
import os
import signal
import subprocess
import sys

import pytest

from marchline.timeline import load
from waiting import until

DEMO = """bpm: 120
shots:
  - name: one
    effect: ball.glsl
    duration: 4 bars
    params:
      tint: [1, 0, 0]  # the light
"""
CENTRE, RADIUS_SLIDER = (240, 120), (760, 70)  # in a window of 800x450
RADIUS_NAME, FILM, HIGHEST_KEY = (540, 70), 326, 364
RED, GREEN, BLUE = range(3)


class Running:
    def __init__(self, folder, display, args):
        self._env = os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        self._log = folder / "log"
        with self._log.open("w") as log:
            command = [sys.executable, "-m", "marchline", "edit", "--window", "800x450", *args]
            self.process = subprocess.Popen(command, cwd=folder, env=self._env, stderr=log)

    def wait_for_window(self):
        self._window = until(lambda: self.x("search", "--onlyvisible", "--pid", self.process.pid))
        self.x("windowfocus", "--sync", self._window)
        self.expect(" - ")

    def x(self, *args):
        assert self.process.poll() is None, self.log()
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout.strip()

    def log(self):
        return self._log.read_text()

    def title(self):
        return self.x("getwindowname", self._window)

    def expect(self, title):
        until(lambda: title in self.title())

    def click(self, place, times=1, button=1):
        self.x("mousemove", "--window", self._window, *place)
        self.x("click", "--repeat", times, "--delay", 20, button)

    def drag(self, start, end, modifier=None):
        self.x("mousemove", "--window", self._window, *start)
        self.x(*["keydown", modifier] * bool(modifier), "mousedown", 1)
        self.x("mousemove", "--window", self._window, *end, "mouseup", 1)
        self.x(*["keyup", modifier] * bool(modifier))

    def pixel(self, place):
        xlib, pointer = ctypes.CDLL(ctypes.util.find_library("X11")), ctypes.c_void_p
        xlib.XOpenDisplay.restype = xlib.XGetImage.restype = pointer
        display = pointer(xlib.XOpenDisplay(self._env["DISPLAY"].encode()))
        image = xlib.XGetImage(
            display, ctypes.c_ulong(int(self._window)), *place, 1, 1, ctypes.c_long(-1), 2
        )
        color = xlib.XGetPixel(pointer(image), 0, 0)
        xlib.XCloseDisplay(display)
        return (color & 0xFFFFFF).to_bytes(3)

    def shows(self, channel, place=CENTRE):
        color = self.pixel(place)
        return color[channel] == max(color) > sorted(color)[1] + 60

    def quit(self, keys="Escape"):
        self.x("key", *keys.split())
        assert self.process.wait(90) == 0
        assert "Traceback" not in self.log()


@pytest.fixture
def start(tmp_path, display, ball):
    started = []

    def start(*args):
        started.append(Running(tmp_path, display, args))
        started[-1].wait_for_window()
        return started[-1]

    yield start
    for running in started:
        running.process.kill()
        running.process.wait()


def test_edit_break_mend_fly_write_and_undo(start, write, ball):
    path, source = write("demo.yaml", DEMO), ball.read_text()
    editor = start("demo.yaml")
    until(lambda: editor.shows(RED))
    editor.x("key", "Right", "shift+Right", "Right", "h", "Escape", "p", "p")
    editor.expect("0:02.50")

    path.write_text(text := DEMO.replace("1, 0, 0", "0, 1, 0"))
    until(lambda: editor.shows(GREEN))

    for file, broken, place in (
        (path, text.replace("tint", "tnit"), "demo.yaml:7:7"),
        (ball, source.replace("length(p)", "lenght(p)"), "ball.glsl:8"),
    ):
        good = file.read_text()
        file.write_text(broken)
        editor.expect("mistake")
        until(lambda: editor.pixel((44, 30))[RED] > editor.pixel((44, 30))[BLUE])  # the card
        assert place in editor.log()
        assert editor.shows(GREEN)
        file.write_text(good)
        until(lambda: "mistake" not in editor.title())
    ball.write_text(source.replace("= tint", "= tint.rbg"))
    until(lambda: editor.shows(BLUE))
    assert "0:02.50" in editor.title()

    editor.click(RADIUS_SLIDER)
    editor.expect("demo.yaml*")
    editor.x("key", "Return")
    editor.expect("demo.yaml -")
    radius = load(path).at(0).scene.layers[0].effect.values["radius"]
    assert 1 < radius < 2
    text += f"      radius: {radius}\n"
    assert path.read_text() == text

    editor.x("keydown", "shift", "keydown", "w", "sleep", 1.5, "keyup", "w", "keyup", "shift")
    editor.expect("demo.yaml*")
    editor.x("key", "k")
    until(lambda: "at: 5 beats" in path.read_text())
    assert radius < load(path).at(2.5).scene.camera.position[2] < 4
    assert load(path).at(0).scene.camera.position == (0, 0, 4)
    editor.x("key", "ctrl+z")
    until(lambda: path.read_text() == text)

    # A double click aims at the surface. Esc then asks, and the first answer is to stay.
    editor.click((CENTRE[0] + 40, CENTRE[1]), times=2)
    editor.expect("demo.yaml*")
    editor.x("key", "Escape", "Escape", "Home")
    editor.expect("0:00.00")
    editor.quit("Escape Return")
    x, y, z = load(path).at(0).scene.camera.target
    assert x > 0.1
    assert (x * x + y * y + z * z) ** 0.5 == pytest.approx(radius, rel=0.02)


def test_the_strip_the_list_and_the_picture_write_to_the_file(start, write):
    text = """bpm: 120
defaults: {effect: ball.glsl, duration: 2 bars}
shots:
  - name: a  # first
    params:
      tint: [1, 0, 0]
      radius: {keys: [{at: 0, value: 0.5}, {at: 1 bar, value: 1}]}
  - {name: b, params: {tint: [0, 1, 0]}}
"""
    path = write("demo.yaml", text)
    editor = start("demo.yaml", "--from", "2")

    def at(seconds, y):
        return round(17 + seconds / 8.32 * 773), y

    def written(part):
        until(lambda: part in path.read_text())

    until(lambda: editor.shows(RED))
    until(lambda: editor.shows(GREEN, at(4.27, FILM)))  # a thumbnail

    editor.click(RADIUS_NAME)
    editor.drag(at(2, HIGHEST_KEY), at(3.02, HIGHEST_KEY))
    written("{at: 1.5 bars, value: 1}")
    editor.drag(at(4, FILM), at(5.03, FILM), "shift")
    written("}, duration: 1.5 bars}")
    assert [shot.end for shot in load(path).shots] == [5, 8]

    editor.click(CENTRE)
    editor.drag(CENTRE, (CENTRE[0] + 72, CENTRE[1]))
    editor.x("key", "Return")
    written("position")
    x, y, z = load(path).at(2).scene.layers[0].placement["position"]
    assert (x, y, z) == pytest.approx((0.79, 0, 0), abs=0.02)  # 72 points, 3.17 units away

    editor.x("key", "n", "type", "filter vign")
    editor.x("key", "Return")
    written("post: [vignette]")
    editor.drag(at(6.5, FILM), at(1, FILM))
    until(lambda: load(path).shots[0].name == "b")

    editor.x("key", *["ctrl+z"] * 5)
    until(lambda: path.read_text() == text)
    editor.quit()


def test_a_lone_effect_opens_and_discarding_writes_nothing(start, ball, tmp_path):
    ball.write_text(ball.read_text().replace("vec3(1.0)", "vec3(0.0, 1.0, 0.0)"))
    editor = start("ball.glsl")
    until(lambda: editor.shows(GREEN))
    editor.x("key", "v", "v")
    until(lambda: editor.shows(BLUE))  # the normal that faces the camera
    editor.x("key", "space")
    editor.expect("playing")
    editor.click(RADIUS_SLIDER)
    editor.expect("ball.glsl*")
    editor.quit("Escape d")
    assert not [*tmp_path.glob("*.yaml")]


def test_ctrl_c_in_the_terminal_asks_about_unwritten_changes(start, write):
    path = write("demo.yaml", DEMO)
    editor = start("demo.yaml")
    until(lambda: editor.shows(RED))
    editor.click(RADIUS_SLIDER)
    editor.expect("demo.yaml*")
    editor.process.send_signal(signal.SIGINT)
    until(lambda: "unwritten" in editor.log())
    editor.quit("Return")
    assert "radius" in path.read_text()


def test_rocket_moves_the_playhead_and_changes_the_picture(start, write, rocketeer):
    write(
        "demo.yaml", "rocket: new.rocket\n" + DEMO.replace("[1, 0, 0]", """[0, 'track("g")', 0]""")
    )
    editor = start("--rocket", "{}:{}".format(*rocketeer.address), "demo.yaml")
    rocketeer.accept()
    assert rocketeer.receive() == "g"
    rocketeer.set_key(0, 0, 1.0)
    rocketeer.send("BI", 3, 24)
    editor.expect("0:01.50")
    until(lambda: editor.shows(GREEN))
    editor.quit()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.yaml"], "Cannot read missing.yaml"),
        # With no "rocket:" in the timeline these stop before they connect to anything.
        (["demo.yaml", "--rocket"], '--rocket needs "rocket:'),
        (["--rocket", "demo.yaml"], '--rocket needs "rocket:'),
    ],
)
def test_refusals(cli, write, ball, args, message):
    write("demo.yaml", DEMO)
    result = cli("edit", *args)
    assert result.returncode == 1
    assert message in result.stderr
