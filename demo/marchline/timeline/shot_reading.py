"""Reads each shot, over its scene, the timeline's `defaults` and its effect's own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from marchline.errors import MarchlineError, Position
from marchline.files import read_text
from marchline.glsl import Text
from marchline.plugin import Filter, Transition
from marchline.timeline.camera import read_rig
from marchline.timeline.catalogue import Catalogue
from marchline.timeline.cuts import ENTRY_KEYS, Cut
from marchline.timeline.document import Node
from marchline.timeline.easing import Ease, read_ease
from marchline.timeline.layer_reading import LAYER_KEYS, LayerReader
from marchline.timeline.look import read_look
from marchline.timeline.overlays import read_captions
from marchline.timeline.passes.controls import read_controls
from marchline.timeline.passes.export import Export
from marchline.timeline.passes.model import Passes
from marchline.timeline.passes.reading import PassReader
from marchline.timeline.reader import Fields, Reader, required
from marchline.timeline.scenes import SceneSpan, entry_node
from marchline.timeline.settings import Form, Group, engine_form
from marchline.timeline.shaders import Binding
from marchline.timeline.shot import Entrance, Shot
from marchline.timeline.timing import INSTANT, Span

MAX_ITEMS = 64  # lights or filters in a shot
TRANSITION_KEYS = ("type", "duration", "ease")
SCENE_KEYS = (
    *(*LAYER_KEYS, "layers", "camera", "look", "post", "transition", "overlays"),
    *("common", "channels", "buffers", "backdrop", "mouse", "keyboard"),
)
SHOT_KEYS = ("name", "duration", *ENTRY_KEYS, *SCENE_KEYS)
HOMES = {"lights": "look"} | {
    key: section for section in ("material", "look", "camera") for key in engine_form(section).tree
}
# With any of these of its own, a cut does not share its scene's buffers.
WIRING_KEYS = {"effect", "layers", "common", "channels", "buffers", "backdrop"}
USUAL_TRANSITION = 1.0  # seconds


def read_shots(
    reader: Reader, cuts: Mapping[str, Cut], defaults: Fields, has_music: bool
) -> list[Shot]:
    """The shots that can be read. A scene is read once, and again for each entry that alters it."""
    shots: list[Shot] = []
    catalogue, tempo = Catalogue(reader), reader.score.tempo
    exports: dict[Path, Export] = {}
    known: dict[tuple[str | None, int | None], Shot | None] = {}
    for index, (name, cut) in enumerate(cuts.items()):
        origin, own, span = cut.origin, cut.own, Span(*cut.origin.entry_span, tempo)
        alters = origin.scene is None or (own.keys() & SCENE_KEYS) - {"transition"}
        key = origin.scene, origin.entry if alters else None
        if origin.scene is not None and key not in known:
            span = SceneSpan(*origin.clock, tempo, span)
            own = {name: entry_node(node) for name, node in own.items()}
        each = ShotReader(reader, catalogue, cut.node, own, cut.scene, defaults, span, has_music)
        if key not in known:
            known[key] = each.read(name, cut, exports)
        entrance = None
        with reader.mistakes:
            entrance = each.entrance(index, cut)
        if shot := known[key]:
            entrance = entrance if shots else None
            shots.append(
                replace(
                    shot,
                    index=len(shots),
                    name=name,
                    position=cut.node.position,
                    start=cut.start,
                    end=cut.end,
                    origin=origin,
                    entrance=entrance,
                )
            )
    return shots


@dataclass
class ShotReader:
    reader: Reader
    catalogue: Catalogue
    node: Node
    own: Fields
    scene: Fields
    defaults: Fields
    span: Span
    has_music: bool

    def read(self, name: str, cut: Cut, exports: dict[Path, Export]) -> Shot | None:
        """The shot without its transition, or None if it has no effect that can be read."""
        reader, span = self.reader, self.span
        common = None
        with reader.mistakes:
            if node := self._get("common"):
                file = reader.path(node)
                common = Text(read_text(file, node.position), file)
        is_shared = cut.origin.scene is not None and WIRING_KEYS.isdisjoint(self.own)
        owner = f"scene {cut.origin.scene}" if is_shared else f"shot {cut.origin.entry}"
        if cut.origin.scene is not None and not is_shared:
            owner += f" of {cut.origin.scene}"
        drawing = PassReader(reader, self.catalogue, span, owner, common, self.has_music, exports)
        reader.sampled = drawing.sampled
        with reader.mistakes:
            drawing.declare(self._levels("buffers"))
        layer_reader = LayerReader(reader, span, drawing, self._get("channels"))
        with reader.mistakes:
            layer_reader.read(self.node, (self.defaults, self.scene, self.own))
        layers, header = layer_reader.layers, layer_reader.header
        position = self.node.position
        rig = read_rig(reader, header.get("camera"), self._levels("camera"), span, position)
        look, lights = self._look(header.get("look"))
        filters = self._filters()
        captions = read_captions(reader, self._get("overlays"), span, None)
        controls = read_controls(reader, self._levels("mouse"), self._levels("keyboard"), span)
        passes = drawing.finish(self._get("backdrop"), controls)
        reader.sampled = None
        if not layers and not passes.image:
            return None
        drawing.warn_of_unread(self.own.get("buffers") or self.scene.get("buffers"))
        self._check_keys(passes, filters)
        return Shot(
            *(0, name, position, cut.start, cut.end, cut.origin, tuple(layers), rig, look, lights),
            *(filters, None, captions, passes),
        )

    def _get(self, key: str) -> Node | None:
        return self.own.get(key) or self.scene.get(key) or self.defaults.get(key)

    def _levels(self, key: str) -> list[Node]:
        """What the defaults, the scene and the shot give for a key, weakest first."""
        return [level[key] for level in (self.defaults, self.scene, self.own) if key in level]

    def _items(self, node: Node | None, noun: str) -> list[Node]:
        items = node.items() if node else []
        if node and len(items) > MAX_ITEMS:
            self.reader.mistakes.add(f"A shot can have {MAX_ITEMS} {noun} at most.", node.position)
        return items[:MAX_ITEMS]

    def _merged(self, form: Form, nodes: list[Node], *others: str) -> Fields:
        gathered = (form.gather(self.reader, node, others) for node in nodes)
        return {name: value for fields in gathered for name, value in fields.items()}

    def _check_keys(self, passes: Passes, filters: tuple[Binding, ...]) -> None:
        written = self.own if "effect" in self.own else self.scene | self.own
        unfit = ["backdrop"] if passes.image else ["channels"]
        unfit += [] if passes.image or passes.buffers else ["common", "mouse", "keyboard"]
        for key in written.keys() & unfit:
            wanted = "shapes" if passes.image else "a Shadertoy shader, which has mainImage()"
            self.reader.mistakes.add(f'"{key}" is only for {wanted}.', written[key].position)
        if passes.image and not any("sunOnScreen" in each.shader.code.text for each in filters):
            for key in written.keys() & {"camera", "look"}:
                message = f'"{key}" does nothing here: a Shadertoy shader draws its own picture.'
                self.reader.warn(message, written[key].position)

    def _look(self, header: Node | None) -> tuple[Group, tuple[Group, ...]]:
        reader, span, form, light = (
            self.reader,
            self.span,
            engine_form("look"),
            engine_form("light"),
        )
        weaker = form.gather(reader, header, ["lights"])
        given = self._merged(form, self._levels("look"), "lights")
        lights = tuple(
            light.read(reader, ("look", "lights", index), span, light.gather(reader, node))
            for index, node in enumerate(self._items((weaker | given).get("lights"), "lights"))
        )
        return read_look(reader, span, given, weaker), lights

    def _filters(self) -> tuple[Binding, ...]:
        """Each item is a name, or a mapping of names to their parameters."""
        filters, post = [], self._get("post")
        for index, item in enumerate(self._items(post, "filters")):
            entries: list[tuple[Node, Node | None]] = [(item, None)]
            if isinstance(item.value, dict) and item.keys:
                entries = [(Node(key, at), item.value[key]) for key, at in item.keys.items()]
            if (len(entries) > 1 and item is not post) or item.get("type") or item.get("name"):
                message = (
                    'Write a filter as "- bloom", or with parameters as "- bloom: {strength: 1}".'
                )
                self.reader.mistakes.add(message, item.position)
                continue
            for name, params in entries:
                with self.reader.mistakes:
                    place = () if item is post else (index,)
                    path = ("post", *place, name.text("the name of a filter"))
                    blueprint = self.catalogue.find(Filter, name, [params], path, self.span)
                    given = blueprint.form.gather(self.reader, params)
                    group = blueprint.form.read(self.reader, path, self.span, given)
                    filters.append(blueprint.bind(group, name.position))
        return tuple(filters)

    def entrance(self, index: int, cut: Cut) -> Entrance | None:
        reader, span = self.reader, Span(cut.start, cut.end, self.span.tempo)
        merged: Fields = {}
        keys: dict[str, Position] = {}
        for node in self._levels("transition"):
            fields = node.value if isinstance(node.value, dict) else {"type": node}
            if "type" in fields and "type" in merged and _differ(fields, merged, "type"):
                merged = {key: merged[key] for key in merged if key in TRANSITION_KEYS}
            merged, keys = merged | fields, keys | (node.keys or {})
        if not merged:
            return None
        node = Node(merged, node.position, keys)
        named = required(merged, "type", "A transition", node)
        if named.value in (None, "cut", "none"):
            return None
        blueprint = self.catalogue.find(Transition, named, [node], ("transition",), span)
        given = blueprint.form.gather(reader, node, TRANSITION_KEYS)
        params = {key: value for key, value in given.items() if key not in TRANSITION_KEYS}
        group = blueprint.form.read(reader, ("transition",), span, params)
        binding = blueprint.bind(group, named.position)
        shape: Ease = "linear"
        with reader.mistakes:
            shape = read_ease(given["ease"]) if "ease" in given else shape
        end = span.start + USUAL_TRANSITION
        if length := given.get("duration"):
            end = span.time(length)
            if end < span.start + INSTANT:
                message = 'A transition needs a duration above zero. For none, write "cut".'
                raise MarchlineError(message, length.position)
            is_own = (own := self.own.get("transition")) and own.get("duration")
            if is_own and "cuts" not in self.own and end > cut.end + INSTANT:
                raise MarchlineError(
                    f"This transition lasts {end - span.start:g} s, longer than its shot's"
                    f" {cut.end - cut.start:g} s.",
                    length.position,
                )
        if index == 0 and "transition" in self.own and "cuts" not in self.own:
            message = 'No shot comes before this transition. To fade in, write "fade:" at the top.'
            reader.warn(message, node.position)
        return Entrance(binding, min(end, cut.end), shape) if index else None


def _differ(a: Fields, b: Fields, key: str) -> bool:
    return a[key].value != b[key].value
