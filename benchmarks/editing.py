"""How quickly `marchline edit` answers, in a real 1280x720 window under Xvfb.

    uv run python benchmarks/editing.py [EFFECT [SHOTS]]

Each delay runs from a save or a key press until the X server's own pixels change. Linux only.
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1280, 720
PICTURE, CLOCK = np.s_[100:400:8, 200:700:8], np.s_[454:472, 118:168]
ROUNDS = 7
EFFECT = "float sdf(vec3 p) { return length(p) - %f; }\n"


class Bench:
    def __init__(self, folder: Path, display: str) -> None:
        self.env = os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        with (folder / "Xvfb_screen0").open("rb") as file:
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        pixels = np.frombuffer(memory, np.uint8)[-WIDTH * HEIGHT * 4 :]
        self.screen = pixels.reshape(HEIGHT, WIDTH, 4)[..., :3]

    def delay(self, act: Callable[[], object], place: tuple[slice, slice], step: float) -> float:
        """Seconds until the mean brightness of a place has changed by a step."""
        before, begun = self.screen[place].astype(float), time.perf_counter()
        act()
        while np.abs(self.screen[place] - before).mean() < step:
            if time.perf_counter() > begun + 30:
                raise TimeoutError
            time.sleep(0.002)
        return time.perf_counter() - begun

    def press(self, key: str) -> None:
        subprocess.run(
            ["xdotool", "mousemove", "600", "20", "key", "--delay", "0", key], env=self.env
        )


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def busy_share(pid: int, seconds: float) -> float:
    before = processor_seconds(pid)
    time.sleep(seconds)
    return (processor_seconds(pid) - before) / seconds


def report(what: str, delays: list[float]) -> None:
    median, worst = statistics.median(delays), max(delays)
    print(f"{what}: median {1000 * median:.0f} ms, worst {1000 * worst:.0f} ms")


def measure(bench: Bench, folder: Path, effect: str, shots: int) -> None:
    path, shader = folder / "demo.yaml", folder / "ball.glsl"

    def save(exposure: float) -> None:
        first = f"  - {{effect: {effect}, duration: 60, look: {{exposure: {exposure}}}}}\n"
        rest = f"  - {{effect: {effect}, duration: 4, look: {{exposure: 1.5}}}}\n" * (shots - 2)
        path.write_text(f"bpm: 120\nshots:\n{first}{rest}  - {{effect: ball.glsl, duration: 4}}\n")

    save(2)
    shader.write_text(EFFECT % 1)
    command = [sys.executable, "-m", "marchline", "edit", str(path), f"--window={WIDTH}x{HEIGHT}"]
    with subprocess.Popen(command, env=bench.env) as editor:
        try:
            print(f"Start to picture: {bench.delay(lambda: None, PICTURE, 30):.1f} s")
            while busy_share(editor.pid, 0.5) > 0.1 or busy_share(editor.pid, 1.6) > 0.1:
                pass
            print(f"Idle: {busy_share(editor.pid, 3):.1%} of a core")
            # The first save finds it idle, and the others find it refining the picture.
            saves, keys = [], []
            for turn in range(ROUNDS):
                saves.append(bench.delay(lambda: save(2 if turn % 2 else 0.2), PICTURE, 25))  # noqa: B023
                time.sleep(0.4 + 0.037 * turn)
            print(f"Saving a value while idle: {1000 * saves[0]:.0f} ms")
            report("Saving a value while it refines", saves[1:])
            for turn in range(ROUNDS):
                keys.append(bench.delay(lambda: bench.press("Right"), CLOCK, 1))
                time.sleep(0.5 + 0.037 * turn)
            report("A key while it refines", keys)
            bench.delay(lambda: bench.press("End"), CLOCK, 1)
            edits = []
            for turn in range(3):
                time.sleep(1)
                # A radius never seen before, so that the driver's cache cannot help.
                text = EFFECT % ((1 if turn % 2 else 2.5) + time.time() % 0.1)
                edits.append(bench.delay(lambda: shader.write_text(text), PICTURE, 15))  # noqa: B023
            report("Saving a small shader", edits)
        finally:
            editor.kill()


def main(effect: str = "mandelbulb", shots: str = "10") -> None:
    with tempfile.TemporaryDirectory() as name:
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", name]
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                display = f":{server.stdout.readline().strip()}"
                measure(Bench(Path(name), display), Path(name), effect, int(shots))
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
