"""The state of the window, which the keys and the panels both act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from marchline.edit import tuning
from marchline.edit.keys import KeyId, tracks
from marchline.edit.session import Session
from marchline.edit.thumbnails import Thumbnails
from marchline.edit.ui.axis import TimeAxis
from marchline.edit.viewport import Viewport
from marchline.errors import MarchlineError
from marchline.play import Window


class Workspace:
    def __init__(self, window: Window, session: Session) -> None:
        self.window, self.session, self.playhead = window, session, session.playhead
        self.viewport, self.axis = Viewport(window), TimeAxis(session)
        self.thumbnails = Thumbnails(self.viewport)
        self.atlas = 0  # the number by which a draw list shows the thumbnails
        self.is_running = True
        self.open: set[str] = set()  # of "add", "bare", "help" and "quit"
        self.revision = 0  # counts the changes to the files and to Rocket's tracks
        self.hint = ""  # about what is under the pointer
        self.readout = ""  # what the drag that is under way would write
        self.rolls = False  # whether a shot's edge rolls without Shift, and ripples with it
        self.cancelled = False  # whether Esc has ended the drag that is under way
        self.is_scrolling = False  # a drag past the strip's end, which goes on without events
        self.mistakes: list[MarchlineError] = []
        self.activities: list[str] = []  # what goes on in the background
        self._keys: tuple[object, set[KeyId]] = None, set()

    @property
    def selected_keys(self) -> set[KeyId]:
        """Of the chosen value. There are none once that, or the number of its keys, changes."""
        return self._keys[1] if self._keys[0] == self._key_owner() else set()

    @selected_keys.setter
    def selected_keys(self, keys: set[KeyId]) -> None:
        self._keys = self._key_owner(), keys

    def select_all_keys(self) -> None:
        self.selected_keys = self._all_keys()

    def remove_keys(self) -> None:
        tuning.remove_keys(self.session, self.selected_keys)
        self.selected_keys = set()

    def toggle(self, name: str) -> None:
        self.open ^= {name}

    def ask_to_quit(self) -> None:
        self.playhead.pause()
        self.is_running = bool(self.session.changes)
        self.open = self.open - {"add", "help"} | {"quit"}

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a refusal in the status line."""
        try:
            yield
        except MarchlineError as error:
            self.session.tell(error.message, is_refusal=True)

    def _all_keys(self) -> set[KeyId]:
        keyed = tracks(self.session.setting.curve) if self.session.setting else {}
        return {KeyId(track, n) for track, keys in keyed.items() for n in range(len(keys.times))}

    def _key_owner(self) -> object:
        origin, setting = self.session.shot.origin, self.session.setting
        counts = [len(keys.times) for keys in tracks(setting and setting.curve).values()]
        return origin.scene or origin.entry, self.session.selected, counts
