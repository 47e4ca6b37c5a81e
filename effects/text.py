"""Bakes the `text` effect's letters."""

from typing import Annotated, Literal

from marchline import Built, Effect, File, MarchlineError, ParameterError

MAX_LETTERS = 1000


def build(
    text: Annotated[list[str], "The text, or a list of its lines."] = ["HELLO"],  # noqa: B006
    font: Annotated[File | None, "A TrueType or OpenType file."] = None,
    align: Annotated[Literal["center", "left", "right"], "Of the lines."] = "center",
    letters: Annotated[File | None, "GLSL with void letter(inout Letter l)."] = None,
) -> Built:
    from marchline.bake import baked, framing
    from marchline.bake.grid import as_texture
    from marchline.bake.lettering import lettering
    from marchline.text import Font, lay_out

    try:
        face = Font(font.data, font.path) if font else Font()
    except MarchlineError as error:
        raise ParameterError("font", str(error)) from None
    words = "\n".join(text).strip("\r\n")
    if len(words) > MAX_LETTERS:
        raise ParameterError("text", f"Solid text can have {MAX_LETTERS:,} characters at most.")
    layout = lay_out(words, face, align)
    if layout.missing:
        message = (
            f'The font {face.name} lacks "{layout.missing[:20]}". Choose another with "font:".'
        )
        raise ParameterError("text", message)
    try:
        table = baked(lambda: lettering(layout, face), words, align, font.data if font else "")
        texture = as_texture(table)
    except ValueError as error:
        raise ParameterError("text", f"Cannot make this text solid: {error}.") from None
    size, width = table[4, 3], table[0, 3]
    source = f'#define SIZE {size:.6f}\n#define CUSTOM {bool(letters):d}\n#include "text.glsl"'
    includes = [letters.path] if letters else []
    return Built(framing(width) + source, {"table": texture}, includes=includes)


def marchline_effects() -> list[Effect]:
    return [Effect("text", "text.glsl", build=build)]
