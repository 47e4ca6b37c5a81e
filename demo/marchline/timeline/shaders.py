"""Effects, filters and transitions: found by name or path, then given values at each moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from marchline.errors import MarchlineError, Position, did_you_mean, raise_all
from marchline.glsl import Shader, Text, Uniform, Values, parse_shader
from marchline.plugin import Built, Effect, Formula, Option, Shaded, Step, linking
from marchline.plugin.build import defined_at
from marchline.timeline.animator import SECTIONS, Animator, conformed
from marchline.timeline.document import Node, parse, quoted
from marchline.timeline.frame import Instance
from marchline.timeline.moment import BANDS, CLOCK_NAMES, NOTES, PLAYBACK, KeyPath, Moment, Playback
from marchline.timeline.options import Builder
from marchline.timeline.reader import Fields, Mistakes, Reader, listed
from marchline.timeline.settings import Form, Group
from marchline.timeline.timing import Span

MAX_FORMULAS = 64
NOTES_TAG = "[notes]"
SUFFIXES = (".glsl", ".frag", ".fs", ".fsh")
USES = {
    "effects": ("an effect", "effect"),
    "filters": ("a filter", "post"),
    "transitions": ("a transition", "transition"),
    "formulas": ("a formula of the hybrid effect", "formulas"),
}


@dataclass(frozen=True, slots=True)
class Binding:
    """A shader in one shot, with the source of each of its uniforms."""

    name: str
    shader: Shader
    params: Group
    clocked: dict[str, str]  # its uniforms that come from the clock and the music, and from what
    animator: Animator | None
    built: Built | None = None  # held, so that a reload of the timeline finds it still alive

    def at(self, moment: Moment) -> tuple[Instance, Values]:
        """The instance, and any camera and look that its plugin suggests."""
        values, animated = self.params.at(moment), self.params.animated
        suggested = {}
        if self.animator:
            result = self.animator(moment[PLAYBACK], values.copy())
            suggested = {name: result.pop(name) for name in SECTIONS if name in result}
            values, animated = values | result, animated.union(result)
        for name, source in self.clocked.items():
            values.setdefault(name, moment[source])
        return Instance(self.shader, values, animated.union(self.clocked)), suggested


@dataclass(frozen=True)
class Blueprint:
    """What every use of a shader shares."""

    item: Shaded
    shader: Shader
    form: Form
    header: Fields  # its default camera and look
    clocked: dict[str, str]
    animator: Animator | None
    built: Built | None = None
    extras: tuple[tuple[Group, str], ...] = ()  # what building adds to the parameters, by prefix

    @property
    def name(self) -> str:
        return self.item.name

    def bind(self, params: Group, position: Position) -> Binding:
        animator = self.animator and replace(self.animator, used_at=position)
        for group, prefix in self.extras:
            params = params.joined(group, prefix)
        return Binding(self.name, self.shader, params, self.clocked, animator, self.built)


class Catalogue:
    """Reads each shader once in a load, and builds it once for equal options."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self._builder = reader, Builder(reader)
        self.known: dict[tuple[type[Shaded], str, Text | None], Blueprint | MarchlineError] = {}
        self._built: dict[tuple[object, ...], Blueprint] = {}
        self._steps: dict[tuple[Shader, int], Step] = {}

    def find(
        self,
        kind: type[Shaded],
        node: Node,
        params: Sequence[Node | None],
        path: KeyPath,
        span: Span,
        common: Text | None = None,
    ) -> Blueprint:
        """What a node names. `params` are the mappings at `path`, weakest first."""
        key = kind, node.text(f"the name of the {kind.__name__.lower()}, or a .glsl file"), common
        if key not in self.known:
            item = self._item(kind, key[1], node)
            try:
                self.known[key] = self._read(item, node.position, common)
            except MarchlineError as error:
                self.known[key] = error
                if error.position:  # perhaps an include, which mending will change
                    self.reader.files[error.position.file.resolve()] = None
        if isinstance(found := self.known[key], MarchlineError):
            raise found
        if found.item.build:
            found = self._build(found, params, path, span, node.position)
        if NOTES in found.clocked.values():
            found = self._with_parts(found, params, node.position)
        return found

    def _with_parts(
        self, plain: Blueprint, params: Sequence[Node | None], at: Position
    ) -> Blueprint:
        """Gives each array of notes the part that its parameter names, or else its namesake."""
        clocked, parts = plain.clocked.copy(), self.reader.score.parts
        for name in (name for name, source in plain.clocked.items() if source == NOTES):
            own = plain.shader.uniforms[name].name
            given = [node for each in params if each and (node := each.get(own))]
            if given:
                with self.reader.mistakes:
                    parts.find(part := given[-1].text("a part's name"), given[-1].position)
                    clocked[name] += part
            elif own in parts:
                parts.find(own, at)
                clocked[name] += own
            else:
                message = f'{plain.name} has no notes until "{own}: PART" is among its parameters.'
                self.reader.warn(message, at)
        return replace(plain, clocked=clocked)

    def _build(
        self,
        plain: Blueprint,
        params: Sequence[Node | None],
        path: KeyPath,
        span: Span,
        at: Position,
    ) -> Blueprint:
        item, mistakes = plain.item, Mistakes()
        assert item.build
        options = item.options
        given = {
            name: node
            for each in filter(None, params)
            for name in options
            if (node := each.get(name))
        }
        arguments: dict[str, Any] = {}
        steps: list[tuple[Step, Group]] = []
        for name, option in options.items():
            with mistakes:
                if name in given and option.kind is Step:
                    arguments[name] = self._formulas(option, given[name], path, span, steps)
                elif name in given:
                    arguments[name] = self._builder.argument(option, given[name])
                elif option.is_required:
                    raise MarchlineError(f'{item.name} needs the parameter "{name}".', at)
                else:
                    arguments[name] = option.default
        raise_all(mistakes)
        built = self._builder.run(item.name, item.build, arguments, given, at)
        if (key := (item, built, *(step for step, _ in steps))) not in self._built:
            self._built[key] = self._assemble(plain, built, [step for step, _ in steps], at)
        found = self._built[key]
        extras = [(group, linking.prefix(index)) for index, (_, group) in enumerate(steps)]
        return replace(found, extras=(*found.extras, *extras))

    def _assemble(
        self, plain: Blueprint, built: Built, steps: list[Step], at: Position
    ) -> Blueprint:
        item, shader = plain.item, plain.shader
        assert item.build
        if built.source is not None:
            made = item.checked(parse_shader(built.source, shader.path.parent / f"<{item.name}>"))
            self.reader.files.update({path: None for path in made.files if path.exists()})
            headed = made if made.defaults else shader  # with the default camera and look
            shader = replace(made, path=headed.path, defaults=headed.defaults)
        if any(option.kind is Step for option in item.options.values()):
            shader = linking.linked(shader, steps)
        try:
            fixed = conformed(built.values, {**shader.uniforms}, "its values")
        except ValueError as error:
            message = f"build() of {item.name} failed: {error}"
            raise MarchlineError(message, defined_at(item.build)) from None
        return replace(self._blueprint(item, shader, fixed, at), built=built)

    def _formulas(
        self, option: Option, node: Node, path: KeyPath, span: Span, steps: list[tuple[Step, Group]]
    ) -> list[Step] | Step:
        """Each is a name, or a mapping of one name to its parameters. They join `steps`."""
        first, mistakes = len(steps), Mistakes()
        if len(node.items()) > MAX_FORMULAS:
            raise node.mismatch(f"{MAX_FORMULAS} formulas at most")
        for index, entry in enumerate(node.items() if option.is_list else [node]):
            with mistakes:
                named, params = entry, None
                if isinstance(entry.value, dict) and entry.keys:
                    if len(entry.keys) > 1:
                        raise MarchlineError(
                            'Write a formula as "- box_fold", or with parameters as'
                            ' "- box_fold: {size: 1}".',
                            entry.position,
                        )
                    ((name, at),) = entry.keys.items()
                    named, params = Node(name, at), entry.value[name]
                place = (index,) if option.is_list else ()
                within = (*path, option.name, *place, named.text("the name of a formula"))
                formula = self.find(Formula, named, [params], within, span)
                given = formula.form.gather(self.reader, params)
                group = formula.form.read(self.reader, within, span, given)
                if (key := (formula.shader, len(steps))) not in self._steps:
                    self._steps[key] = linking.step(formula.name, *key)
                steps.append((self._steps[key], formula.bind(group, named.position).params))
        raise_all(mistakes)
        return [step for step, _ in steps[first:]] if option.is_list else steps[-1][0]

    def _item(self, kind: type[Shaded], name: str, node: Node) -> Shaded:
        noun = kind.__name__.lower()
        registered = getattr(self.reader.registry, f"{noun}s")
        if name in registered:
            item: Shaded = registered[name].item
            if isinstance(item.source, Path):
                self.reader.files[item.source.resolve()] = None
            return item
        if name.lower().endswith(SUFFIXES) or "/" in name:
            path = self.reader.path(node)
            return kind(path.stem, path)
        for other, (title, key) in USES.items():
            if name in getattr(self.reader.registry, other):
                raise MarchlineError(f'{name} is {title}. It goes under "{key}:".', node.position)
        beside = [path.name for path in node.position.file.parent.glob("*.glsl")]
        meant = f"{name}.glsl" if f"{name}.glsl" in beside else name
        hint = (
            did_you_mean(meant, [*registered, *beside]) or f" Choose {listed(sorted(registered))}."
        )
        raise MarchlineError(f"There is no {noun} {quoted(name)}.{hint}", node.position)

    def _read(self, item: Shaded, named_at: Position, common: Text | None) -> Blueprint:
        shader = item.read(named_at, common)
        self.reader.files.update({path: None for path in shader.files if path.exists()})
        if item.build:  # what it declares can be judged only once it is built
            form = Form(item.name, {}, options=tuple(item.options))
            return Blueprint(item, shader, form, {}, {}, None)
        return self._blueprint(item, shader, {}, named_at)

    def _blueprint(
        self, item: Shaded, shader: Shader, fixed: Values, named_at: Position
    ) -> Blueprint:
        reader = self.reader
        header: Fields = {}
        if shader.defaults and isinstance(item, Effect):
            with reader.mistakes:
                root = parse(shader.defaults, shader.path, reader.mistakes)
                header = reader.fields(root, SECTIONS, "an effect's header")
        # A formula's uniforms are known by prefixed names, and are read where the formula is named.
        free = {n: u for n, u in shader.uniforms.items() if n not in fixed}
        clocked = {n: source for n, u in free.items() if (source := _source(u)) is not None}
        own = {name: uniform for name, uniform in free.items() if name == uniform.name}
        parameters = {name: own[name] for name in shader.parameters if name in own}
        unset = own.keys() - parameters.keys() - clocked.keys()
        owed = frozenset(() if is_shadertoy(shader) else unset)
        notes = [name for name in own if follows_notes(own[name])]
        for name in notes:
            if (own[name].type, own[name].is_array) != ("vec4", True):
                message = f'Declare notes as an array: "uniform vec4 {name}[16];".'
                reader.mistakes.add(message, own[name].position)
        form = Form(item.name, parameters, options=(*item.options, *notes))
        animator = None
        if isinstance(item, Effect) and item.animate:
            animator = Animator(item.name, item.animate, shader, owed, named_at)
            with reader.mistakes:
                animator(Playback(score=reader.score), {**form.defaults(()).constants, **fixed})
        else:
            for name in owed:
                reader.mistakes.add(
                    f'Nothing gives the uniform "{name}" a value. Initialise it to make it a'
                    ' parameter, or #include "clock" for t, time and beat.',
                    own[name].position,
                )
        extras = ((Group({}, dict(fixed)), ""),) if fixed else ()
        return Blueprint(item, shader, form, header, clocked, animator, extras=extras)


def is_shadertoy(shader: Shader) -> bool:
    return "mainImage" in shader.functions


def follows_notes(uniform: Uniform) -> bool:
    return uniform.default is None and NOTES_TAG in uniform.help.lower()


def _source(uniform: Uniform) -> str | None:
    """The name in a Moment that fills a uniform, if any does."""
    if follows_notes(uniform):
        return NOTES
    names = (
        {"bands": BANDS} if uniform.is_array else dict(zip(CLOCK_NAMES, CLOCK_NAMES, strict=True))
    )
    return names.get(uniform.name) if uniform.type == "float" and uniform.default is None else None
