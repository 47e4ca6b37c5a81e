"""A pass: one GLSL function, `vec4 runPass(ivec2 pixel)`, run over a region of a buffer.

The same text runs as a fragment shader or as a compute shader.
"""

import functools
import time
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, Literal

import moderngl
import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position
from marchline.glsl import Shader, Source, Value, Values, read_code, read_shader
from marchline.glsl.loops import end_early
from marchline.glsl.rewrite import HOISTED, hoist, substitute
from marchline.render.buffers import Buffer, Region, shrunk
from marchline.render.context import is_software

SHADERS = Path(__file__).parent / "shaders"
GROUP = 8  # a compute group's side; compute.glsl has the same
SAMPLER_2D = 0x8B5E
DTYPES = {"f": np.float32, "i": np.int32, "I": np.uint32}
UNSET = object()
QUICK = ("sin", "cos", "atan", "pow")  # the functions in quick.glsl


@functools.cache
def engine(name: str) -> Source:
    return read_code(SHADERS / f"{name}.glsl")


@functools.cache
def engine_shader(name: str) -> Shader:
    """For the few whose names are needed."""
    return read_shader(SHADERS / f"{name}.glsl")


def define(macros: Mapping[str, object]) -> Source:
    """Set macros, replacing any earlier meaning. They are the only GLSL that Python writes."""
    lines = (
        f"#undef {name.partition('(')[0]}\n"
        f"#define {name} {int(value) if isinstance(value, bool) else value}"
        for name, value in macros.items()
    )
    return Source.of("\n".join(lines), Path(__file__))


def complete(body: Source, compute: bool, software: bool) -> Source:
    """A pass as a whole shader."""
    wrapper = engine("compute" if compute else "fragment")
    return Source.join(
        [_version(430 if compute else 330), define({"SOFTWARE": software}), wrapper, body]
    )


def _quickened(body: Source) -> Source:
    """The same, for a software renderer to run faster."""
    code = substitute(end_early(body.text, "quickNever"), QUICK, "quick_")
    return Source.join([engine("quick"), Source.of(code, Path(__file__))])


def _version(number: int) -> Source:
    return Source.of(f"#version {number} core", Path(__file__))


class Pass:
    def __init__(self, passes: "Passes", name: str, source: Source, compute: bool) -> None:
        self.name, self.last_run = name, time.perf_counter()
        self._passes, gl = passes, passes.gl
        self._program: moderngl.Program | moderngl.ComputeShader
        self._triangle = None
        if compute:
            self._program = gl.compute_shader(source.text)
        else:
            self._program = _link(gl, source.text, passes.software)
            self._triangle = gl.vertex_array(self._program, [])
        # Drivers drop unused uniforms, so ask the program which are left.
        members = {name.removesuffix(HOISTED): self._program[name] for name in self._program}
        self._uniforms: dict[str, Any] = {
            name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)
        }
        self._samplers = [n for n, u in self._uniforms.items() if u.gl_type == SAMPLER_2D]
        for unit, sampler in enumerate(self._samplers):
            self._uniforms.pop(sampler).value = unit
        self._held: dict[str, Value] = {}

    def run(
        self,
        target: Buffer | moderngl.Framebuffer,
        values: Values,
        region: Region | None = None,
        *,
        add: bool = False,
        mask: Literal["write", "obey"] | None = None,
    ) -> None:
        """Draw, or with `add` add to what is there.

        The target's depth buffer is a mask: a pass that obeys it skips the pixels at depth 0. That
        is only a faster way to leave them, so a compute shader does without.
        """
        self.last_run = time.perf_counter()
        region = region or (0, 0, *target.size)
        self._set(values)
        if self._triangle:
            self._prepare(
                target.framebuffer if isinstance(target, Buffer) else target, region, add, mask
            )
            self._triangle.render(vertices=3)
        else:
            assert isinstance(target, Buffer)
            self._dispatch(target, region, add)
        if (timings := self._passes.timings) is not None:
            self._passes.gl.finish()
            timings[self.name] = timings.get(self.name, 0.0) + time.perf_counter() - self.last_run

    def _prepare(
        self, target: moderngl.Framebuffer, region: Region, add: bool, mask: str | None
    ) -> None:
        gl = self._passes.gl
        target.viewport = region
        target.use()
        gl.enable_only((moderngl.BLEND if add else 0) | (moderngl.DEPTH_TEST if mask else 0))
        if mask:
            gl.depth_func = "1" if mask == "write" else "<"
            target.depth_mask = mask == "write"
        if add:
            gl.blend_func = moderngl.ONE, moderngl.ONE

    def _dispatch(self, target: Buffer, region: Region, add: bool) -> None:
        assert isinstance(self._program, moderngl.ComputeShader)
        self._set(
            {
                "computeRegion": region,
                "computeAdds": add,
                "computeSum": target,
                "computeNoteCount": len(target.notes),
            }
        )
        for unit, texture in enumerate([target.texture, *target.notes]):
            texture.bind_to_image(unit, read=False)
        self._program.run(*shrunk(region[2:], GROUP))
        self._passes.gl.memory_barrier()

    def _set(self, values: Values) -> None:
        for unit, name in enumerate(self._samplers):
            if isinstance(source := values.get(name), Buffer):
                source.texture.use(unit)
                if extent := self._uniforms.get(f"{name}Extent"):
                    extent.value = source.extent
            elif source is not None:
                source.use(unit)
        held = self._held
        for name, uniform in self._uniforms.items():
            value = values.get(name, UNSET)
            if value is not held.get(name, UNSET) and value is not UNSET:
                _write(uniform, value)
                held[name] = None if isinstance(value, np.ndarray | list) else value

    def release(self) -> None:
        if self._triangle:
            self._triangle.release()
        self._program.release()


