"""The live link to a GNU Rocket editor, which listens while the demo connects to it."""

import contextlib
import math
import queue
import socket
import struct
import threading
from collections.abc import Iterator
from typing import Any

from marchline.edit.files import stamp
from marchline.edit.session import Session
from marchline.edit.tracks import save_tracks
from marchline.errors import MarchlineError, Position
from marchline.timeline.rocket import CURVES, Rocket, Track, TrackKey, exported, read_tracks

GREETING, ANSWER = b"hello, synctracker!", b"hello, demo!"
SET_KEY, DELETE_KEY, GET_TRACK, SET_ROW, PAUSE, SAVE = range(6)
FIELDS = {SET_KEY: ">IIfB", DELETE_KEY: ">II", SET_ROW: ">I", PAUSE: ">B", SAVE: ">"}
CONNECTED, LOST = "connected", "lost"
RETRY, TIMEOUT = 0.5, 3.0  # seconds between attempts, and for the other side to answer


class Tracks(dict[str, Track]):
    """The tracks that the timeline has asked for. A new name is an empty track."""

    def __missing__(self, name: str) -> Track:
        return self.setdefault(name, Track())


class Link:
    """A track keeps its saved keys until the editor sends some of its own. No message uploads
    keys, so an editor with a blank document would otherwise empty them all."""

    def __init__(self, address: tuple[str, int]) -> None:
        self.tracks = Tracks()
        self.mistakes: list[MarchlineError] = []
        self._address = address
        self._socket: socket.socket | None = None
        self._inbox: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._requested: list[str] = []  # of this editor, which numbers tracks in that order
        self._sent: dict[str, dict[int, TrackKey]] = {}  # by this editor
        self._live: dict[str, Track] = {}  # by it, or by one before it
        self._saved: dict[str, Track] = {}
        self._stamps: object = None
        self._followed: object = None
        self._row = -1
        self._listener = threading.Thread(target=self._listen, daemon=True)

    @property
    def status(self) -> str:
        host, port = self._address
        return f"{'linked to' if self._socket else 'waiting for'} Rocket at {host}:{port}"

    def exchange(self, session: Session) -> bool:
        """Follow the editor and keep it informed. True if the picture or the status may differ."""
        rocket, tempo = session.timeline.score.rocket, session.timeline.tempo
        if not (rocket and tempo):
            return False
        if not self._listener.ident:
            self._listener.start()
        was_playing = session.playhead.is_playing  # so that the row on which it stops is sent too
        is_new = self._followed is not session.timeline
        if is_new:
            self._followed = session.timeline
            self._read_saved(rocket)
        for message in self._received():
            self._apply(message, session, rocket)
            is_new = True
        if is_new:
            self._publish()
            self._request_tracks()
        row = max(
            math.floor(tempo.beat_at(session.playhead.seconds) * rocket.rows_per_beat + 1e-6), 0
        )
        if (was_playing or session.playhead.is_playing) and row != self._row:
            self._row = row
            self._send(struct.pack(">BI", SET_ROW, min(row, 2**31 - 1)))
        return is_new

    def close(self) -> None:
        self._closed.set()
        self._disconnect()

    def _apply(self, message: tuple[Any, ...], session: Session, rocket: Rocket) -> None:
        kind, *fields = message
        if kind in (CONNECTED, LOST):
            self._publish()
            self._socket, self._requested, self._sent, self._row = fields[0], [], {}, -1
            session.tell(f"Now {self.status}.")
        elif kind in (SET_KEY, DELETE_KEY) and fields[0] < len(self._requested):
            name, row = self._requested[fields[0]], fields[1]
            if kind == DELETE_KEY:
                self._sent.get(name, {}).pop(row, None)
            elif math.isfinite(fields[2]) and fields[3] < len(CURVES) and row < 2**31:
                self._sent.setdefault(name, {})[row] = TrackKey(*fields[1:])
        elif kind == SET_ROW and (tempo := session.timeline.tempo):
            self._row = fields[0]
            session.playhead.seek(tempo.seconds_at(self._row / rocket.rows_per_beat))
        elif kind == PAUSE and bool(fields[0]) == session.playhead.is_playing:
            session.playhead.toggle()
        elif kind == SAVE:
            self._save(session, rocket)

    def _save(self, session: Session, rocket: Rocket) -> None:
        self._publish()
        self._read_saved(rocket)
        try:
            if self.mistakes:
                raise MarchlineError(f"Mend {rocket.path.name} first: the tracks were not saved.")
            missing = {name: Track() for name in self.tracks if name not in self._saved}
            keyed = {name: track for name, track in self._live.items() if track.keys}
            session.tell(save_tracks(rocket, self._saved, missing | keyed))
        except MarchlineError as error:
            session.tell(error.message, is_refusal=True)

    def _read_saved(self, rocket: Rocket) -> None:
        files = [rocket.path, *exported(rocket.path)]
        if (stamps := (rocket.base, [(file, stamp(file)) for file in files])) == self._stamps:
            return
        self._stamps, self.mistakes, before = stamps, [], self._saved
        try:
            is_there = rocket.path.is_file() or len(files) > 1
            self._saved = (
                read_tracks(rocket.path, rocket.base, Position(rocket.path)) if is_there else {}
            )
        except MarchlineError as error:
            self.mistakes = error.mistakes
        # Keys left by an editor that has gone give way to a newer save.
        self._live = {n: t for n, t in self._live.items() if self._saved.get(n) == before.get(n)}

    def _publish(self) -> None:
        self._live |= {name: Track.of(keys.values()) for name, keys in self._sent.items()}
        for name in self.tracks:
            self.tracks[name] = self._live.get(name) or self._saved.get(name, Track())

    def _request_tracks(self) -> None:
        for name in self.tracks if self._socket else ():
            if name and name not in self._requested:
                self._requested.append(name)
                text = name.encode(errors="replace")
                self._send(struct.pack(">BI", GET_TRACK, len(text)) + text)

    def _send(self, data: bytes) -> None:
        try:
            if self._socket:
                self._socket.sendall(data)
        except OSError:
            self._disconnect()

    def _disconnect(self) -> None:
        """The listener notices, and tries again."""
        with contextlib.suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def _received(self) -> Iterator[tuple[Any, ...]]:
        for _ in range(self._inbox.qsize()):
            yield self._inbox.get()

    def _listen(self) -> None:
        while not self._closed.is_set():
            with (
                contextlib.suppress(OSError, UnicodeError),
                socket.create_connection(self._address, TIMEOUT) as connection,
            ):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.sendall(GREETING)
                if self._read(connection, len(ANSWER)) == ANSWER:
                    self._read_messages(connection)
            self._closed.wait(RETRY)

    def _read_messages(self, connection: socket.socket) -> None:
        self._inbox.put((CONNECTED, connection))
        try:
            # After an unknown command, nothing says where the next one starts.
            while (kind := self._read(connection, 1)[0]) in FIELDS:
                data = self._read(connection, struct.calcsize(FIELDS[kind]))
                self._inbox.put((kind, *struct.unpack(FIELDS[kind], data)))
        finally:
            self._inbox.put((LOST, None))

    def _read(self, connection: socket.socket, count: int) -> bytes:
        data = b""
        while len(data) < count:
            with contextlib.suppress(TimeoutError):  # an editor can be silent for hours
                if not (piece := connection.recv(count - len(data))):
                    raise ConnectionResetError
                data += piece
            if self._closed.is_set():
                raise ConnectionAbortedError
        return data
