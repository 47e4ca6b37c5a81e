"""The values that plugins return from their hooks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

from marchline.errors import MarchlineError, Position
from marchline.glsl import Shader, Text, Value, Values, parse_shader, read_shader
from marchline.glsl.pragmas import layout
from marchline.plugin.build import Built, Option, options_of
from marchline.plugin.clock import Clock
from marchline.plugin.linking import scheduled


@dataclass(frozen=True)
class Shaded:
    """Something named and written in GLSL. `source` is the path of a file, or the text itself.

    `build` is pure, and runs when a timeline loads. Its own parameters are the plugin's options.
    """

    name: str
    source: Path | str
    build: Callable[..., Built] | None = field(default=None, kw_only=True)

    # The functions that the engine can call, of which the shader must define one.
    ENTRIES: ClassVar[dict[str, str]]

    @property
    def _is_text(self) -> bool:
        return isinstance(self.source, str) and "{" in self.source

    @property
    def options(self) -> dict[str, Option]:
        return options_of(self.build) if self.build else {}

    def beside(self, module: Path) -> Self:
        """With a relative path taken from the module's folder, so that it works from any other."""
        return self if self._is_text else replace(self, source=module.parent / self.source)

    def read(self, named_at: Position | None = None, common: Text | None = None) -> Shader:
        """Read and parse the source afresh. Only a Shadertoy shader takes the `common` code."""
        if self._is_text:
            shader = parse_shader(str(self.source), Path(f"<{self.name}>"), common)
        else:
            shader = read_shader(Path(self.source), named_at, common)
        if common and not shader.is_2d:
            return self.read(named_at)
        return self.checked(shader)

    def checked(self, shader: Shader) -> Shader:
        if shader.functions.isdisjoint(self.ENTRIES):
            wanted = next(iter(self.ENTRIES.values()))
            raise MarchlineError(
                f'This file needs a function "{wanted}". If it has one, check its brackets.',
                Position(shader.path, 1),
            )
        return shader


@dataclass(frozen=True)
class Effect(Shaded):
    """A distance function.

    `animate(clock, params)` is pure. It returns values for uniforms by name, and may return
    mappings under "camera" and "look", which rank as the effect's defaults.
    """

    animate: Callable[[Clock, Values], Values] | None = None

    ENTRIES: ClassVar = {
        "sdf": "float sdf(vec3 p)",
        "volume": "void volume(vec3 p, inout Volume v)",
        "mainImage": "void mainImage(out vec4, vec2)",
        "mainCubemap": "void mainCubemap(out vec4, vec2, vec3, vec3)",
    }


@dataclass(frozen=True)
class Filter(Shaded):
    """A post filter, in linear light."""

    ENTRIES: ClassVar = {"post": "vec3 post(vec2 uv)"}

    def checked(self, shader: Shader) -> Shader:
        layout(super().checked(shader))
        return shader


@dataclass(frozen=True)
class Transition(Shaded):
    """A way from one shot to the next, which mixes their pictures or their distance fields."""

    ENTRIES: ClassVar = {"transition": "vec3 transition(vec2 uv)", "morph": "float morph(vec3 p)"}


@dataclass(frozen=True)
class Formula(Shaded):
    """One step of a fractal's iteration."""

    ENTRIES: ClassVar = {"formula": "void formula(inout Orbit o)"}

    def checked(self, shader: Shader) -> Shader:
        return scheduled(super().checked(shader))


@dataclass(frozen=True)
class Function:
    """A pure function that timeline expressions can call."""

    name: str
    call: Callable[..., Value]
