"""How quickly the editor's strip answers a drag, in a long timeline and a 1280x720 window.

    uv run python benchmarks/dragging.py [EFFECT [SHOTS]]

Each figure runs from a mouse event until the window that shows its result has been flipped. The
window is SDL's offscreen one, so no display is needed.
"""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

os.environ |= {"SDL_VIDEODRIVER": "offscreen", "SDL_AUDIODRIVER": "dummy"}

import pygame

from marchline.edit.editor import Editor
from marchline.edit.gui import Gui
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.play import Transport, Window

SIZE, MOVES = (1280, 720), 40
SHOT = """  - effect: {effect}  # shot {number}
    duration: 2 bars
    transition: {{type: crossfade, duration: 1 beat}}
    scale: {{keys: [{{at: 0, value: 1}}, {{at: 1 bar, value: 1.2}}, {{at: 2 bars, value: 1}}]}}
    overlays: [{{text: Shot {number}, from: 1 beat, to: 6 beats}}]
"""
SHOTS_Y, OVERLAYS_Y, HIGHEST_KEY_Y = 535, 557, 588


class Bench:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.workspace = editor, editor.workspace

    def send(self, kind: int, x: float, y: float, frames: int = 1) -> tuple[float, float]:
        """Wall and processor seconds."""
        pygame.event.post(pygame.Event(kind, pos=(x, y), button=pygame.BUTTON_LEFT))
        time.sleep(1 / 60)  # so that the frame limiter has nothing to wait for
        wall, processor = time.perf_counter(), time.process_time()
        for _ in range(frames):
            self.editor.turn()
        return time.perf_counter() - wall, time.process_time() - processor

    def drag(self, what: str, written: str, seconds: float, y: float) -> None:
        x, project = self.workspace.axis.x(seconds), self.workspace.session.project
        project.snapshot.document.parse()  # as the editor does while it is idle
        self.send(pygame.MOUSEMOTION, x, y, frames=3)
        self.send(pygame.MOUSEBUTTONDOWN, x, y, frames=3)
        moves = [self.send(pygame.MOUSEMOTION, x + n, y + n) for n in range(1, MOVES + 1)]
        drop = self.send(pygame.MOUSEBUTTONUP, x + MOVES, y + MOVES, frames=2)
        assert project.done and written in project.done[-1].what, what
        wall, processor = (1000 * statistics.median(each) for each in zip(*moves, strict=True))
        print(
            f"{what:<24} move {wall:5.1f} ms ({processor:5.1f} of processor time),"
            f" drop {1000 * drop[0]:4.0f} ms ({1000 * drop[1]:4.0f})"
        )
        self.workspace.session.undo()


def measure(bench: Bench, middle: float) -> None:
    session, axis = bench.workspace.session, bench.workspace.axis
    session.playhead.seek(middle + 1)
    session.selected = ("scale",)
    bench.send(pygame.MOUSEMOTION, 5, 5, frames=6)
    bench.drag("An edge, all in view", "end", middle, SHOTS_Y)
    bench.drag("A shot, all in view", "place", middle + 2.5, SHOTS_Y)
    session.playhead.seek(middle + 1)
    axis.show(middle - 10, 24)
    bench.drag("An edge", "end", middle, SHOTS_Y)
    bench.drag("A transition", "transition", middle + 0.5, SHOTS_Y)
    bench.drag("An overlay", "range", middle + 2, OVERLAYS_Y)
    bench.drag("A key, with the picture", "key", middle + 2, HIGHEST_KEY_Y)


def main(effect: str = "sierpinski", shots: str = "300") -> None:
    with contextlib.ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "demo.yaml"
        entries = "".join(SHOT.format(effect=effect, number=n) for n in range(int(shots)))
        text = "bpm: 120\nshots:\n" + entries.replace("    transition", "    # transition", 1)
        path.write_text(text, encoding="utf-8")
        window = stack.enter_context(Window(path.name, SIZE))
        session = Session(Project(path), stack.enter_context(Transport()))
        gui = stack.enter_context(contextlib.closing(Gui(window)))
        measure(Bench(Editor(window, gui, session, None)), 4 * (int(shots) // 2))


if __name__ == "__main__":
    main(*sys.argv[1:])
