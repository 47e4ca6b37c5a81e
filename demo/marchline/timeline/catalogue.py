"""Finds the shaders that a timeline names, and runs their load-time steps."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from marchline.errors import MarchlineError, Position, did_you_mean, quoted, raise_all
from marchline.glsl import Shader, Text, parse_shader
from marchline.plugin import Built, Formula, Option, Shaded, Step, linking
from marchline.plugin.build import defined_at
from marchline.plugin.nearby import plugins_hint
from marchline.timeline.animator import conformed
from marchline.timeline.document import Node
from marchline.timeline.moment import NOTES, KeyPath
from marchline.timeline.options import Builder
from marchline.timeline.reader import Fields, Mistakes, Reader, listed
from marchline.timeline.settings import Form, Group
from marchline.timeline.shaders import SUFFIXES, Blueprint, read_blueprint
from marchline.timeline.timing import Span

MAX_FORMULAS = 64
USES = {
    "effects": ("an effect", "effect"),
    "filters": ("a filter", "post"),
    "transitions": ("a transition", "transition"),
    "formulas": ("a formula of the hybrid effect", "formulas"),
}


class Use(NamedTuple):
    """A formula in one shot."""

    step: Step
    params: Group
    header: Fields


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
        steps: list[Use] = []
        for name, option in options.items():
            with mistakes:
                if name in given and option.kind is Step:
                    arguments[name] = self._formulas(option, given[name], path, span, steps)
                elif name in given:
                    arguments[name] = self._builder.argument(option, given[name])
                elif option.is_required:
                    raise MarchlineError(f'{item.name} needs the parameter "{name}".', at)
                elif option.kind is Step and option.is_list and option.default:
                    names = Node([Node(each, at) for each in option.default], at)
                    arguments[name] = self._formulas(option, names, None, span, steps)
                else:
                    arguments[name] = option.default
        raise_all(mistakes)
        built = self._builder.run(item.name, item.build, arguments, given, at)
        linked = [use.step for use in steps]
        if (key := (item, built, *linked)) not in self._built:
            self._built[key] = self._assemble(plain, built, linked, at)
        found = self._built[key]
        extras = [(use.params, linking.prefix(index)) for index, use in enumerate(steps)]
        header = {key: node for use in reversed(steps) for key, node in use.header.items()}
        return replace(found, header=found.header | header, extras=(*found.extras, *extras))

    def _assemble(
        self, plain: Blueprint, built: Built, steps: list[Step], at: Position
    ) -> Blueprint:
        item, shader = plain.item, plain.shader
        assert item.build
        if built.source is not None:
            includes = (f'#include "{path.absolute().as_posix()}"' for path in built.includes)
            source = "\n".join([built.source, *includes])
            made = item.checked(parse_shader(source, shader.path.parent / f"<{item.name}>"))
            headed = made if made.defaults else shader  # with the default camera and look
            shader = replace(made, path=headed.path, defaults=headed.defaults)
        if any(option.kind is Step for option in item.options.values()):
            shader = linking.linked(shader, steps)
        try:
            fixed = conformed(built.values, {**shader.uniforms}, "its values")
        except ValueError as error:
            message = f"build() of {item.name} failed: {error}"
            raise MarchlineError(message, defined_at(item.build)) from None
        return replace(
            read_blueprint(self.reader, item, shader, fixed, at, built.animate), built=built
        )

    def _formulas(
        self, option: Option, node: Node, path: KeyPath | None, span: Span, steps: list[Use]
    ) -> list[Step] | Step:
        """Each is a name, or a mapping of one name to its parameters. They join `steps`.

        `path` is None for a default list, which is written nowhere and so has nothing to set.
        """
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
                within = (*(path or ()), option.name, *place, named.text("the name of a formula"))
                formula = self.find(Formula, named, [params], within, span)
                given = formula.form.gather(self.reader, params)
                group = formula.form.read(self.reader, within, span, given)
                if (key := (formula.shader, len(steps))) not in self._steps:
                    self._steps[key] = linking.step(formula.name, *key)
                group = formula.bind(group, named.position).params
                group = group if path else Group({}, group.constants)
                steps.append(Use(self._steps[key], group, formula.header))
        raise_all(mistakes)
        return [use.step for use in steps[first:]] if option.is_list else steps[-1].step

    def _item(self, kind: type[Shaded], name: str, node: Node) -> Shaded:
        noun = kind.__name__.lower()
        registered = getattr(self.reader.registry, f"{noun}s")
        if name in registered:
            item: Shaded = registered[name].item
            return item
        if name.lower().endswith(SUFFIXES) or "/" in name:
            path = self.reader.path(node)
            return kind(path.stem, path)
        for other, (title, key) in USES.items():
            if name in getattr(self.reader.registry, other):
                raise MarchlineError(f'{name} is {title}. It goes under "{key}:".', node.position)
        beside = [path.name for path in node.position.file.parent.glob("*.glsl")]
        meant = f"{name}.glsl" if f"{name}.glsl" in beside else name
        if os.path.isfile(self.reader.local_path(node)):  # noqa: PTH113 (Path's can raise)
            message = f"To use {name}, end its name with .glsl, or .json for a Shadertoy export."
            raise MarchlineError(message, node.position)
        hint = (
            plugins_hint(node.position.file, f"{noun}s", name)
            or did_you_mean(meant, [*registered, *beside])
            or f" Choose {listed(sorted(registered))}."
        )
        raise MarchlineError(f"There is no {noun} {quoted(name)}.{hint}", node.position)

    def _read(self, item: Shaded, named_at: Position, common: Text | None) -> Blueprint:
        shader = item.read(named_at, common)
        if item.build:  # what it declares can be judged only once it is built
            form = Form(item.name, {}, options=tuple(item.options))
            return Blueprint(item, shader, form, {}, {}, None)
        return read_blueprint(self.reader, item, shader, {}, named_at)
