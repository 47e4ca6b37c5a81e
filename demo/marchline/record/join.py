"""Pieces to the finished output. Video is copied, not encoded again; sound is encoded once."""

import heapq
import itertools
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias, cast

import av
import numpy as np
from av.container import OutputContainer

from marchline.audio import RATE, Music
from marchline.errors import MarchlineError
from marchline.record.gif import write_gif
from marchline.record.job import Job
from marchline.record.piece import display_order, open_piece, packets

Packets: TypeAlias = Iterator["av.Packet[Any]"]

BIT_RATES = {"aac": 384_000, "libopus": 256_000}
SOUND_OPTIONS = {"aac": {"aac_coder": "fast"}}  # the default's search pays only at low bit rates


def join(job: Job, pieces: Mapping[range, Path], outputs: list[Path]) -> None:
    muxer = job.encoding.container.muxer
    if muxer is None:
        images = itertools.chain.from_iterable(map(packets, pieces.values()))
        for path, image in zip(outputs, images, strict=True):
            path.write_bytes(image)
        return
    options = {"movflags": "+faststart"} if muxer in ("mp4", "mov") else {}
    with av.open(str(outputs[0].absolute()), "w", muxer, container_options=options) as output:
        if muxer == "gif":
            write_gif(job, list(pieces.values()), output)
            return
        output.metadata["title"] = job.timeline.title or ""
        tracks = [_copy_video(job, pieces, _add_video(job, pieces, output))]
        if job.timeline.music and job.encoding.container.sound:
            stream = _add_sound(job.encoding.container.sound, output)
            tracks.append(_encode_sound(job, job.timeline.music, stream))
        for packet in heapq.merge(*tracks, key=lambda packet: (packet.dts or 0) * packet.time_base):
            output.mux(packet)


def _add_video(job: Job, pieces: Mapping[range, Path], output: OutputContainer) -> av.VideoStream:
    first, *others = pieces.values()
    with open_piece(first) as piece:
        template = piece.streams.video[0]
        header = template.codec_context.extradata
        stream = output.add_stream_from_template(template, opaque=True, time_base=1 / job.fps)
    for path in others:
        with open_piece(path, decoding=False) as piece:
            if piece.streams.video[0].codec_context.extradata != header:
                raise MarchlineError(f"{first} and {path} come from unlike encoders. Remove one.")
    stream.codec_context.framerate = job.fps
    if job.encoding.container.muxer in ("mp4", "mov"):
        tags = {"h265": "hvc1", "prores": "apch" if job.encoding.chroma == 422 else "ap4h"}
        if tag := tags.get(job.encoding.codec):  # Apple's players go by these
            stream.codec_context.codec_tag = tag
    return stream


def _copy_video(job: Job, pieces: Mapping[range, Path], stream: av.VideoStream) -> Packets:
    """Timestamps are made afresh, since a short piece reorders its frames less than a long one."""
    order = [frames[rank] for frames, path in pieces.items() for rank in display_order(path)]
    delay = max(index - frame for index, frame in enumerate(order))
    copied = itertools.chain.from_iterable(map(packets, pieces.values()))
    for index, (frame, packet) in enumerate(zip(order, copied, strict=True)):
        packet.stream, packet.time_base = stream, 1 / job.fps
        packet.pts, packet.dts, packet.duration = frame, index - delay, 1
        yield packet


def _add_sound(codec: str, output: OutputContainer) -> av.AudioStream:
    stream = cast(
        av.AudioStream, output.add_stream(codec, RATE, dict(SOUND_OPTIONS.get(codec, {})))
    )
    stream.codec_context.bit_rate = BIT_RATES.get(codec, 0)
    return stream


def _encode_sound(job: Job, music: Music, stream: av.AudioStream) -> Packets:
    start, count = round(job.start * RATE), round(job.count / job.fps * RATE)
    for done in range(0, count, RATE):
        samples = music.samples(start + done, min(RATE, count - done))
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples.T), "fltp", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), done
        yield from stream.encode(frame)
    yield from stream.encode()
