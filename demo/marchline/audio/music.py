"""A piece of music, and everything that is derived from it on demand."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marchline.audio import pcm
from marchline.audio.analysis import Analysis, analyse
from marchline.audio.shadertoy import MusicChannel
from marchline.cache import cached
from marchline.errors import MarchlineError, Position
from marchline.inputs import Input, depend_on

VERSION = 1  # of what is cached: raise it with any change to decoding or analysis
MAX_GIGABYTES = 4
URL_SCHEME = re.compile(r"(?:^|/)[a-z][a-z0-9+.-]+:/", re.IGNORECASE)
PLAYLISTS = {".m3u", ".m3u8", ".pls", ".xspf", ".asx", ".cue", ".mpd", ".sdp", ".ffconcat"}
PLAYLIST_START = re.compile(rb"\W*(?:EXTM3U|ffconcat|playlist\])", re.IGNORECASE)


class Music:
    """Decoded on first use."""

    def __init__(self, path: Path, named_at: Position | None = None) -> None:
        self.path, self._named_at = path, named_at
        self._file = depend_on(path)

    @property
    def digest(self) -> str:
        """Names the file's content."""
        return self._file.digest

    @cached_property
    def duration(self) -> float:
        return pcm.length(self.decoded) / pcm.RATE

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(np.load(self._stored(".npy", self._analyse)))

    @property
    def decoded(self) -> Path:
        """A file of raw 16-bit stereo at RATE."""
        return self._stored(".pcm", self._decode)

    @property
    def playable(self) -> Path:
        """A FLAC file, the one format in which the mixer seeks both quickly and exactly."""
        return self._stored(".flac", self._encode)

    def samples(self, start: int, count: int) -> pcm.Floats:
        """(count, 2) samples at RATE by index, with silence past both ends."""
        return pcm.read(self.decoded, start, count)

    def shadertoy(self, seconds: float) -> NDArray[np.uint8]:
        """(2, 512): the spectrum, then the waveform."""
        return self._channel.at(seconds)

    @cached_property
    def _channel(self) -> MusicChannel:
        return MusicChannel(self.samples)

    def _stored(self, suffix: str, make: Callable[[Path], None]) -> Path:
        return cached("music", f"{self.digest}-{VERSION}", suffix, make)

    def _decode(self, target: Path) -> None:
        from marchline.audio.decode import decode

        with self._file.open() as source:
            try:
                decode(source, self.path, target)
            except MarchlineError as error:
                raise self._refusal(error.message) from None
        # Or a file that is still being saved would be cached under the wrong key for good.
        if Input(self._file.path, self._file.data).digest != self.digest:
            raise self._refusal("it changed while it was being read")

    def _encode(self, target: Path) -> None:
        from marchline.audio.decode import encode_flac

        encode_flac(self.decoded, target)

    def _analyse(self, target: Path) -> None:
        with target.open("wb") as output:
            np.save(output, analyse(self.samples, self.duration))

    def _refusal(self, cause: str) -> MarchlineError:
        return MarchlineError(f"Cannot read the music {self.path}: {cause}.", self._named_at)


def open_music(path: Path | str, named_at: Position | None = None) -> Music:
    """Checks what can be checked without decoding."""
    music = Music(Path(path), named_at)
    if cause := _fault(music.path):
        raise music._refusal(cause)
    return music


def _fault(path: Path) -> str | None:
    try:
        if URL_SCHEME.search(path.as_posix()) and not path.exists():
            return "it is a URL. Download it, and name the file"
        if path.exists() and not path.is_file():
            return "it is not a file"
        if not 0 < (size := path.stat().st_size) <= MAX_GIGABYTES * 2**30:
            return f"it is larger than {MAX_GIGABYTES} GB" if size else "it is empty"
        with path.open("rb") as source:
            if path.suffix.lower() in PLAYLISTS or PLAYLIST_START.match(source.read(64)):
                return "it is a playlist. Name the music file itself"
    except (OSError, ValueError) as error:
        return getattr(error, "strerror", None) or str(error)
    return None
