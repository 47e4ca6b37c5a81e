"""What making an archive and making a web page have in common."""

from marchline.errors import MarchlineError
from marchline.timeline import Timeline


def moment_to_show(timeline: Timeline, text: str | None) -> float:
    """By default the middle of the shot two thirds of the way through, where demos tend to peak."""
    if not text:
        shot = timeline.shot_at(timeline.duration * 2 / 3)
        return shot.start + shot.duration / 2
    if (seconds := timeline.seconds(text)) > timeline.duration:
        raise MarchlineError(f'"{text}" is past the end. The demo lasts {timeline.duration:g} s.')
    return seconds


def running_time(timeline: Timeline) -> str:
    return "{}:{:02}".format(*divmod(round(timeline.duration), 60))
