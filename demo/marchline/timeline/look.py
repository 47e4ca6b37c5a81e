"""A shot's `look`, in which real light switches off what stood in for it."""

from dataclasses import replace

from marchline.timeline.curves import Constant
from marchline.timeline.reader import Fields, Reader
from marchline.timeline.settings import Group, engine_form
from marchline.timeline.timing import Span

# While one of these is in use, the settings after it are 0 unless their section is written too.
REPLACES = {
    "bounces": ("ambient_intensity", "occlusion_strength"),
    "sky_image": ("ambient_intensity", "sun_intensity"),
}


def read_look(reader: Reader, span: Span, given: Fields, weaker: Fields) -> Group:
    """`weaker` is an effect's own look. What that sets counts only if it has the real light too."""
    look = engine_form("look").read(reader, ("look",), span, given, weaker)
    for cause, names in REPLACES.items():
        if cause not in look.animated and not look.constants.get(cause):
            continue
        written = weaker | given if cause in weaker else given
        for name in names:
            section = name.partition("_")[0]
            if not any(key.startswith(f"{section}_") for key in written):
                setting = replace(look.settings[name], curve=Constant(0.0), position=None)
                look = replace(
                    look,
                    settings=look.settings | {name: setting},
                    constants=look.constants | {name: 0.0},
                    animated=look.animated - {name},
                )
    return look
