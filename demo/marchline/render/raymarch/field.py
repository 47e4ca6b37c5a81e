"""A scene's layers as the GLSL of one distance field."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from marchline.glsl import Source, settings
from marchline.glsl.rewrite import make_variables
from marchline.render.engine_text import define, engine
from marchline.render.shaders import Baked, instantiate

MORPH = 999  # the namespace of a morph's GLSL; a layer's effect has the layer's name
COMBINES = {"union": 1, "subtract": 2, "intersect": 3}


class LayerCode(NamedTuple):
    """What the GLSL of a layer or a group depends on."""

    name: int
    combine: str
    placed: bool = False
    smooth: bool = False
    loads: tuple[tuple[str, str], ...] = ()  # its variables that differ by copy, and their values
    inner: tuple["LayerCode", ...] = ()  # a group's layers
    has_copies: bool = False  # of its one inner layer
    is_ordered: bool = False  # whether each of those meets the layers below in turn
    skips: bool = False  # whether they are so many that rays look ahead, to pass those they miss
    effect: Baked | None = None
    number: int = 0  # its index among the scene's layers
    overrides: bool = False  # its material
    may_be_glass: bool = False

    def walk(self) -> Iterator["LayerCode"]:
        yield self
        for layer in self.inner:
            yield from layer.walk()

    @property
    def has_volume(self) -> bool:
        return any(layer.effect and layer.effect.shader.has_volume for layer in self.walk())

    @property
    def has_sdf(self) -> bool:
        return any(each.effect and "sdf" in each.effect.shader.functions for each in self.walk())

    @property
    def is_all_glass(self) -> bool:
        solids = (layer for layer in self.inner if layer.has_sdf and layer.combine == "union")
        return self.may_be_glass if self.effect else all(layer.is_all_glass for layer in solids)


class Field(NamedTuple):
    """What the field's GLSL depends on: one stack of layers, or two and the morph between them."""

    stacks: tuple[tuple[LayerCode, ...], ...]
    morph: Baked | None = None

    @property
    def layers(self) -> list[LayerCode]:
        """With groups and what is in them."""
        return [each for stack in self.stacks for layer in stack for each in layer.walk()]

    @property
    def has_glass(self) -> bool:
        return any(layer.may_be_glass for layer in self.layers)

    @property
    def has_volume(self) -> bool:
        return any(layer.has_volume for stack in self.stacks for layer in stack)

    @property
    def first_effect(self) -> Path:
        return next(each.effect.shader.path for each in self.stacks[-1][0].walk() if each.effect)

    @functools.lru_cache(maxsize=64)  # noqa: B019 (a small immutable value)
    def source(self) -> Source:
        return Source.join(self._sources())

    def _sources(self) -> Iterator[Source]:
        # Authors' code comes first, so that it cannot see the engine's names by accident.
        yield _material()
        yield from (_effect(layer)[0] for layer in self.layers if layer.effect)
        if self.morph:
            yield engine("post/handover")
            yield self.morph.source(MORPH)
        yield engine("raymarch/combine")
        if copied := [layer.name for layer in self.layers if layer.has_copies]:
            yield engine("raymarch/copies/search")
            each = (
                f"DO(copies{n}_index, copies{n}_measure, copies{n}_list)" for n in sorted(copied)
            )
            yield define({"EACH_COPIES(DO)": " ".join(each)})
        for stack in self.stacks:
            yield from _stack(stack, False)
        outgoing, incoming = (f"layer{self.stacks[side][-1].name}" for side in (0, -1))
        has_copies = any(each.has_copies for layer in self.stacks[0] for each in layer.walk())
        solid = [any(layer.has_sdf for layer in stack) for stack in self.stacks]
        yield define({"MORPHS": bool(self.morph), "OUTGOING_HAS_COPIES": has_copies})
        yield define({"FROM_SURFACE": solid[0], "TO_SURFACE": solid[-1]})
        yield instantiate(
            "raymarch/field", OUTGOING=outgoing, INCOMING=incoming, MORPH=f"fx{MORPH}"
        )


def _stack(layers: tuple[LayerCode, ...], is_cut: bool) -> Iterator[Source]:
    """`is_cut` says whether they are in a group that is subtracted or intersected."""
    for below, layer in zip((None, *layers), layers, strict=False):
        combine = COMBINES[layer.combine] if below else 0
        cuts = is_cut or combine > COMBINES["union"]
        yield from _stack(layer.inner, cuts)
        loads = [*layer.loads, *(_effect(layer)[1] if layer.effect else ())]
        yield define(
            {
                "LAYER": layer.number,
                "COMBINE": combine,
                "PLACED": layer.placed,
                "SMOOTH": layer.smooth,
                "OVERRIDES": layer.overrides,
                "IS_GROUP": not layer.effect,
                "MAY_BE_GLASS": layer.is_all_glass and not cuts,
                "SKIPS": layer.skips,
                "HAS_SDF": layer.has_sdf,
                "HAS_VOLUME": layer.has_volume,
                "HAS_SURFACE": bool(layer.effect and "surface" in layer.effect.shader.functions),
                "IS_COPIED": bool(loads),
                "LOAD_COPY": " ".join(f"{variable} = {value};" for variable, value in loads),
            }
        )
        yield from _layer(layer, f"layer{(below or layer).name}")


def _layer(layer: LayerCode, below: str) -> Iterator[Source]:
    own = f"layer{layer.name}"
    inner = f"layer{layer.inner[-1].name}" if layer.inner else f"fx{layer.name}"
    if layer.has_copies:
        names = {"OWN": f"copies{layer.name}", "COPY": inner}
        yield instantiate("raymarch/copies/index", **names)
        if layer.is_ordered:
            yield instantiate("raymarch/copies/sequence", **names, WHOLE=own, BELOW=below)
            return
        yield instantiate("raymarch/copies/copies", **names)
        inner = names["OWN"]
    source = instantiate("raymarch/layer", INNER=inner, OWN=own, BELOW=below)
    yield source.rewritten(make_variables(source.text, dict(layer.loads))[0])


@functools.lru_cache(maxsize=256)
def _effect(layer: LayerCode) -> tuple[Source, list[tuple[str, str]]]:
    """Its code, and the globals to set afresh for each copy since they follow its parameters."""
    assert layer.effect
    source = layer.effect.source(layer.name)
    text, derived = make_variables(source.text, dict(layer.loads))
    return source.rewritten(text), derived


@functools.cache
def _material() -> Source:
    fields = settings("material").uniforms.values()
    rows = (f"FIELD({u.type}, {u.name}, {i}, {u.literal(u.default)})" for i, u in enumerate(fields))
    macros = {"MATERIAL_FIELDS(FIELD)": " ".join(rows), "MATERIAL_FIELD_COUNT": len(fields)}
    return Source.join([define(macros), engine("raymarch/lib/material")])
