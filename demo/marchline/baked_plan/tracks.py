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

# web/page/container.js has the same two.
NODES = 4  # rows that a guess is made from
ROUND = 64  # an infinite error means the multiple of 1 / ROUND that is nearest to the guess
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
        rounded[(allowed == 0) & (rounded_off(guess) == rows[frames])] = np.inf
        errors.append(np.where(abs(error) <= allowed, np.float32(0), rounded))
        known[frames] = _corrected(guess, errors[-1])
    stored, stepped = np.concatenate(errors), whole_tracks(rows)
    stored[:, stepped] = np.diff(rows[:, stepped], axis=0, prepend=np.float32(0))
    return stored, stepped


def decode(errors: Floats, stepped: list[int]) -> Floats:
    known, done = np.zeros_like(errors), 0
    for frames, guess in _predictions(known):
        known[frames] = _corrected(guess, errors[done : done + len(frames)])
        done += len(frames)
    known[:, stepped] = errors[:, stepped].cumsum(0)
    return known


def rounded_off(numbers: Floats) -> Floats:
    return (np.floor(ROUND * numbers.astype(float) + 0.5) / ROUND).astype(np.float32)


def _corrected(guess: Floats, errors: Floats) -> Floats:
    return np.where(np.isinf(errors), rounded_off(guess), guess + errors)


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
        frames, spaced = np.arange(gap, count, 2 * gap), known[:: 2 * gap]
        # A polynomial through the nearest rows that are known, by Lagrange's formula.
        nodes = range(min(len(spaced), NODES))
        firsts = np.clip(frames // (2 * gap) + 1 - NODES // 2, 0, len(spaced) - len(nodes))
        places, guess = frames / (2 * gap) - firsts, np.zeros((len(frames), known.shape[1]))
        for node in nodes:
            others = np.array([other for other in nodes if other != node])
            weights = (places[:, None] - others).prod(1) / (node - others).prod()
            guess += weights[:, None] * spaced[firsts + node]
        yield frames, guess.astype(np.float32)
