"""The music, in formats that browsers seek in exactly."""

import io
from typing import NamedTuple

import av
import numpy as np

from marchline.audio import Music
from marchline.audio.pcm import RATE

BLOCK = 2**16  # samples


class Encoding(NamedTuple):
    muxer: str
    codec: str
    bit_rate: int


# A visitor fetches one. Older Safari has no Opus, and a browser on Linux may have no AAC.
ENCODINGS = {
    "music.webm": Encoding("webm", "libopus", 160_000),
    "music.m4a": Encoding("mp4", "aac", 192_000),
}


def encode(music: Music, seconds: float, encoding: Encoding) -> bytes:
    """Cut or padded to `seconds`, since it is the page's clock. None of its tags are kept."""
    file, count = io.BytesIO(), max(round(seconds * RATE), 1)
    with av.open(file, "w", encoding.muxer, {"fflags": "+bitexact"}) as container:
        stream = container.add_stream(encoding.codec, RATE, {"aac_coder": "fast"}, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = encoding.bit_rate
        for start in range(0, count, BLOCK):
            planes = np.ascontiguousarray(music.samples(start, min(BLOCK, count - start)).T, "f4")
            frame = av.AudioFrame.from_ndarray(planes, "fltp", "stereo")
            frame.sample_rate, frame.pts = RATE, start
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue()
