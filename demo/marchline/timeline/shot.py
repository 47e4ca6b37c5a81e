"""One shot through time, and its scene at any moment."""

from collections.abc import Iterator
from dataclasses import dataclass

from marchline.errors import Position
from marchline.glsl.pragmas import layout
from marchline.timeline.camera import Rig
from marchline.timeline.easing import Ease
from marchline.timeline.frame import Past, Scene
from marchline.timeline.images import is_image
from marchline.timeline.layers import ShotLayer, layers_at
from marchline.timeline.moment import Moment
from marchline.timeline.overlays import Caption
from marchline.timeline.passes.model import Passes
from marchline.timeline.scenes import Origin
from marchline.timeline.settings import Group, Setting
from marchline.timeline.shaders import Binding


@dataclass(frozen=True, slots=True)
class Entrance:
    """The transition into a shot."""

    transition: Binding
    end: float
    ease: Ease


@dataclass(frozen=True, slots=True)
class Shot:
    index: int
    name: str
    position: Position
    start: float
    end: float
    origin: Origin
    layers: tuple[ShotLayer, ...]  # all that have an effect, in groups too; none in a 2D shot
    rig: Rig
    look: Group
    lights: tuple[Group, ...]
    filters: tuple[Binding, ...]
    entrance: Entrance | None
    captions: tuple[Caption, ...]
    passes: Passes

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def is_shadertoy(self) -> bool:
        return self.passes.image is not None

    @property
    def morphs_in(self) -> bool:
        return bool(self.entrance and "morph" in self.entrance.transition.shader.functions)

    @property
    def filter_names(self) -> tuple[str, ...]:
        return tuple(binding.name for binding in self.filters)

    @property
    def remembers(self) -> bool:
        return any(layout(binding.shader).memory for binding in self.filters)

    @property
    def settings(self) -> list[Setting]:
        """Every number, vector and switch that the shot can set, whether or not it does."""
        by_path = {each.path: each for group in self._groups() for each in group.settings.values()}
        return [setting for setting in by_path.values() if not is_image(setting.declaration)]

    def _groups(self) -> Iterator[Group]:
        for layer in self.layers:
            yield from (group.placement for group in layer.groups)
            yield from (layer.effect.params, layer.placement, layer.material)
        yield from self.passes.groups
        yield from (self.rig.group, self.look, *self.lights)
        yield from (binding.params for binding in self.filters)
        if self.entrance:
            yield self.entrance.transition.params
        yield from (caption.group for caption in self.captions)

    def since_cut(self, moment: Moment) -> Moment:
        """A transition's moment: it starts with the shot, even where a scene's clock runs on."""
        if self.origin.scene is None:
            return moment
        return Moment(moment.score, moment.time, self.start, self.end, moment.overrides)

    def scene(self, moment: Moment, past: Past | None = None) -> Scene:
        layers = [*layers_at(self.layers, moment)]
        suggested = layers[0][1] if layers else {}
        camera, look = (suggested.get(section, {}) for section in ("camera", "look"))
        animated = self.look.animated | (look.keys() - self.look.given)
        if "aperture" in self.rig.group.animated | (camera.keys() - self.rig.group.given):
            animated |= {"aperture"}
        look = self.look.at(moment, look)
        if not any(look["sun_direction"]):
            position = self.look.settings["sun_direction"].position or self.position
            raise moment.failure("the sun's direction is [0, 0, 0].", position)
        return Scene(
            self.index,
            moment.clock(),
            self.rig.at(moment, camera),
            look,
            tuple([light.at(moment) for light in self.lights]),
            tuple([layer for layer, _ in layers]),
            tuple([binding.at(moment)[0] for binding in self.filters]),
            frozenset(animated),
            self.passes.image_at(moment),
            self.passes.backdrop,
            past,
        )