def _link(gl: moderngl.Context, fragment: str, software: bool) -> moderngl.Program:
    def link(fragment: str, declarations: str = "", copies: str = "") -> moderngl.Program:
        relay = define({"RELAY_DECLARATIONS": declarations, "RELAY": copies})
        return gl.program(Source.join([_version(330), relay, engine("triangle")]).text, fragment)

    if not software:
        return link(fragment)
    try:
        return link(*hoist(fragment, relay=True))
    except moderngl.Error as error:
        if "Linker failed" not in str(error):
            raise
        # There may be more values than the vertex shader can hand on.
        return link(*hoist(fragment, relay=False))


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


class Passes:
    """Compiles each distinct text once."""

    def __init__(self, gl: moderngl.Context, compute: bool) -> None:
        self.gl, self.compute, self.software = gl, compute, is_software(gl)
        self.timings: dict[str, float] | None = None  # seconds by pass, while profiling
        self.before_compiling: Callable[[], None] = lambda: None
        self._trimmed = 0.0
        self._by_key: dict[Hashable, Pass] = {}
        self.compiled: dict[str, Pass] = {}

    def get(
        self,
        name: str,
        key: Hashable = None,
        build: Callable[[], Source] | None = None,
        *,
        marches: bool = False,
        blame: Path | None = None,
    ) -> Pass:
        """The pass that `build` composes, or else the engine's shader of that name."""
        found = self._by_key.get((name, key))
        if not found:
            body = build() if build else engine(name)
            ways = [(body, False)]
            if marches and (self.compute or self.software):
                # The plain text remains for GLSL 330 that uses derivatives or names that 430
                # reserves, or needs a built-in function for a constant; and to name mistakes.
                ways.insert(0, (_quickened(body) if self.software else body, self.compute))
            found = self._by_key[name, key] = self._compile(name, ways, blame)
        return found

    def _compile(self, name: str, ways: list[tuple[Source, bool]], blame: Path | None) -> Pass:
        """The first way that compiles: a body, and whether it is for a compute shader."""
        sources = [(complete(body, compute, self.software), compute) for body, compute in ways]
        for source, _ in sources:
            if source.text in self.compiled:
                return self.compiled[source.text]
        self.before_compiling()
        mistakes = []
        for source, compute in sources:
            try:
                return self.compiled.setdefault(source.text, Pass(self, name, source, compute))
            except moderngl.Error as error:
                mistakes = _mistakes(source, str(error), blame)
        first, *others = mistakes
        raise MarchlineError(first.message, first.position, others)

    def trim(self, most: int) -> None:
        """Past `most` programs, let the longest unused go, but none used since the last trim."""
        for text in sorted(self.compiled, key=lambda text: self.compiled[text].last_run)[:-most]:
            if self.compiled[text].last_run < self._trimmed:
                stale = self.compiled.pop(text)
                self._by_key = {
                    key: kept for key, kept in self._by_key.items() if kept is not stale
                }
                stale.release()
        self._trimmed = time.perf_counter()

    def release(self) -> None:
        self._by_key.clear()
        while self.compiled:
            self.compiled.popitem()[1].release()


def _mistakes(source: Source, log: str, blame: Path | None) -> list[MarchlineError]:
    """An author's mistake can upset the engine's lines after it, which would mislead."""
    author = Position(blame, 1) if blame else None
    found = source.explain(log, author)
    theirs = [m for m in found if m.position and SHADERS.parent not in m.position.file.parents]
    return theirs or [MarchlineError(found[0].message, author or found[0].position)]
