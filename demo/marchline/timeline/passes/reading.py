"""Reads a shot's `buffers`, `channels`, `common` and `backdrop`, and the exports that it names.

A buffer is read when something first names it, so one that nothing reads is never drawn.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from marchline.errors import MarchlineError, Position, did_you_mean, quoted
from marchline.glsl import Text, parse_shader
from marchline.plugin import Effect
from marchline.timeline.catalogue import Catalogue
from marchline.timeline.document import Node
from marchline.timeline.frame import BufferRead, Canvas
from marchline.timeline.moment import KeyPath
from marchline.timeline.passes.channels import exported_channel, read_buffer, read_channel
from marchline.timeline.passes.controls import Controls
from marchline.timeline.passes.export import CHANNELS, Export, Tab, read_export
from marchline.timeline.passes.model import MUSIC, BoundPass, Channel, Passes
from marchline.timeline.reader import Fields, Reader, required
from marchline.timeline.settings import Group
from marchline.timeline.shaders import SUFFIXES, Binding, Blueprint, read_blueprint
from marchline.timeline.timing import Span
from marchline.timeline.values import read_number, read_switch

BUFFER_KEYS = ("effect", "params", "channels", "size")
MAX_BUFFERS = 32
MAX_SIDE = 8192
CUBE_SIZE = (1024, 1024)  # of each face, as on the site
TEXTURE_SIZE = (512, 512)  # of a shader that is named as a texture


@dataclass
class Declared:
    """A pass, as the timeline or an export gives it, or both."""

    path: KeyPath
    node: Node
    fields: Fields
    order: tuple[int, ...]
    size: tuple[int, int] | None = None
    export: Export | None = None
    tab: Tab | None = None
    siblings: str = ""  # what the names of its export's buffers start with
    is_light: bool = False
    # Once it has been named:
    canvas: Canvas | None = None
    effect: Binding | None = None


@dataclass
class PassReader:
    reader: Reader
    catalogue: Catalogue
    span: Span
    owner: str
    common: Text | None
    has_music: bool
    exports: dict[Path, Export]  # those read so far in this load
    _declared: dict[str, Declared] = field(default_factory=dict)
    _named: list[Declared] = field(default_factory=list)
    _image: Declared | None = None
    _credits: dict[str, None] = field(default_factory=dict)

    def declare(self, levels: Sequence[Node]) -> None:
        """The `buffers` of the defaults, the scene and the shot. Stronger keys replace weaker."""
        for level in levels:
            if level.value is not None and not isinstance(level.value, dict):
                raise level.mismatch("a mapping of names to buffers, as in {a: a.glsl}")
            for name, node in (level.value or {}).items():
                fields = {"effect": node}
                if not isinstance(node.value, str):
                    fields = self.reader.fields(node, BUFFER_KEYS, "a buffer")
                known = self._declared.get(name) or self._add(name, ("buffers", name), node)
                known.node = node
                known.fields = fields if "effect" in fields else _merged(known.fields, fields)

    def _add(self, name: str, path: KeyPath, node: Node) -> Declared:
        if len(self._declared) >= MAX_BUFFERS:
            raise MarchlineError(f"A shot can have {MAX_BUFFERS} buffers at most.", node.position)
        return self._declared.setdefault(name, Declared(path, node, {}, (len(self._declared),)))

    def find(
        self, named: Node, params: Sequence[Node | None], path: KeyPath, common: Text | None = None
    ) -> Blueprint:
        """Any effect. That of an export is its Image."""
        if export := self._export(named):
            return self._exported_blueprint(export, export.image, named.position)
        return self.catalogue.find(Effect, named, params, path, self.span, self.common or common)

    def _export(self, named: Node | None) -> Export | None:
        if not (named and isinstance(named.value, str) and named.value.lower().endswith(".json")):
            return None
        if (path := self.reader.path(named)) not in self.exports:
            self.exports[path] = read_export(path, named.position)
        return self.exports[path]

    def _exported_blueprint(self, export: Export, tab: Tab, at: Position) -> Blueprint:
        shader = parse_shader(*tab.code, export.common)
        if not shader.is_2d:
            raise MarchlineError("This pass has no mainImage().", Position(shader.path, 1))
        name = export.path.stem if tab is export.image else tab.code.path.name
        shader = replace(shader, defaults="")  # its comments were not written for us
        return read_blueprint(self.reader, Effect(name, export.path), shader, {}, at)

    def show(self, effect: Binding, named: Node, channels: Node | None) -> None:
        """Make a 2D shader the shot's picture."""
        if "mainImage" not in effect.shader.functions:
            cause = f'{effect.name} draws a cube map. Name it under "buffers:".'
            raise MarchlineError(cause, named.position)
        fields = {"channels": channels} if channels else {}
        self._image = Declared((), named, fields, (-1,), effect=effect)
        self._unpack(self._image, self._export(named), "")

    def _unpack(self, owner: Declared, export: Export | None, siblings: str) -> None:
        """Declare an export's buffers. They are drawn just before its Image."""
        if not export:
            return
        owner.export, owner.tab, owner.siblings = export, export.image, siblings
        self._credits[export.credit] = None
        if export.has_sound:
            self.reader.warn(
                f"The Sound pass of {export.path.name} is not played. Save it as a WAV file from"
                ' the site, and name that as the timeline\'s "music".',
                owner.node.position,
            )
        for index, (letter, tab) in enumerate(export.buffers.items()):
            name = siblings + letter
            each = self._declared.get(name) or self._add(name, ("buffers", name), owner.node)
            each.export, each.tab, each.siblings = export, tab, siblings
            each.order, each.size = (owner.order[0] - 1, 1 + index), owner.size

    def sampled(self, node: Node, path: KeyPath, is_texture: bool = True) -> BufferRead | None:
        """A parameter's or the backdrop's value, if that is a buffer or a 2D shader."""
        named = node.get("buffer") or node.get("effect") or node
        word = named.value if isinstance(named.value, str) else ""
        if node.get("buffer") or (named is node and word in self._declared):
            self.reader.fields(
                node if named is not node else None,
                ("buffer", "wrap", "filter"),
                "a buffer's sampler",
            )
            return self._flat(read_buffer(node, self._find(named)), named)
        if named is node and not word.lower().endswith((*SUFFIXES, ".json")):
            return None
        keys = (*BUFFER_KEYS, "wrap", "filter", "color")
        fields = self.reader.fields(node, keys, "a shader") if named is not node else {}
        name = " ".join(map(str, path))
        if name not in self._declared:
            each = self._add(name, path, node)
            each.fields, each.size = (
                fields | {"effect": named},
                TEXTURE_SIZE if is_texture else None,
            )
            each.is_light = is_texture and ("color" not in fields or read_switch(fields["color"]))
        read = read_buffer(node, self._canvas(name))
        return self._flat(read if "wrap" in fields else replace(read, wrap="repeat"), named)

    def _flat(self, read: BufferRead, named: Node) -> BufferRead:
        if read.canvas.is_cube:
            raise MarchlineError("Only a channel can read a cube map.", named.position)
        return read

    def _find(self, node: Node) -> Canvas:
        if (name := node.text("a buffer's name")) not in self._declared:
            hint = did_you_mean(name, self._declared) or ' Declare it under "buffers:".'
            if "." in name:
                hint = " To show an image, give it to a 2D shader as a channel."
            raise MarchlineError(f"There is no buffer {quoted(name)}.{hint}", node.position)
        return self._canvas(name)

    def _canvas(self, name: str) -> Canvas:
        each = self._declared[name]
        if not each.canvas:
            blueprint = self._blueprint(each)
            functions = blueprint.shader.functions  # Common may define either for every pass
            is_cube = name.endswith("cube_a") if each.tab else "mainImage" not in functions
            if size := each.fields.get("size"):
                each.size = _read_size(size, is_cube)
            elif is_cube:
                each.size = CUBE_SIZE
            each.canvas = Canvas(f"{self.owner}: {name}", each.size, is_cube)
            self._named.append(each)
            self._unpack(each, self._export(each.fields.get("effect")), f"{name}.")
            each.effect = self._bind(each, blueprint)
        return each.canvas

    def _blueprint(self, each: Declared) -> Blueprint:
        if each.export and each.tab and "effect" not in each.fields:
            return self._exported_blueprint(each.export, each.tab, each.node.position)
        named = required(each.fields, "effect", "A buffer", each.node)
        params, path = [each.fields.get("params")], (*each.path, "params")
        blueprint = self.find(named, params, path, each.export.common if each.export else None)
        if not blueprint.shader.is_2d:
            cause = f"{blueprint.name} is a shape. This needs a 2D shader, which has mainImage()."
            raise MarchlineError(cause, named.position)
        return blueprint

    def _bind(self, each: Declared, blueprint: Blueprint) -> Binding:
        """A parameter of the Common file takes the shot's value, unless the buffer gives one."""
        form, node = blueprint.form, each.fields.get("params")
        given = form.gather(self.reader, node)
        shared = Group({}, {})
        if self._image and self._image.effect:
            theirs = self._image.effect.params
            same = {
                name: setting
                for name, setting in theirs.settings.items()
                if name not in given
                and setting.declaration == form.declarations.get(name)
                and setting.declaration.position.file != blueprint.shader.path
            }
            constants = {name: value for name, value in theirs.constants.items() if name in same}
            shared = Group(same, constants, theirs.animated.intersection(same))
        group = form.read(self.reader, (*each.path, "params"), self.span, given)
        return blueprint.bind(group.joined(shared), (node or each.node).position)

    def finish(self, backdrop: Node | None, controls: Controls) -> Passes:
        behind = None
        with self.reader.mistakes:
            if backdrop and backdrop.value is not None and not self._image:
                behind = self.sampled(backdrop, ("backdrop",), is_texture=False)
                behind = behind or BufferRead(self._find(backdrop))
        image = self._bound(self._image) if self._image else None
        # Reading one buffer's channels may name more.
        bound = [(each.order, self._bound(each)) for each in self._named]
        buffers = tuple(each for _, each in sorted(bound, key=lambda pair: pair[0]) if each)
        return Passes(self.owner, buffers, image, behind, controls, tuple(self._credits))

    def warn_of_unread(self, own: Node | None) -> None:
        if self.reader.mistakes:  # one of which may be all that keeps a buffer from being read
            return
        for name, position in ((own and own.keys) or {}).items():
            if name in self._declared and not self._declared[name].canvas:
                self.reader.warn(
                    f"Nothing reads the buffer {quoted(name)}, so it is not drawn.", position
                )

    def _bound(self, each: Declared) -> BoundPass | None:
        if not each.effect:
            return None
        node, code = each.fields.get("channels"), each.effect.shader.code.text
        items = node.items() if node else []
        if node and len(items) > CHANNELS:
            self.reader.mistakes.append(node.mismatch(f"a list of up to {CHANNELS} channels"))
        channels: list[Channel] = [None] * CHANNELS
        for index in range(CHANNELS):
            is_read = bool(re.search(rf"\biCh(?:annel)?{index}\b", code))
            with self.reader.mistakes:
                if index < len(items) and items[index].value is not None:
                    channels[index] = self._given(items[index])
                elif each.tab:
                    channels[index] = self._exported(each, index, is_read)
                elif is_read:
                    self.reader.warn(
                        f"{each.effect.shader.path.name} reads iChannel{index}, which is black"
                        ' until "channels" gives it an image, a buffer or music.',
                        each.node.position,
                    )
        return BoundPass(each.effect, each.path, tuple(channels), each.canvas, each.is_light)

    def _given(self, node: Node) -> Channel:
        channel = read_channel(self.reader, node, self._declared, self._find)
        self._check_music(channel, node.position)
        return channel

    def _check_music(self, channel: Channel, at: Position) -> None:
        if channel in MUSIC and not self.has_music:
            self.reader.warn('This channel is silent: the timeline has no "music".', at)

    def _exported(self, each: Declared, index: int, is_read: bool) -> Channel:
        """Exports keep inputs that their code has stopped using, and buffers that are gone."""
        assert each.export and each.tab and each.effect
        given, at = each.tab.inputs.get(index), each.node.position
        if not given or not (is_read or "iChannelResolution" in each.effect.shader.code.text):
            return None
        if given.kind == "buffer":
            if given.name not in each.export.buffers:
                return None
            return BufferRead(self._canvas(each.siblings + given.name), given.wrap, given.filter)
        mine = {"cubemap": "{cube: sky.png}", "volume": "{noise: rgba_volume}"}
        instead = f"channels: [{'~, ' * index}{mine.get(given.kind, 'mine.png')}]"
        if each.tab is not each.export.image:
            instead = f"buffers: {{{each.path[-1]}: {{{instead}}}}}"
        try:
            channel = exported_channel(each.export, given, f'"{instead}"', at)
        except MarchlineError as error:
            if not is_read:
                return None
            subject = f"iChannel{index} of {each.tab.code.path.name} " * error.message[0].islower()
            raise MarchlineError(subject + error.message, error.position) from None
        self._check_music(channel, at)
        return channel


def _merged(weaker: Fields, stronger: Fields) -> Fields:
    """Parameters are merged one by one, as a shot's are."""
    merged, old, new = weaker | stronger, weaker.get("params"), stronger.get("params")
    if old and new and isinstance(old.value, dict) and isinstance(new.value, dict):
        keys = (old.keys or {}) | (new.keys or {})
        merged["params"] = Node(old.value | new.value, new.position, keys)
    return merged


def _read_size(node: Node, is_cube: bool) -> tuple[int, int]:
    sides = [
        read_number(side, 1, MAX_SIDE // 4 if is_cube else MAX_SIDE) for side in node.items()[:3]
    ]
    if (
        len(sides) not in (1, 2)
        or any(side % 1 for side in sides)
        or (is_cube and len(set(sides)) > 1)
    ):
        raise node.mismatch(
            "one side, in pixels" if is_cube else "a side, or [width, height], in pixels"
        )
    return int(sides[0]), int(sides[-1])
