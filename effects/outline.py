"""Traces the `outline` effect's image."""

from pathlib import Path
from typing import Annotated

from marchline import Built, Effect, File, MarchlineError, ParameterError

SAMPLE = Path(__file__).with_suffix(".svg")


def build(image: Annotated[File | None, "An SVG, or an image with alpha."] = None) -> Built:
    from marchline.bake import baked, framing
    from marchline.bake.grid import as_texture
    from marchline.bake.silhouette import silhouette

    data, path = (image.data, image.path) if image else (SAMPLE.read_bytes(), SAMPLE)
    try:
        table = baked(lambda: silhouette(data, path), data, path.suffix)
        texture = as_texture(table)
    except MarchlineError as error:
        raise ParameterError("image", str(error)) from None
    except ValueError as error:
        raise ParameterError("image", f"Cannot make {path.name} solid: {error}.") from None
    (left, _, right, _), (*_, margin) = table[:2]
    return Built(framing(right - left - 2 * margin) + '#include "outline.glsl"', {"table": texture})


def marchline_effects() -> list[Effect]:
    return [Effect("outline", "outline.glsl", build=build)]
