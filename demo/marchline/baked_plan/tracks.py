"""Numbers that change from frame to frame: one row a frame, and one column a track.

Each row is predicted from the rows around it, coarse to fine, and only the error is stored. For
smooth motion that is mostly zero. (Zhao and others, 2021: the interpolating predictor of SZ3.)
A track of whole numbers moves in steps, so it is stored as the changes from row to row instead.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

JUMP = 3.0  # how many times its neighbours a change must be to count as a jump
NOISE = 64.0  # and how many times its tolerance


def encode(rows: Floats, tolerance: Floats) -> tuple[Floats, list[int]]:
    """Each number will come back to within its own tolerance. Also gives the stepped tracks."""
    known, errors = np.zeros_like(rows), []
    for frames, guess in _predictions(known):
        allowed = tolerance[frames]
        unit = np.exp2(np.floor(np.log2(np.maximum(2 * allowed, 1e-37))))  # which leaves few bits
        error = rows[frames].astype(float) - guess
        rounded = (np.round(error / unit) * unit).astype(np.float32)
        errors.append(np.where(abs(error) <= allowed, np.float32(0), rounded))
        known[frames] = guess + errors[-1]
    stored, stepped = np.concatenate(errors), whole_tracks(rows)
    stored[:, stepped] = np.diff(rows[:, stepped], axis=0, prepend=np.float32(0))
    return stored, stepped


def decode(errors: Floats, stepped: list[int]) -> Floats:
    known, done = np.zeros_like(errors), 0
    for frames, guess in _predictions(known):
        known[frames] = guess + errors[done : done + len(frames)]
        done += len(frames)
    known[:, stepped] = errors[:, stepped].cumsum(0)
    return known


def whole_tracks(rows: Floats) -> list[int]:
    """Those that move, and only among the whole numbers that float32 can add without error."""
    is_whole = (rows == np.round(rows)).all(0) & (abs(rows) <= 2**24).all(0)
    spans = np.ptp(rows, axis=0)
    return list(map(int, np.flatnonzero(is_whole & (spans > 0) & (spans <= 2**24))))


def jumps(rows: Floats, tolerance: Floats) -> list[int]:
    """The frames after which some track leaps, as at a step key, a beat or an angle's wrap."""
    changes = np.pad(abs(np.diff(rows, axis=0)), ((1, 1), (0, 0)))
    noise = NOISE * tolerance.max(0)
    leaps = changes[1:-1] > JUMP * np.maximum(changes[:-2], changes[2:]) + noise
    return list(map(int, np.flatnonzero(leaps.any(1))))


def slopes(rows: Floats, frame: int, is_jump: bool) -> Floats:
    """How far each track moves before the next frame.

    Halfway through a jump is nowhere that the demo goes, so up to one, each track goes on as it
    was going, though never past where it is due next. So it does after the last frame.
    """
    behind: Floats = rows[frame] - rows[max(frame - 1, 0)]
    if frame + 1 == len(rows):
        return behind
    ahead: Floats = rows[frame + 1] - rows[frame]
    return np.clip(behind, np.minimum(ahead, 0), np.maximum(ahead, 0)) if is_jump else ahead


def _predictions(known: Floats) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """Some frames and a guess at them. Fill those rows of `known` before asking for more."""
    count = len(known)
    yield np.array([0]), np.zeros_like(known[:1])
    for level in reversed(range((count - 1).bit_length())):
        gap = 1 << level
        frames = np.arange(gap, count, 2 * gap)
        a, b, c, d = (
            known[np.clip(frames + gaps * gap, 0, count - 1)].astype(float)
            for gaps in (-3, -1, 1, 3)
        )
        has_four = (frames >= 3 * gap) & (frames + 3 * gap < count)
        guess = np.where((frames + gap < count)[:, None], (b + c) / 2, b)
        guess = np.where(has_four[:, None], (9 * (b + c) - (a + d)) / 16, guess)
        yield frames, guess.astype(np.float32)
