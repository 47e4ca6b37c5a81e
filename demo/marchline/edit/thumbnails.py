"""Small pictures of the shots for the strip, drawn one at a time while the editor is idle."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

import numpy as np
from numpy.typing import NDArray

from marchline.edit.files import stamp
from marchline.edit.snapshot import Snapshot, levels
from marchline.edit.viewport import Viewport
from marchline.errors import MarchlineError
from marchline.timeline import Shot, Timeline

WIDTH, HEIGHT = 64, 36
COLUMNS = 24  # the atlas holds the square of this many
MOMENTS = 16  # of each shot that can have a thumbnail
Key = tuple[Hashable, int]  # what a shot's picture depends on, and a moment's number


class Thumbnails:
    """They share one image, in which the one that was shown longest ago makes room."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self.atlas: NDArray[np.uint8] = np.zeros((COLUMNS * HEIGHT, COLUMNS * WIDTH, 3), np.uint8)
        self._cells: OrderedDict[Key, int] = OrderedDict()
        self._latest: dict[str, dict[int, Key]] = {}  # by name and moment, to stand in for a newer
        self._wanted: dict[Key, Shot] = {}
        self._snapshot: Snapshot | None = None
        self._identities: dict[int, Hashable] = {}

    def begin(self, snapshot: Snapshot) -> None:
        """Call this before asking for the thumbnails of one frame of the window."""
        self._wanted = {}
        if snapshot is not self._snapshot:
            self._snapshot, self._identities = snapshot, {}

    def get(self, shot: Shot, share: float) -> tuple[float, float, float, float] | None:
        """The corners in the atlas of a picture so far through a shot, or of a stand-in."""
        key = self._identity(shot), min(int(share * MOMENTS), MOMENTS - 1)
        if key not in self._cells:
            self._wanted[key] = shot
            older, moment = self._latest.get(shot.name) or {0: key}, key[1]
            if (key := older[min(older, key=lambda each: abs(each - moment))]) not in self._cells:
                return None
        self._cells.move_to_end(key)
        row, column = divmod(self._cells[key], COLUMNS)
        return column / COLUMNS, row / COLUMNS, (column + 1) / COLUMNS, (row + 1) / COLUMNS

    def draw_one(self, is_compiled: Callable[[Timeline, Shot], bool]) -> bool:
        """First for the shots that have none. False if there is none to draw."""
        if not (snapshot := self._snapshot):
            return False
        wanted = sorted(self._wanted.items(), key=lambda each: each[1].name in self._latest)
        ready = (key for key, shot in wanted if is_compiled(snapshot.timeline, shot))
        if not (key := next(ready, None)):
            return False
        shot, is_full = self._wanted.pop(key), len(self._cells) == COLUMNS**2
        cell = self._cells[key] = (
            self._cells.popitem(last=False)[1] if is_full else len(self._cells)
        )
        self._latest.setdefault(shot.name, {})[key[1]] = key
        row, column = divmod(cell, COLUMNS)
        pixels = self.atlas[row * HEIGHT :, column * WIDTH :][:HEIGHT, :WIDTH]
        try:
            frame = snapshot.timeline.at(shot.start + (key[1] + 0.5) / MOMENTS * shot.duration)
            pixels[:] = self._viewport.thumbnail(frame, (WIDTH, HEIGHT))
        except MarchlineError:  # which is reported when the shot itself is shown
            pixels[:] = 0
        return True

    def _identity(self, shot: Shot) -> Hashable:
        """Equal in two versions of a timeline if the shot looks the same in both."""
        assert self._snapshot
        document, timeline = self._snapshot.document, self._snapshot.timeline
        if not self._identities:
            shared = {
                k: v for k, v in document.data.items() if k not in ("shots", "scenes", "anchors")
            }
            files = [stamp(file) for file in timeline.files if file != timeline.path.resolve()]
            self._identities[-1] = hash(
                repr((shared, sorted(filter(None, files)), bool(timeline.music)))
            )
        if shot.index not in self._identities:
            own = [document[level] for level in levels(shot)[:-1]]
            self._identities[shot.index] = hash(
                (repr(own), shot.start, shot.end, self._identities[-1])
            )
        return self._identities[shot.index]
