"""The music, decoded on a thread so that the editor carries on with what it had."""

from concurrent.futures import Future
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marchline.audio import RATE, Music
from marchline.edit.files import Stamp, stamp
from marchline.errors import MarchlineError
from marchline.play.background import in_background

PEAKS_A_SECOND = 400
Peaks = NDArray[np.float32]  # a row for each step: the greatest swing, and the mean square


class Sound:
    def __init__(self) -> None:
        self.music: Music | None = None
        self.peaks: Peaks | None = None
        self.mistakes: list[MarchlineError] = []
        self._wanted: tuple[Path, Stamp] | None = None
        self._coming: Future[tuple[Music, Peaks]] | None = None

    @property
    def is_decoding(self) -> bool:
        return self._coming is not None

    def want(self, music: Music | None) -> None:
        """Start on this music, unless it is the same file as before."""
        wanted = (music.path, stamp(music.path)) if music else None
        if wanted == self._wanted:
            return
        self._wanted, self._coming, self.mistakes = wanted, None, []
        if music:
            self._coming = in_background(lambda: _decoded(music))
        else:
            self.music = self.peaks = None

    def has_arrived(self) -> bool:
        """True once, when the wanted music is ready or has failed."""
        if not (self._coming and self._coming.done()):
            return False
        coming, self._coming = self._coming, None
        try:
            self.music, self.peaks = coming.result()
        except MarchlineError as error:
            self.mistakes = error.mistakes
        return True


def _decoded(music: Music) -> tuple[Music, Peaks]:
    _ = music.analysis, music.playable
    blocks = []
    for first in range(0, round(music.duration * RATE) + 1, 10 * RATE):
        steps = music.samples(first, 10 * RATE).reshape(10 * PEAKS_A_SECOND, -1)
        blocks.append(np.column_stack([np.abs(steps).max(1), np.square(steps).mean(1)]))
    return music, np.concatenate(blocks)
