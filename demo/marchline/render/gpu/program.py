"""A plan's program, compiled: as a fragment shader or a compute shader, and for this driver."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position
from marchline.glsl import Source, Value, Values
from marchline.glsl.loops import end_early, unroll
from marchline.glsl.rewrite import HOISTED, hoist, substitute
from marchline.render.engine_text import FOLDER, define, engine
from marchline.render.gpu.portability import check_names, check_samplers
from marchline.render.gpu.tiling import Tiler
from marchline.render.plan import Program

SAMPLERS = (0x8B5E, 0x8B5F, 0x8B60)  # GL_SAMPLER_2D, GL_SAMPLER_3D and GL_SAMPLER_CUBE
DTYPES = {"f": np.float32, "i": np.int32, "I": np.uint32}
FAST_MATH = ("sin", "cos", "atan", "pow")  # the functions in fast_math.glsl
UNROLLED = 16  # turns of a loop in one
UNSET = object()


class Driver(NamedTuple):
    """What a program's text depends on."""

    compute: bool = False  # whether marching passes are compute shaders
    software: bool = False
    limits_loops: bool = False  # llvmpipe silently ends them after 65,535 turns in one run
    unrolls: bool = False  # long loops, which compiles slowly but keeps within that limit
    strict: bool = False  # refuses what the least driver would, even if this one would not


class Variant(NamedTuple):
    """A whole shader."""

    source: Source
    compute: bool


def variants(program: Program, driver: Driver) -> Iterator[Variant]:
    """The fastest first. The last is the plain text: for GLSL 330 that uses derivatives or names
    that 430 reserves, or needs a built-in function for a constant; and to name mistakes."""

    def whole(body: Source, compute: bool) -> Variant:
        checks = driver.limits_loops and program.author is not None
        head = define({"SOFTWARE": driver.software, "CHECKS_LOOPS": checks})
        wrapper = engine("gpu/compute" if compute else "gpu/fragment")
        return Variant(
            Source.join([_version(430 if compute else 330), head, wrapper, body]), compute
        )

    if program.marches and driver.software:
        code = unroll(program.body.text, UNROLLED) if driver.unrolls else program.body.text
        code = substitute(end_early(code, "fastNever"), FAST_MATH, "fast_")
        fast = Source.join([engine("gpu/fast_math"), Source.of(code, Path(__file__))])
        yield whole(fast, driver.compute)
    elif program.marches and driver.compute:
        yield whole(program.body, True)
    yield whole(program.body, False)


class Compiled:
    """`is_crowded` is whether it has more uniforms than a vertex shader can hand on. Saying so
    saves a failed link, which no driver caches."""

    def __init__(
        self, gl: moderngl.Context, program: Program, driver: Driver, is_crowded: bool = False
    ) -> None:
        self.is_crowded = is_crowded
        if driver.strict:
            check_names(program.body)
        for variant in variants(program, driver):
            try:
                self.shader = self._compile(gl, variant, program.vertex, driver.software)
                break
            except moderngl.Error as error:
                log = str(error)
        else:
            raise explain(variant.source, log, program.author)
        self.array = None if variant.compute else gl.vertex_array(self.shader, [])
        self.tiler = Tiler()
        self.states: set[object] = set()  # the ways in which it has been drawn
        # Drivers drop unused uniforms, so ask the program which are left.
        members = {name.removesuffix(HOISTED): self.shader[name] for name in self.shader}
        self.uniforms: dict[str, Any] = {
            name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)
        }
        self.samplers = [name for name, u in self.uniforms.items() if u.gl_type in SAMPLERS]
        if driver.strict:
            check_samplers(program, len(self.samplers))
        for unit, sampler in enumerate(self.samplers):
            self.uniforms.pop(sampler).value = unit
        self._held: dict[str, Value] = {}

    def set(self, values: Values) -> None:
        held = self._held
        for name, uniform in self.uniforms.items():
            value = values.get(name, UNSET)
            if value is not held.get(name, UNSET) and value is not UNSET:
                _write(uniform, value)
                held[name] = None if isinstance(value, np.ndarray | list) else value

    def release(self) -> None:
        if self.array:
            self.array.release()
        self.shader.release()

    def _compile(
        self, gl: moderngl.Context, variant: Variant, vertex: Source | None, software: bool
    ) -> moderngl.Program | moderngl.ComputeShader:
        def link(fragment: str, declarations: str = "", copies: str = "") -> moderngl.Program:
            return gl.program(vertex_text(vertex, declarations, copies), fragment)

        text = variant.source.text
        if variant.compute:
            return gl.compute_shader(text)
        if vertex or not software:
            return link(text)
        if not self.is_crowded:
            try:
                return link(*hoist(text, relay=True))
            except moderngl.Error as error:
                if "Linker failed" not in str(error):
                    raise
                self.is_crowded = True
        return link(*hoist(text, relay=False))


def vertex_text(vertex: Source | None, declarations: str = "", copies: str = "") -> str:
    """The last two are for the uniforms that it hands on to the fragment shader."""
    relay = define({"RELAY_DECLARATIONS": declarations, "RELAY": copies})
    return Source.join([_version(330), relay, vertex or engine("gpu/triangle")]).text


def _version(number: int) -> Source:
    return Source.of(f"#version {number} core", Path(__file__))


def _write(uniform: Any, value: Value) -> None:
    if type(value) is float and uniform.fmt == "1f" and uniform.array_length == 1:
        uniform.value = value
        return
    numbers: NDArray[Any] = np.asarray(value, DTYPES[uniform.fmt[-1]])
    if uniform.matrix and numbers.ndim > 1:
        numbers = numbers.swapaxes(-1, -2)  # GLSL stores columns
    # Drivers shorten an array to the highest index in use.
    size = uniform.element_size * uniform.array_length
    uniform.write(numbers.tobytes()[:size].ljust(size, b"\0"))


def explain(source: Source, log: str, author: Path | None) -> MarchlineError:
    """An author's mistake can upset the engine's lines after it, which would mislead."""
    fallback = Position(author, 1) if author else None
    found = source.explain(log, fallback)
    theirs = [m for m in found if m.position and FOLDER not in m.position.file.parents]
    first, *others = theirs or [MarchlineError(found[0].message, fallback or found[0].position)]
    return MarchlineError(first.message, first.position, others)
