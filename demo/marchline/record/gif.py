"""A GIF from lossless pieces: one pass chooses a palette for the whole, and a second applies it."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import av
from av.container import OutputContainer
from av.filter import Graph
from av.filter.context import FilterContext

from marchline.record.job import Job
from marchline.record.piece import open_piece

PALETTE_FRAMES = 200  # spread over the recording; more only cost time
# Ordered dither stays put from frame to frame. Error diffusion crawls, and doubles the file.
DITHER = "dither=bayer:bayer_scale=4:diff_mode=rectangle"


def write_gif(job: Job, pieces: list[Path], output: OutputContainer) -> None:
    palette = _choose_palette(job, pieces)
    stream = output.add_stream("gif", job.fps)
    context = stream.codec_context
    (context.width, context.height), context.pix_fmt = job.size, "pal8"

    graph = Graph()
    pictures, colours = _source(graph, job, job.size), _source(graph, job, (16, 16))
    use = graph.add("paletteuse", DITHER)
    pictures.link_to(use, 0, 0)
    colours.link_to(use, 0, 1)
    use.link_to(graph.add("buffersink"))
    graph.configure()
    colours.push(palette)
    colours.push(None)
    for frame in itertools.chain(_frames(job, pieces), [None]):
        pictures.push(frame)
        for indexed in _drain(graph):
            indexed.duration = 1
            output.mux(stream.encode(indexed))
    output.mux(stream.encode())


def _choose_palette(job: Job, pieces: list[Path]) -> av.VideoFrame:
    graph = Graph()
    nodes = _source(graph, job, job.size), graph.add("palettegen"), graph.add("buffersink")
    graph.link_nodes(*nodes).configure()
    for frame in itertools.islice(_frames(job, pieces), 0, None, job.count // PALETTE_FRAMES + 1):
        graph.vpush(frame)
        list(_drain(graph))  # yields nothing yet, but lets go of the frame
    graph.vpush(None)
    palette = graph.vpull()
    palette.pts = 0
    return palette


def _source(graph: Graph, job: Job, size: tuple[int, int]) -> FilterContext:
    return graph.add_buffer(width=size[0], height=size[1], format="bgra", time_base=1 / job.fps)


def _frames(job: Job, pieces: list[Path]) -> Iterator[av.VideoFrame]:
    numbers = itertools.count()
    for path in pieces:
        with open_piece(path) as piece:
            for decoded in piece.decode(video=0):
                frame = av.VideoFrame.from_ndarray(decoded.to_ndarray(format="bgra"), "bgra")
                frame.pts, frame.time_base = next(numbers), 1 / job.fps
                yield frame


def _drain(graph: Graph) -> Iterator[av.VideoFrame]:
    try:
        while True:
            yield cast(av.VideoFrame, graph.pull())
    except (BlockingIOError, EOFError):
        return
