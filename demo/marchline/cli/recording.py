"""`record`, `still` and `sheet`."""

from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import From, Overwrite, Plugins, TimelineArgument, To, app, open_timeline
from marchline.cli.common import parse_size, time_range
from marchline.errors import MarchlineError


@dataclass(frozen=True)
class Quality:
    size: str
    fps: str
    samples: int


RELEASE = Quality("1920x1080", "60", 16)
GIF = Quality("640x360", "25", 16)
DRAFT = Quality("448x252", "20", 1)

Png = Annotated[Path, typer.Option("-o", "--output", metavar="FILE.png", help="The picture.")]
Samples = Annotated[int, typer.Option(metavar="N", help="Samples a pixel.")]
View = Annotated[
    str | None, typer.Option(metavar="NAME", help="A debug view, such as normals or steps.")
]
Gpu = Annotated[int | None, typer.Option(metavar="N", min=0, help="Which GPU, counting from 0.")]


@app.command()
def record(
    output: Annotated[
        Path,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help=".mp4, .mov, .mkv, .webm, .gif, or numbered files such as frames/%05d.png.",
        ),
    ],
    path: TimelineArgument = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help=f"Default: {RELEASE.size}.")
    ] = None,
    fps: Annotated[
        str | None, typer.Option(metavar="N", help=f"Such as 25 or 29.97. Default: {RELEASE.fps}.")
    ] = None,
    start: From = None,
    end: To = None,
    samples: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"For edges, lens and shutter. Default: {RELEASE.samples}."),
    ] = None,
    shutter: Annotated[
        float, typer.Option(metavar="DEGREES", help="Motion blur: 0 is none, 360 a whole frame.")
    ] = 180,
    draft: Annotated[
        bool, typer.Option("--draft", help=f"Quick: {DRAFT.size}, {DRAFT.fps} fps, one sample.")
    ] = False,
    codec: Annotated[
        str | None, typer.Option(metavar="NAME", help="h264, h265, av1, vp9, prores or ffv1.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="The encoder's preset, such as veryfast.")
    ] = None,
    crf: Annotated[int | None, typer.Option(metavar="N", help="Quality: lower is better.")] = None,
    bits: Annotated[int | None, typer.Option(metavar="N", help="8, 10 or 16 a channel.")] = None,
    chroma: Annotated[int | None, typer.Option(metavar="N", help="420, 422 or 444.")] = None,
    hardware: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Encode with nvenc, qsv, amf or videotoolbox."),
    ] = None,
    depth: Annotated[
        bool, typer.Option("--depth", help="Write the depth pass, as numbered .exr files.")
    ] = False,
    gpu: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=0, help="Which GPU, from 0. Repeat it for a cluster."),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help='A Dask scheduler, or "local" to start one.'),
    ] = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Record a video. If it is interrupted, the same command goes on."""
    from marchline.record import recorder
    from marchline.record.formats import choose_encoding
    from marchline.record.job import Job, parse_rate
    from marchline.record.piece_renderer import PieceRenderer

    encoding = choose_encoding(
        output.suffix,
        codec=codec,
        bits=bits,
        chroma=chroma,
        preset=preset,
        crf=crf,
        hardware=hardware,
        depth=depth,
        draft=draft,
    )
    gpus = gpu or []
    if len(gpus) > 1 and cluster is None:
        raise MarchlineError("To use several GPUs at once, add --cluster local.")
    usual = DRAFT if draft else GIF if encoding.container.muxer == "gif" else RELEASE
    timeline = open_timeline(path, plugins)
    job = Job(
        timeline,
        encoding,
        parse_size(usual.size if size is None else size),
        parse_rate(usual.fps if fps is None else fps),
        *time_range(timeline, start, end),
        usual.samples if samples is None else samples,
        shutter,
    )

    def open_pool(job: Job) -> AbstractContextManager[recorder.WorkerPool]:
        if cluster is None:
            return closing(PieceRenderer(job, *gpus))
        from marchline.record.cluster import connect

        return connect(job, cluster, plugins or [], gpus)

    recorder.record(job, output, open_pool, overwrite, draft)


@app.command()
def still(
    at: Annotated[str, typer.Option(metavar="T", help="12, 1:30.5, '8 bars' or a shot's name.")],
    output: Png,
    path: TimelineArgument = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="To 16384 a side.")] = RELEASE.size,
    samples: Samples = RELEASE.samples,
    view: View = None,
    gpu: Gpu = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Write one frame as a PNG."""
    from marchline.record import pictures
    from marchline.timeline.timing import INSTANT

    timeline = open_timeline(path, plugins)
    seconds = timeline.seconds(at)
    if seconds > timeline.duration + INSTANT:
        raise MarchlineError(f'"{at}" is past the end. The demo lasts {timeline.duration:g} s.')
    with pictures.open_renderer(timeline, parse_size(size), samples, view, gpu) as renderer:
        pictures.write_png(output, lambda: pictures.still(renderer, seconds), timeline, overwrite)


@app.command()
def sheet(
    path: TimelineArgument = None,
    output: Png = Path("sheet.png"),
    moments: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Pictures of each shot.")
    ] = 1,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of each picture.")] = "480x270",
    samples: Samples = 4,
    columns: Annotated[int | None, typer.Option(metavar="N", min=1, help="Pictures a row.")] = None,
    start: From = None,
    end: To = None,
    view: View = None,
    gpu: Gpu = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Write a labelled contact sheet of every shot."""
    from marchline.record import pictures

    timeline = open_timeline(path, plugins)
    cells = pictures.choose_moments(timeline, *time_range(timeline, start, end), moments)
    with pictures.open_renderer(timeline, parse_size(size), samples, view, gpu) as renderer:
        pictures.write_png(
            output, lambda: pictures.contact_sheet(renderer, cells, columns), timeline, overwrite
        )
