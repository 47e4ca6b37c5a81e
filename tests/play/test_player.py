"""The real command in a real window, driven through X."""

import json
import os
import signal
import subprocess
import sys

import pygame
import pytest

from marchline import MarchlineError
from marchline.cli.app import app
from sounds import tone, write_wav
from waiting import until

FLAT = """uniform vec3 tint = vec3(1.0);
float sdf(vec3 p) { return length(p) - 4.0; }
void surface(vec3 p, inout Material m) { m.color = vec3(0.0); m.emission = tint; }
"""
DEMO = """music: tune.wav
defaults:
  effect: flat.glsl
  duration: {seconds}
  camera: {{position: [0, 0, 4.5], target: [0, 0, 0]}}
shots:
  - {{name: red, params: {{tint: [1, 0, 0]}}}}
  - {{name: green, params: {{tint: [0, 1, 0]}}}}
  - {{name: blue, params: {{tint: [0, 0, 1]}}}}
"""
SILENT = {"SDL_AUDIODRIVER": "none"}
UNSEEN = {"SDL_VIDEODRIVER": "offscreen", **SILENT}


@pytest.fixture
def demo(write, tmp_path):
    write("flat.glsl", FLAT)
    write_wav(tmp_path / "tune.wav", tone(440, 1))
    return lambda seconds: write("demo.yaml", DEMO.format(seconds=seconds))


class Running:
    def __init__(self, folder, display, args):
        self.folder, self.env = (
            folder,
            os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"},
        )
        command = [sys.executable, "-m", "marchline", "play", *map(str, args)]
        self.process = subprocess.Popen(command, cwd=folder, env=self.env)

    def focus(self):
        self.window = until(self._find)
        self.x("windowfocus", "--sync", self.window)
        return self

    def _find(self):
        assert self.process.poll() is None
        return self.x("search", "--onlyvisible", "--pid", self.process.pid)

    def x(self, *args):
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def press(self, keys, title=""):
        self.x("key", *keys.split())
        until(lambda: title in self.x("getwindowname", self.window))

    def pause(self):
        """Keys other than Esc do nothing while it loads, and it shows its shot once it plays."""
        until(lambda: "red" in self.x("getwindowname", self.window))
        self.press("space", "paused")

    def screenshot(self):
        before = set(self.folder.glob("*.png"))
        self.press("s")
        [path] = until(lambda: set(self.folder.glob("*.png")) - before)
        until(lambda: b"IEND" in path.read_bytes()[-12:])
        return pygame.surfarray.array3d(pygame.image.load(path))

    def quit(self):
        self.x("key", "Escape")
        return self.process.wait(120)


@pytest.fixture
def start(tmp_path, display):
    started = []

    def start(*args):
        started.append(Running(tmp_path, display, args))
        return started[-1].focus()

    yield start
    for running in started:
        running.process.kill()
        running.process.wait()


def test_keys_pause_seek_and_change_shot_view_and_size(demo, start, write):
    precious = write("demo-0001.png", "not to be overwritten")
    player = start(demo(600), "--window", "160x90", "--stats", "stats.json")
    player.pause()
    player.press("Home Right Right shift+Left", "paused at 0:09.00")
    assert player.screenshot()[80, 45].argmax() == 0
    player.press("Down", "paused at 10:00.00")
    assert player.screenshot()[80, 45].argmax() == 1
    player.press("Down Down", "paused at 20:00.00")  # there is no fourth shot
    assert player.screenshot()[80, 45].argmax() == 2
    player.press("Right Up Up", "paused at 10:00.00")
    green = player.screenshot()
    player.press("v", "depth view")
    assert abs(player.screenshot().astype(int) - green).mean() > 20
    player.x("windowsize", "--sync", player.window, 320, 320)
    until(lambda: player.screenshot().shape == (320, 180, 3))
    player.press("f")
    until(lambda: "1280x720" in player.x("getwindowgeometry", player.window))
    player.press("f")
    until(lambda: "320x320" in player.x("getwindowgeometry", player.window))
    until(lambda: player.screenshot().shape == (320, 180, 3))
    assert player.quit() == 0
    assert precious.read_text() == "not to be overwritten"
    assert json.loads((player.folder / "stats.json").read_text())["size"] == [320, 180]


def test_it_starts_fullscreen_and_esc_quits_while_it_loads(demo, start, write):
    shots = [
        f"  - {{effect: menger, duration: 9, params: {{iterations: {n}}}}}\n" for n in range(200)
    ]
    path = demo(1)
    path.write_text(path.read_text().split("music")[0] + "shots:\n" + "".join(shots))
    player = start(path, "--stats", "stats.json")
    assert "1280x720" in player.x("getwindowgeometry", player.window)
    assert player.quit() == 0
    stats = json.loads((player.folder / "stats.json").read_text())
    assert stats["loading"] is None and stats["frames"] == 0


