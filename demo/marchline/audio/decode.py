"""Any music file to raw samples, and those to the FLAC that the mixer streams."""

import contextlib
import itertools
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from marchline.audio.pcm import BYTES_PER_SAMPLE, RATE
from marchline.errors import MarchlineError

MAX_HOURS = 3
MODULES = {"mod", "xm", "s3m", "it", "mptm", "669", "med", "mtm", "okt", "stm", "ult", "far"}
# FFmpeg's other formats include playlists, which would open further files and URLs.
SELF_CONTAINED = {
    "format_whitelist": "wav,w64,aiff,caf,au,flac,wv,ape,ogg,mp3,aac,mov,matroska,asf",
    "protocol_whitelist": "none",
}
# Tags need not be UTF-8. PyAV 18, the last for Python 3.11, must be told so; 19 refuses the option.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
BLOCK = 2**16  # samples


def decode(source: BinaryIO, name: Path, target: Path) -> None:
    """Write the music as raw samples. An error's message is only the cause."""
    is_module = name.suffix[1:].lower() in MODULES
    with target.open("wb") as output:
        for block in _render_module(source) if is_module else _decode_stream(source, name):
            output.write(block)
            if output.tell() > MAX_HOURS * 3600 * RATE * BYTES_PER_SAMPLE:
                raise MarchlineError(f"it is longer than {MAX_HOURS} hours")
        if not output.tell():
            raise MarchlineError("it has no sound in it")


def encode_flac(pcm: Path, target: Path) -> None:
    with pcm.open("rb") as samples, av.open(str(target), "w", format="flac") as container:
        stream = container.add_stream("flac", RATE, {"compression_level": "0"}, layout="stereo")
        stream.codec_context.format = av.AudioFormat("s16")
        while block := samples.read(BLOCK * BYTES_PER_SAMPLE):
            frame = av.AudioFrame.from_ndarray(np.frombuffer(block, "<i2")[None], "s16", "stereo")
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _decode_stream(source: BinaryIO, name: Path) -> Iterator[bytes]:
    try:
        with av.open(source, "r", options=SELF_CONTAINED, **ANY_TAGS) as container:
            # Files that were joined end to end can change their format midway.
            for (_, _, channels), frames in itertools.groupby(
                _frames(container, name),
                lambda frame: (frame.sample_rate, frame.format.name, frame.layout.nb_channels),
            ):
                # FFmpeg would turn mono down by 3 dB in spreading it over two channels.
                layout, copies = ("mono", 2) if channels == 1 else ("stereo", 1)
                resampler = av.AudioResampler("s16", layout, RATE, BLOCK)
                for frame in itertools.chain(frames, [None]):
                    for block in resampler.resample(frame):
                        yield block.to_ndarray().repeat(copies).tobytes()
    except av.FFmpegError:
        raise MarchlineError(
            "it is damaged, or is not wav, flac, ogg, mp3, m4a or a tracker module"
        ) from None


def _frames(container: InputContainer, name: Path) -> Iterator[av.AudioFrame]:
    """Like any music player, this steps over packets that do not decode."""
    damaged = 0
    for stream in container.streams.audio[:1]:
        for packet in container.demux(stream):
            try:
                yield from stream.decode(packet)
            except av.InvalidDataError:
                damaged += 1
    if damaged:
        logging.getLogger("marchline").warning(f"{name} is damaged: parts of it were skipped.")


def _render_module(source: BinaryIO) -> Iterator[bytes]:
    """PyAV has no tracker player, but pygame's mixer has."""
    import pygame

    with contextlib.ExitStack() as stack:
        if not pygame.mixer.get_init():
            with _environment("SDL_AUDIODRIVER", "dummy"):  # this needs no sound device
                pygame.mixer.init(RATE, -16, 2, allowedchanges=0)
            stack.callback(pygame.mixer.quit)
        if pygame.mixer.get_init() != (RATE, -16, 2):
            raise MarchlineError(f"pygame's mixer is open, and not for 16-bit stereo at {RATE} Hz")
        try:
            yield pygame.mixer.Sound(file=source).get_raw()
        except pygame.error:
            raise MarchlineError("it is damaged, or is not a tracker module") from None


@contextlib.contextmanager
def _environment(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
