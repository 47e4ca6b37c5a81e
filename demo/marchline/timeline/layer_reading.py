"""Reads a shot's layers, with their groups and copies."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from marchline.errors import MarchlineError
from marchline.timeline.document import Node
from marchline.timeline.frame import Combine
from marchline.timeline.layers import ShotLayer, ShotLayerGroup
from marchline.timeline.moment import KeyPath
from marchline.timeline.passes.reading import PassReader
from marchline.timeline.reader import Fields, Reader, choice, required
from marchline.timeline.settings import Form, Group, engine_form
from marchline.timeline.shaders import Binding
from marchline.timeline.timing import Span

MAX_LAYERS = 64  # in a shot, with those in its groups
MAX_NESTING = 8
MAX_COPIES = 100_000
MAX_VOLUME_COPIES = 64  # every step through a volume adds them all up
MAX_ANIMATED_COPIES = 1000  # each is a call of a plugin's Python, in every frame
COMBINES: tuple[Combine, ...] = ("union", "subtract", "intersect")
LAYER_KEYS = ("effect", "params", *engine_form("layer").tree, "material", "combine", "copies")


@dataclass
class LayerReader:
    """Fills `layers`. `header` is the default camera and look of the first one's effect."""

    reader: Reader
    span: Span
    drawing: PassReader
    channels: Node | None
    layers: list[ShotLayer] = field(default_factory=list)
    header: Fields = field(default_factory=dict)

    def read(self, shot: Node, given: tuple[Fields, ...]) -> None:
        """`given` has the keys of the defaults, the scene and the shot."""
        levels: list[Fields] = []
        layers, first = None, 1  # the weakest level that cannot have a lone layer's keys
        for level in given:
            named = [weaker["effect"].value for weaker in levels if "effect" in weaker]
            if named and "effect" in level and level["effect"].value != named[-1]:
                levels = [{k: v for k, v in weaker.items() if k != "params"} for weaker in levels]
            if "layers" in level or "effect" in level:
                layers, first = level.get("layers"), max(len(levels), 1)
            levels.append(level)
        if layers is None:
            self._layer((), shot, levels, ())
            return
        for level in levels[first:]:
            for key in level.keys() & LAYER_KEYS:
                message = f'In a shot with "layers", "{key}" belongs inside a layer.'
                self.reader.mistakes.add(message, level[key].position)
        self._stack((), layers, levels[:first], ())

    def _stack(
        self, path: KeyPath, layers: Node, above: list[Fields], groups: tuple[ShotLayerGroup, ...]
    ) -> None:
        if not layers.items():
            raise layers.mismatch("a list of layers")
        if len(groups) > MAX_NESTING:
            raise MarchlineError(f"Groups can be nested {MAX_NESTING} deep.", layers.position)
        # A material above serves every layer; the other keys describe one particular layer.
        shared = [{"material": each["material"]} for each in above if "material" in each]
        for index, node in enumerate(layers.items()):
            if len(self.layers) == MAX_LAYERS or index == MAX_LAYERS:
                message = f'A shot can have {MAX_LAYERS} layers at most. For more, use "copies:".'
                raise MarchlineError(message, node.position)
            with self.reader.mistakes:
                fields = {"effect": node}
                if not isinstance(node.value, str):
                    fields = self.reader.fields(node, (*LAYER_KEYS, "layers"), "a layer")
                read = self._group if "layers" in fields else self._layer
                read((*path, "layers", index), node, [*shared, fields], groups)

    def _group(
        self, path: KeyPath, node: Node, levels: list[Fields], groups: tuple[ShotLayerGroup, ...]
    ) -> None:
        fields = levels[-1]
        for key in fields.keys() & {"effect", "params"}:
            message = f'In a group, "{key}" belongs inside one of its "layers".'
            self.reader.mistakes.add(message, fields[key].position)
        with self._copies(fields) as copies:
            group = ShotLayerGroup(*self._placing(path, levels, copies), copies)
            self._stack(path, fields["layers"], levels, (*groups, group))

    def _layer(
        self, path: KeyPath, node: Node, levels: list[Fields], groups: tuple[ShotLayerGroup, ...]
    ) -> None:
        fields = {key: value for level in levels for key, value in level.items()}

        def section(form: Form, key: str) -> Group:
            given = (form.gather(self.reader, level.get(key)) for level in levels)
            merged = {name: value for each in given for name, value in each.items()}
            return form.read(self.reader, (*path, key), self.span, merged)

        with self._copies(fields) as copies:
            combine, placement = self._placing(path, levels, copies)
            material = section(engine_form("material"), "material")
            named = required(fields, "effect", "A layer" if path else "A shot", node)
            params = [level["params"] for level in levels if "params" in level]
            blueprint = self.drawing.find(named, params, (*path, "params"))
            is_placed = path or copies or levels[-1].keys() & set(LAYER_KEYS) - {"effect", "params"}
            if is_placed and blueprint.shader.is_2d:
                raise MarchlineError(
                    f"{blueprint.name} is a Shadertoy shader. It draws a picture and has no shape,"
                    " so it cannot be a layer, be placed or take a material.",
                    named.position,
                )
            if combine != "union" and path and "sdf" not in blueprint.shader.functions:
                message = f"{blueprint.name} is a volume, and has no surface to {combine}."
                raise MarchlineError(message, fields["combine"].position)
            at = fields.get("params", named).position
            effect = blueprint.bind(section(blueprint.form, "params"), at)
            _check_cost(effect, self.reader.copies or 1, fields.get("copies", named))
        self.header = self.header if self.layers else blueprint.header
        if blueprint.shader.is_2d:
            self.drawing.show(effect, named, self.channels)
            return
        self.layers.append(ShotLayer(effect, combine, placement, material, copies, groups))

    def _placing(
        self, path: KeyPath, levels: list[Fields], copies: int | None
    ) -> tuple[Combine, Group]:
        reader, form, combine = self.reader, engine_form("layer"), COMBINES[0]
        fields = {key: value for level in levels for key, value in level.items()}
        given = {key: fields[key] for key in fields if key in form.tree}
        placement = form.read(reader, path, self.span, given)
        if copies and "blend" in placement.varying:
            message = 'Copies share their seams, so "blend" cannot use i.'
            raise MarchlineError(message, fields["blend"].position)
        with reader.mistakes:
            combine = choice(fields.get("combine"), COMBINES)
        if combine != "union" and levels[-1].get("combine") and path[-1:] in ((), (0,)):
            message = f"The first layer has nothing before it to {combine}."
            reader.mistakes.add(message, fields["combine"].position)
        return combine, placement

    @contextmanager
    def _copies(self, fields: Fields) -> Iterator[int | None]:
        """Within this, expressions can use i and n."""
        outer, node = self.reader.copies, fields.get("copies")
        if node and outer:
            message = (
                "This is in a group that has copies, so it cannot have its own. Give the group"
                " them all, and tell them apart with i // and i %."
            )
            raise MarchlineError(message, node.position)
        copies = _read_count(node) if node else None
        self.reader.copies = copies or outer
        try:
            yield copies
        finally:
            self.reader.copies = outer


def _read_count(node: Node) -> int:
    wanted = f"a whole number of copies from 1 to {MAX_COPIES:,}"
    try:
        count = float(re.sub(r",(?=\d{3}\b)", "", node.text(wanted)))
    except (ValueError, MarchlineError):
        hint = 'Their number is fixed, but a scale of 0 hides one, as in "scale: i < 10 * t".'
        raise MarchlineError(f"{node.mismatch(wanted).message} {hint}", node.position) from None
    if not (1 <= count <= MAX_COPIES and count.is_integer()):
        raise node.mismatch(wanted)
    return int(count)


def _check_cost(effect: Binding, copies: int, node: Node) -> None:
    if copies > MAX_VOLUME_COPIES and effect.shader.has_volume:
        message = f"{effect.name} has a volume, so it can have {MAX_VOLUME_COPIES} copies at most."
        raise MarchlineError(message, node.position)
    if copies > MAX_ANIMATED_COPIES and effect.animator and effect.params.varying:
        raise MarchlineError(
            f"{effect.name} runs Python for each copy whose parameters use i, so it can have"
            f" {MAX_ANIMATED_COPIES:,} such copies at most.",
            node.position,
        )
