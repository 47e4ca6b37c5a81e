"""A piece: a short file of video alone, which starts with a key frame and needs no other."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

import av
from av.container import InputContainer
from av.video.reformatter import (
    ColorPrimaries,
    ColorRange,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)
from numpy.typing import NDArray

from marchline.errors import MarchlineError
from marchline.record.formats import CODECS, Encoding
from marchline.record.job import Job

SOURCE_FORMATS = {"uint8": "rgba", "uint16": "rgba64le"}
COMPUTE = "compute shaders"


class PieceWriter:
    """Encodes frames into a file that the caller opens and closes."""

    def __init__(self, job: Job, file: BinaryIO) -> None:
        os.environ.setdefault("SVT_LOG", "0")  # or AV1's encoder prints a page for each piece
        self._encoding, self._reformatter, self._count = job.encoding, VideoReformatter(), 0
        # These keep timestamps exact and end with their index, so a file cut short will not open.
        muxer = "mov" if job.encoding.codec in ("prores", "png", "exr") else "mp4"
        self._container = av.open(file, "w", muxer)
        self._container.metadata["comment"] = COMPUTE if job.compute else ""
        stream = self._container.add_stream(
            job.encoding.encoder, job.fps, dict(job.encoding.options)
        )
        self._stream = cast(av.VideoStream, stream)
        context = self._stream.codec_context
        context.width, context.height = job.size
        context.pix_fmt = job.encoding.pixel_format
        if CODECS[job.encoding.codec].tuning:
            # Threads change these codecs' bytes, so they follow the picture and not the machine.
            context.thread_count = min(2 + job.size[0] * job.size[1] // 1_500_000, 8)
        context.thread_type = "AUTO"
        _tag_colours(self._stream, job.encoding)
        self._container.start_encoding()

    def add(self, pixels: NDArray[Any]) -> None:
        if pixels.dtype.kind == "f":  # light or depth, which is stored as it is
            frame = av.VideoFrame.from_ndarray(pixels, self._encoding.pixel_format)
        else:
            frame = av.VideoFrame.from_numpy_buffer(pixels, SOURCE_FORMATS[pixels.dtype.name])
        yuv = self._encoding.is_yuv
        frame = self._reformatter.reformat(
            frame,
            format=self._encoding.pixel_format,
            dst_colorspace=Colorspace.ITU709 if yuv else None,
            dst_color_range=ColorRange.MPEG if yuv else None,
            interpolation=Interpolation.AREA,  # the default is slower, and tints the picture green
        )
        context = self._stream.codec_context  # ProRes takes its tags from each frame
        frame.color_primaries, frame.color_trc = context.color_primaries, context.color_trc
        frame.pts = self._count
        self._count += 1
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()


def _tag_colours(stream: av.VideoStream, encoding: Encoding) -> None:
    context = stream.codec_context
    if encoding.container.muxer:
        context.color_primaries = ColorPrimaries.BT709
        context.color_trc = ColorTrc.BT709
    if encoding.is_yuv:
        context.colorspace = Colorspace.ITU709
        context.color_range = ColorRange.MPEG


def check_encoder(job: Job) -> None:
    """FFmpeg lists hardware encoders whether or not the hardware is there. Only opening tells."""
    encoding = job.encoding
    with av.logging.Capture(local=False) as lines:
        level = av.logging.get_level()
        av.logging.set_level(av.logging.ERROR)
        try:
            PieceWriter(job, io.BytesIO()).finish()
        except (av.FFmpegError, ValueError) as error:
            said = [message.strip() for _, _, message in lines]
            cause = said[0] if said else getattr(error, "strerror", "this build of PyAV lacks it")
            advice = " It needs its maker's GPU and driver. Leave out --hardware to use the CPU."
            raise MarchlineError(
                f"Cannot start the encoder {encoding.encoder} at {job.size[0]}x{job.size[1]}: "
                f"{cause.rstrip('.')}.{advice if encoding.hardware else ''}"
            ) from None
        finally:
            av.logging.set_level(level)


def open_piece(path: Path, decoding: bool = True) -> InputContainer:
    """FFmpeg decodes a frame to learn about a file, which is wasted where only packets matter."""
    return av.open(
        str(path.absolute()), "r", "mov", {} if decoding else {"codec_whitelist": "none"}
    )


def packets(path: Path) -> Iterator["av.Packet[Any]"]:
    with open_piece(path, decoding=False) as piece:
        yield from (packet for packet in piece.demux() if packet.size)


def display_order(path: Path) -> list[int]:
    """For each packet in turn, which of the piece's frames it holds."""
    times = [packet.pts or 0 for packet in packets(path)]
    ranks = {time: rank for rank, time in enumerate(sorted(times))}
    return [ranks[time] for time in times]


def used_compute(path: Path) -> bool:
    with open_piece(path, decoding=False) as piece:
        return piece.metadata.get("comment") == COMPUTE


def is_whole(path: Path, frames: range) -> bool:
    try:
        return sorted(display_order(path)) == list(range(len(frames)))
    except (av.FFmpegError, OSError):
        return False
