"""The clock against a virtual sound card: a pipe that is drained at exactly the sample rate.

Each sample of the track holds its own index, so the card knows what is heard at every moment.
"""

import json
import os
import select
import subprocess
import sys
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import pytest

from marchline.audio import RATE
from sounds import write_wav

if sys.platform != "linux":
    pytest.skip("needs Linux's pipes", allow_module_level=True)
import fcntl

CHUNK = 1024  # samples
SOUNDING = ["start", "resumed", "forward", "back", "after a slow frame", "reloaded", "looping"]


class Card:
    def __init__(self, pipe):
        chunks, self.read_at = [], []
        while chunk := pipe.read(4 * CHUNK):
            chunks.append(chunk)
            self.read_at.append(perf_counter())
            sleep(max(self.read_at[0] + len(chunks) * CHUNK / RATE - perf_counter(), 0))
        halves = np.frombuffer(b"".join(chunks), "<i2").reshape(-1, 2).astype(int)
        self.indices = halves[:, 0] * 2**15 + halves[:, 1]  # 0 is silence

    @property
    def worst_lateness(self):
        return np.ptp(self.read_at - np.arange(len(self.read_at)) * CHUNK / RATE)

    def place(self, moments):
        return np.round((moments - self.read_at[0]) * RATE).astype(int)

    def errors(self, readings):
        """How far the clock was ahead of the sound, leaving out the wait for each cue to arrive."""
        said, moments = np.array(readings).T
        errors = said - self.indices.take(self.place(moments), mode="clip") / RATE
        return errors[abs(errors) < 0.3][len(errors) // 8 :]


def perform(folder):
    track = write_wav(folder / "a.wav", np.transpose(np.divmod(range(20 * RATE), 2**15)) / 2**15)
    os.mkfifo(fifo := folder / "fifo")
    card = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIODELAY": "0", "SDL_DISKAUDIOFILE": str(fifo)}
    command = [sys.executable, Path(__file__).with_name("listener.py"), track]
    with os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4 * CHUNK)
        listener = subprocess.Popen(command, env=os.environ | card, stdout=subprocess.PIPE)
        while listener.poll() is None and not select.select([pipe], [], [], 0.1)[0]:
            pass
        os.set_blocking(pipe.fileno(), True)
        heard = Card(pipe)
    return heard, json.loads(listener.communicate()[0])


def test_picture_and_sound_keep_one_offset_through_pause_seek_loop_and_stall(tmp_path_factory):
    for _ in range(4):  # a run in which the machine froze the card itself shows nothing
        card, phases = perform(tmp_path_factory.mktemp("card"))
        if card.worst_lateness < 0.1:
            break
    errors = {phase: card.errors(phases[phase]) for phase in SOUNDING}
    offset = np.median(np.concatenate(list(errors.values())))
    assert abs(offset) < 0.05
    for phase in SOUNDING:
        assert len(errors[phase]) > len(phases[phase]) / 2, phase
        # Not the worst reading: a busy machine can hold up the card, or this test's own readings.
        assert np.quantile(abs(errors[phase] - offset), 0.75) < 0.005, phase

    said, moments = np.array(phases["paused"]).T
    assert np.ptp(said) == 0
    assert not card.indices[card.place(moments[moments > moments[0] + 0.3])].any()

    looped = np.array(phases["looping"])[:, 0]
    assert looped.min() >= 10 and looped.max() < 10.7 and (np.diff(looped) < 0).any()

    stalled = phases["stalled"][0][1]
    during = card.indices[slice(*card.place(np.array([stalled, stalled + 1])))]
    assert (np.diff(during) == 1).all()
    assert sum(stalled < moment < stalled + 1 for moment in card.read_at) > RATE / CHUNK / 2
