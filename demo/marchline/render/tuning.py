"""Whether a timeline marches faster in compute or in fragment shaders."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from marchline.render import compose
from marchline.render.gpu import Context
from marchline.render.gpu.tuning import Trial, is_compute_faster
from marchline.render.plan import Size
from marchline.render.source import Options

if TYPE_CHECKING:
    from marchline.timeline import Shot, Timeline


def choose_compute(
    gl: Context, timeline: "Timeline", size: Size, samples: int = 1, shots: Sequence["Shot"] = ()
) -> bool:
    """Time the longest raymarched shot both ways: of the demo's, or of some of them."""

    def trials(size: Size) -> Iterator[Trial]:
        options = Options(size, samples=1 if samples % 4 else 4)
        for shot in sorted(shots or timeline.shots, key=lambda shot: -shot.duration):
            yield compose.linear(timeline.at(shot.start + shot.duration / 2), options)

    return is_compute_faster(gl, size, trials)
