"""CPU time of reading MIDI and looking up notes: uv run python benchmarks/notes.py"""

import os
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import mido
import numpy as np

import marchline
from marchline.timeline.moment import Playback

TIMELINE = """\
midi: tune.mid
shots: [{effect: sphere_field, duration: 4 min, params: {radius: 0.5 + 0.2 * hit("Lead")}}]
"""


def write_midi(path: Path, count: int) -> None:
    """Notes spread over four minutes, with a tempo change at every hundredth."""
    random, step = np.random.default_rng(0), 480 * 480 // count // 2
    track = mido.MidiTrack([mido.MetaMessage("track_name", name="Lead")])
    for index, pitch in enumerate(random.integers(21, 109, count).tolist()):
        if index % 100 == 0:
            track.append(mido.MetaMessage("set_tempo", tempo=500_000 + index % 7))
        track += [mido.Message(kind, note=pitch, time=step) for kind in ("note_on", "note_off")]
    mido.MidiFile(tracks=[track]).save(path)


def main() -> None:
    print(f"{'notes':>7} {'first load':>11} {'again':>9} {'hit()':>9} {'400 pitches':>12} frame")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MARCHLINE_CACHE"] = folder
        path = Path(folder) / "demo.yaml"
        path.write_text(TIMELINE, "utf-8")
        cpu = partial(timeit.repeat, timer=time.process_time)
        for count in (100, 100_000):
            write_midi(path.with_name("tune.mid"), count)
            first, again = cpu(partial(marchline.load, path), number=1, repeat=2)
            timeline = marchline.load(path)
            clock = Playback(time=99.9, score=timeline.score)
            one, many, frame = (
                1e3 * min(cpu(action, number=1000))
                for action in (
                    partial(clock.hit, "Lead"),
                    partial(clock.hit, "Lead", 8, 21 + np.arange(400) % 88),
                    partial(timeline.at, 99.9),
                )
            )
            loads = f"{first:9.2f} s {again:7.3f} s"
            print(f"{count:7} {loads} {one:6.1f} µs {many:9.1f} µs {frame:.0f} µs")


if __name__ == "__main__":
    main()
