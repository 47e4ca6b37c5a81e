"""Puts formulas into the shader that runs them, each use under names of its own."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from marchline.errors import MarchlineError
from marchline.glsl import Shader, Source, read_shader
from marchline.plugin.build import Step


def scheduled(formula: Shader) -> Shader:
    """The formula with the parameters that limit it to some iterations."""
    step = _own("step")
    for name in sorted(step.uniforms.keys() & formula.uniforms.keys()):
        message = f'Every formula has "{name}" already. Give this parameter another name.'
        raise MarchlineError(message, formula.uniforms[name].position)
    # In the innermost loop, constants save up to a fifth of a frame's time.
    baked = {name: replace(each, bakes=True) for name, each in formula.parameters.items()}
    return _joined(formula, [replace(formula, uniforms={**formula.uniforms, **baked}), step])


def prefix(index: int) -> str:
    return f"fx{index}_"


def step(name: str, formula: Shader, index: int) -> Step:
    """A scheduled formula as the index-th of its shader."""
    return Step(name, prefix(index) + "runFormula", _renamed(formula, index))


def linked(shader: Shader, steps: Sequence[Step]) -> Shader:
    return _joined(shader, [_own("orbit"), *(step.shader for step in steps), shader])


def _renamed(shader: Shader, index: int) -> Shader:
    start = prefix(index)
    return replace(
        shader,
        code=shader.source(index),
        uniforms={start + name: declared for name, declared in shader.uniforms.items()},
        functions=frozenset(start + name for name in shader.functions),
        names=frozenset(start + name for name in shader.names),
    )


def _joined(main: Shader, parts: Sequence[Shader]) -> Shader:
    return replace(
        main,
        code=Source.join(part.code for part in parts),
        uniforms={name: each for part in parts for name, each in part.uniforms.items()},
        functions=frozenset().union(*(part.functions for part in parts)),
        names=frozenset().union(*(part.names for part in parts)),
    )


@functools.cache
def _own(name: str) -> Shader:
    return read_shader(Path(__file__).with_name(f"{name}.glsl"))