def test_a_range_plays_to_its_end_silently_and_reports_each_shot(demo, cli, display, tmp_path):
    options = ["--window", "96x54", "--from", "green", "--to", "blue", "--quality", "Medium"]
    result = cli("play", demo(1), *options, "--stats", "s.json", env={"DISPLAY": display, **SILENT})
    stats = json.loads((tmp_path / "s.json").read_text())
    assert result.returncode == 0
    assert "no sound device" in result.stderr and stats["renderer"] in result.stderr
    seen = [(shot["name"], shot["scale"]) for shot in stats["shots"]]
    assert seen in ([("green", 0.5), ("blue", 0.5)], [("green", 0.5)])  # a stall can skip a shot
    assert stats["frames"] == sum(shot["frames"] for shot in stats["shots"])
    assert all(0 < shot["fps"] < 65 for shot in stats["shots"])


@pytest.mark.parametrize(
    ("name", "content"),
    [("mine.yaml", "shots: []"), ("export.json", '{"shots": []}'), ("a.json", "[1]"), ("n", "x")],
)
def test_stats_replace_no_other_file(write, name, content, monkeypatch):
    monkeypatch.setattr("marchline.cli.performing.play", pytest.fail)
    path = write(name, content)
    with pytest.raises(MarchlineError, match=name):
        app(["play", "--stats", str(path)], standalone_mode=False)
    assert path.read_text() == content


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_it_outlives_failing_expressions_and_writes_stats_on_ctrl_c(demo, write, tmp_path):
    path = demo(600)
    path.write_text(path.read_text().replace("[1, 0, 0]", "[1 / t, sqrt(0.1 - t), 0]"))
    write("s.json", '{"renderer": "old", "frames": 0, "longest_frame": 0, "shots": []}')
    options = "--window", "32x18", "--stats", "s.json"
    with subprocess.Popen(
        [sys.executable, "-m", "marchline", "play", path, *options],
        cwd=tmp_path,
        env=os.environ | UNSEEN,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as player:
        try:
            failures = (line for line in player.stderr if "The demo goes on" in line)
            assert '"1 / t" fails' in next(failures) and '"sqrt(0.1 - t)" fails' in next(failures)
            player.send_signal(signal.SIGINT)
            assert player.stderr.read() == "" and player.wait(100) == 130
        finally:
            player.kill()
    assert json.loads((tmp_path / "s.json").read_text())["renderer"] != "old"


def test_nothing_is_compiled_or_allocated_once_it_plays(demo, write, tmp_path):
    path = demo(1.2)
    extras = "name: green, post: [bloom], overlays: [{title: Hi}], transition: wipe"
    path.write_text(path.read_text().replace("name: green", extras))
    spy = """
import sys, moderngl, marchline
from marchline.play import Options, Transport, play
from marchline.play.timeline_demo import TimelineDemo

def watch(owner, name):
    real = getattr(owner, name)
    setattr(owner, name, lambda *args, **named: print(name) or real(*args, **named))

for name in ("program", "compute_shader", "texture", "framebuffer", "buffer", "vertex_array"):
    watch(moderngl.Context, name)
watch(Transport, "play")
play(TimelineDemo(marchline.load(sys.argv[1])), Options((96, 54)))
"""
    calls = subprocess.check_output(
        [sys.executable, "-c", spy, path], env=os.environ | UNSEEN
    ).split()
    assert b"program" in calls and calls[-1] == b"play"


@pytest.mark.parametrize(
    ("options", "env", "message"),
    [
        (
            [],
            {"SDL_VIDEODRIVER": None, "DISPLAY": None, "WAYLAND_DISPLAY": None},
            "marchline record",
        ),
        (["--window", "96x54", "--from", "blue"], UNSEEN, "bad.glsl:2: "),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_or_a_glsl_mistake_in_a_late_shot_stops_it(
    demo, cli, write, options, env, message
):
    write("bad.glsl", "float sdf(vec3 p) {\n    return nonsense;\n}")
    path = demo(600)
    path.write_text(path.read_text() + "  - {effect: bad.glsl}\n")
    result = cli("play", path, *options, env=env)
    assert result.returncode == 1 and message in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--display", "7"], "no display 7"),
        (["--from", "blue", "--to", "red"], "is empty"),
        (["--quality", "hihg"], 'Did you mean "high"'),
        (["--window", "99999x9"], "at most"),
        (["--latency", "nan"], "milliseconds"),
        (["--stats", "no/such.json"], "Cannot write"),
        (["--stats", "flat.glsl", "--overwrite"], "would replace flat.glsl"),
        (["--stats", "tune.wav", "--overwrite"], "The timeline reads tune.wav"),
    ],
)
def test_bad_options_are_explained(demo, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    with pytest.raises(MarchlineError, match=message):
        app(["play", str(demo(1)), *options], standalone_mode=False)


def test_with_no_shader_cache_a_seek_waits_for_its_shot(demo, start, write, monkeypatch, tmp_path):
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path / "shaders"))
    write("other.glsl", FLAT.replace("4.0", "4.1"))
    path = demo(600)
    path.write_text(path.read_text().replace("name: green", "name: green, effect: other.glsl"))
    player = start(path, "--window", "160x90")
    player.pause()
    player.press("Down Right", "paused at 10:05.00")  # a key behind the bar is not lost
    assert player.screenshot()[80, 45].argmax() == 1
    assert player.quit() == 0
