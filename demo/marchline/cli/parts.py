"""`parts`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marchline.cli.app import From, Overwrite, Plugins, TimelineArgument, To, app, showcase
from marchline.cli.listing import table
from marchline.errors import MarchlineError, raise_all

if TYPE_CHECKING:
    from marchline.part import Part
    from marchline.timeline import Timeline


@app.command()
def parts(
    path: TimelineArgument = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.png", help="Draw them over the waveform."),
    ] = None,
    start: From = None,
    end: To = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """List the parts of a timeline's MIDI file, stems and music, and draw them."""
    from marchline.timeline import read_draft

    # A misspelt part is a reason to run this, so mistakes wait until the list is out.
    draft = read_draft(path or showcase(), plugins or ())
    if not (timeline := draft.timeline) or not (found := list(timeline.parts.listing())):
        raise_all(draft.mistakes)
        raise MarchlineError(
            'This timeline has no parts. They come from "midi", "stems" or "music".'
        )
    print(_listing(timeline, found))
    if output:
        from marchline.cli.part_chart import chart
        from marchline.record.pictures import write_png

        # The music may well be longer than the shots that are written so far.
        lengths = [timeline.duration, timeline.music.duration if timeline.music else 0.0]
        lengths += [(part.onsets + part.lengths).max(initial=0.0) for _, _, part in found]
        first = timeline.seconds(start) if start else 0.0
        last = timeline.seconds(end, end=True) if end else max(lengths)
        if last - first < 1e-3:
            raise MarchlineError(f"The range from {first:g} s to {last:g} s is empty.")
        lanes = {name: part for name, _, part in found}
        write_png(output, lambda: chart(timeline, lanes, first, last), timeline, overwrite)
    raise_all(draft.mistakes)


def _listing(timeline: "Timeline", found: "list[tuple[str, str, Part]]") -> str:
    from marchline.audio.note_names import note_name
    from marchline.part import BEND
    from marchline.timeline.timing import format_time

    def clock(seconds: float) -> str:
        return "-" * (seconds < 0) + format_time(abs(seconds))

    rows = [("Part", "Notes", "Range", "First", "Last", "Source", "Controllers")]
    for name, source, part in found:
        pitches = times = ("", "")
        if len(part.onsets):
            pitches = note_name(part.pitches.min()), note_name(part.pitches.max())
            times = clock(float(part.onsets[0])), clock(float(part.onsets[-1]))
        controls = " ".join("bend" if n == BEND else str(n) for n in part.controls)
        span = " to ".join(dict.fromkeys(pitches))
        rows.append((name, str(len(part.onsets)), span, *times, source, controls))
    lines = table(rows if any(part.controls for _, _, part in found) else [r[:-1] for r in rows])
    if (tempo := timeline.tempo) and tempo.markers:
        marks = [
            (name, clock(seconds), f"{round(tempo.bar_of(tempo.beat_at(seconds)), 2):g} bars")
            for name, seconds in tempo.markers.items()
        ]
        lines += ["", *table([("Marker", "Time", ""), *marks])]
    return "\n".join(line.removeprefix("  ") for line in lines)
