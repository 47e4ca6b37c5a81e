"""Draws a plan."""

import math
from collections.abc import Callable, Collection, Generator, Iterator
from time import perf_counter
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position
from marchline.glsl import Value
from marchline.render.gpu.context import (
    Canary,
    forced_compute,
    has_compute,
    is_software,
    shares_cache,
)
from marchline.render.gpu.program import Compiled, Driver
from marchline.render.gpu.resources import FORMATS, Buffers, Uploads, size_of
from marchline.render.gpu.tiling import GROUP, LONGEST_DRAW
from marchline.render.plan import (
    MAX_SIDE,
    SCREEN,
    Blend,
    Buffer,
    Draw,
    Mask,
    Plan,
    Region,
    Sampled,
    Size,
    blocks,
)
from marchline.texture import Texture

NOWHERE = 0, 0, 1, 0  # a tile with no pixels
LOOP_FLAG_UNIT = 7  # loop_limit.glsl has the same
BLENDS = {
    Blend.ADD: (moderngl.ONE, moderngl.ONE),
    Blend.OVER: (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA),
}
ARRAY_TYPES = {"f1": np.uint8, "nu2": np.uint16, "f2": np.float16, "f4": np.float32}


class LoopLimit(MarchlineError):
    """The driver cut a shader's loops short, so the picture is wrong."""


class Executor:
    """`size` is the output's. `screen` is the framebuffer, and the corner in it, of `SCREEN`."""

    screen: tuple[moderngl.Framebuffer, tuple[int, int]]

    def __init__(
        self,
        gl: moderngl.Context,
        size: Size,
        compute: bool | None = None,
        kept_programs: int | None = None,
    ) -> None:
        wanted = forced_compute() if compute is None else compute
        self.driver = Driver(
            bool(wanted) and has_compute(gl), is_software(gl), "llvmpipe" in gl.info["GL_RENDERER"]
        )
        self.shares_cache = shares_cache(gl)
        self.canary, self._last_run = Canary(gl), 0.0
        self.programs: dict[str, Compiled] = {}  # by their text, the longest unused first
        self._gl, self._kept_programs = gl, kept_programs
        self._uploads, self._buffers = Uploads(gl), Buffers(gl, size)
        self._loop_flag = gl.texture((1, 1), 1, bytes(4), dtype="f4")
        self._scratch: NDArray[Any] = np.empty(0)
        self._transfers: list[moderngl.Buffer] = []
        self.resize(size)

    def resize(self, size: Size) -> None:
        limit = min(MAX_SIDE, self._gl.info["GL_MAX_TEXTURE_SIZE"])
        if min(size) < 1 or max(size) > limit:
            raise MarchlineError(f"Cannot draw {size[0]}x{size[1]}: a side must be 1 to {limit}.")
        self._buffers.release()
        self.size = self._picture = size
        self._buffers = Buffers(self._gl, size)

    def use(self, driver: Driver) -> None:
        """Compile differently from now on."""
        if driver != self.driver:
            self.forget_programs()
        self.driver = driver

    def run(self, plan: Plan, scale: float = 1.0) -> None:
        """Queue the draws. The picture is `scale` of the output's width."""
        self._begin(plan, scale)
        before, self._last_run = self._last_run, perf_counter()
        draws = [(draw, self._compiled(draw)) for draw in plan if draw.vertices]
        # Queued draws are not timed, so after a slow frame, or a pause, measure afresh.
        if self.driver.software or max(self._last_run - before, self._cost(draws)) < LONGEST_DRAW:
            for draw, compiled in draws:
                self._draw(draw, compiled)
                self._buffers.swap(draw.targets)
        else:
            for _ in self.steps(plan, LONGEST_DRAW, scale):
                pass

    def steps(
        self, plan: Plan, seconds: float, scale: float = 1.0, is_whole: bool = True
    ) -> Iterator[None]:
        """Draw in tiles, wait for each, and pause about every `seconds`.

        A quick draw that comes again, as in a frame's later samples, is only queued, so that the
        GPU need not wait for Python. A plan that is not a whole frame cannot tell which programs
        are no longer needed.
        """
        self._begin(plan, scale, is_whole)
        paused = perf_counter()
        for _ in self._waits([draw for draw in plan if draw.vertices], seconds):
            if perf_counter() > paused + seconds:
                yield
                paused = perf_counter()

    def prepare(self, plan: Plan) -> Iterator[None]:
        """Compile each new program and upload each new texture, pausing after each program."""
        self._begin(plan, 1.0)
        self.upload(plan)
        yield from (None for draw in plan if self._warm(draw, self._compiled(draw)))

    def upload(self, plan: Plan) -> None:
        for value in (value for draw in plan for value in draw.values.values()):
            if isinstance(value, Texture):
                self._uploads.of(value)

    def link(self, draw: Draw) -> None:
        """Compile only as far as it takes to find mistakes."""
        self._begin([draw], 1.0)
        self._compiled(draw)
        self.upload([draw])

    def warm(self, draw: Draw, is_crowded: bool = False) -> Compiled:
        """Compile all the way, for the textures that this draw has. It changes no picture."""
        self._begin([draw], 1.0)
        self._warm(draw, compiled := self._compiled(draw, is_crowded), again=True)
        return compiled

    def profile(self, plan: Plan, scale: float = 1.0) -> dict[str, float]:
        """Seconds by program. Each is waited for, so they add up to more than a frame takes."""
        timings: dict[str, float] = {}
        self._gl.finish()
        for draw in plan:
            begun, name = perf_counter(), draw.program.name
            self.run([draw], scale)
            self._gl.finish()
            timings[name] = timings.get(name, 0.0) + perf_counter() - begun
        return timings

    def read(self, buffer: Buffer, channels: int = 4) -> NDArray[Any]:
        """The part in use, in its own type, top row first."""
        pixels = self._array(buffer, channels)
        self._read_into(pixels, buffer, channels)
        return pixels[::-1].copy()

    def read_later(self, buffer: Buffer) -> Callable[[], NDArray[Any]]:
        """Start a `read`, and return the function that waits for it."""
        pixels = self._array(buffer, 4)
        transfer = self._transfers.pop() if self._transfers else self._gl.buffer(reserve=1)
        transfer.orphan(pixels.nbytes)
        self._read_into(transfer, buffer, 4)

        def wait() -> NDArray[Any]:
            transfer.read_into(pixels)
            self._transfers.append(transfer)
            return pixels[::-1].copy()

        return wait

    def forget(self, buffers: Collection[Buffer]) -> None:
        """Free their memory. If one is named again, it starts at zero."""
        self._buffers.forget(buffers)

    def forget_programs(self) -> None:
        while self.programs:
            self.programs.popitem()[1].release()

    def release(self) -> None:
        self._buffers.release()
        self._uploads.release()
        self._loop_flag.release()
        self.canary.release()
        while self._transfers:
            self._transfers.pop().release()
        self.forget_programs()

    def _begin(self, plan: Plan, scale: float, is_whole: bool = True) -> None:
        width, height = (max(round(side * min(scale, 1.0)), 1) for side in self.size)
        self._picture = width, height
        if is_whole and self._kept_programs and len(self.programs) > self._kept_programs:
            needed = {draw.program.body.text for draw in plan}
            for text in list(self.programs)[: -self._kept_programs]:
                if text not in needed:
                    self.programs.pop(text).release()

    def _compiled(self, draw: Draw, is_crowded: bool = False) -> Compiled:
        text = draw.program.body.text
        compiled = self.programs.pop(text, None) or Compiled(
            self._gl, draw.program, self.driver, is_crowded
        )
        self.programs[text] = compiled
        return compiled

    def _cost(self, draws: list[tuple[Draw, Compiled]]) -> float:
        """The seconds that they are expected to take at most."""
        return sum(
            compiled.tiler.cost * math.prod(self._size_of(draw.targets[0]))
            for draw, compiled in draws
            if not draw.program.vertex  # an overlay, which is cheap and never tiled
        )

    def _waits(self, plan: Plan, seconds: float) -> Iterator[None]:
        """Draw it all, and pause whenever the GPU has caught up."""
        costs: dict[tuple[Compiled, Buffer], float] = {}
        queued, most_queued = 0.0, seconds / 4
        for draw in plan:
            compiled = self._compiled(draw)
            self._warm(draw, compiled)
            cost = costs.get(key := (compiled, draw.targets[0]), math.inf)
            if queued and queued + cost > most_queued:
                self._gl.finish()
                queued = 0.0
                yield
            if cost < most_queued:
                self._draw(draw, compiled)
                queued += cost
            else:
                costs[key] = yield from self._tiles(draw, compiled, seconds)
            self._buffers.swap(draw.targets)
            self._check_loops(draw)
        if queued:
            self._gl.finish()

    def _tiles(self, draw: Draw, compiled: Compiled, most: float) -> Generator[None, None, float]:
        """Pause after each tile of at `most` some seconds, and return the time that all took."""
        size, total = self._size_of(draw.targets[0]), 0.0
        for tile in [(0, 0, *size)] if draw.program.vertex else compiled.tiler.tiles(size, most):
            begun = perf_counter()
            self._draw(draw, compiled, tile)
            if draw.program.author or not self.driver.software:
                self._gl.finish()
            compiled.tiler.observe(tile, seconds := perf_counter() - begun)
            total += seconds
            yield
        return total

    def _warm(self, draw: Draw, compiled: Compiled, again: bool = False) -> bool:
        """Drivers finish compiling at the first draw in each state. This one covers no pixel."""
        state = draw.blend, draw.mask, *(target.format for target in draw.targets)
        if state in compiled.states and not again:
            return False
        compiled.states.add(state)
        self._draw(draw._replace(vertices=3), compiled, NOWHERE)
        return True

    def _size_of(self, buffer: Buffer) -> Size:
        return size_of(buffer, self.size, self._picture)

    def _draw(self, draw: Draw, compiled: Compiled, tile: Region | None = None) -> None:
        gl, (width, height) = self._gl, self._size_of(draw.targets[0])
        if draw.targets[0] is SCREEN:
            framebuffer, (left, bottom) = self.screen
        else:
            halves = tuple([self._buffers.half(each, to_draw=True) for each in draw.targets])
            framebuffer = self._buffers.framebuffer(halves, draw.mask is not Mask.NONE)
            left = bottom = 0
        x, y, columns, rows = tile or (0, 0, width, height)
        region = left + x, bottom + y, columns, rows
        values = {
            **draw.values,
            "outputSize": self.size,
            "pictureSize": self._picture,
            "resolution": (width, height),
            "viewport": (left, bottom, width, height),
        }
        if self.driver.limits_loops and draw.program.author:
            self._loop_flag.bind_to_image(LOOP_FLAG_UNIT, read=False)
        if isinstance(compiled.shader, moderngl.ComputeShader):
            values |= {
                "computeRegion": region,
                "computeAdds": draw.blend is Blend.ADD,
                "computeSum": draw.targets[0],
                "computeTargetCount": len(draw.targets),
            }
            self._bind(compiled, values)
            for unit, target in enumerate(draw.targets):
                self._buffers.texture(target).bind_to_image(unit, read=False)
            compiled.shader.run(*blocks((columns, max(rows, 1)), GROUP))
            gl.memory_barrier()
            self._buffers.clear_samplers()
            return
        self._bind(compiled, values)
        framebuffer.viewport = region if rows else (-1, -1, 1, 1)  # moderngl ignores an empty one
        framebuffer.use()
        blends, masks = draw.blend is not Blend.REPLACE, draw.mask is not Mask.NONE
        gl.enable_only(moderngl.BLEND * blends | moderngl.DEPTH_TEST * masks)
        if blends:
            gl.blend_func = BLENDS[draw.blend]
        if masks:
            gl.depth_func = "1" if draw.mask is Mask.WRITE else "<"
            framebuffer.depth_mask = draw.mask is Mask.WRITE
        assert compiled.array
        compiled.array.render(vertices=draw.vertices)
        self._buffers.clear_samplers()

    def _bind(self, compiled: Compiled, values: dict[str, Value]) -> None:
        """Bind each sampler's texture, and set the uniforms."""
        for unit, name in enumerate(compiled.samplers):
            if isinstance(given := values.get(name), Buffer):
                texture, (width, height) = self._buffers.texture(given), self._size_of(given)
                x, y = 1 / texture.width, 1 / texture.height
                values[f"{name}Size"], values[f"{name}Texel"] = (width, height), (x, y)
                values[f"{name}Extent"] = (
                    width * x,
                    height * y,
                    (width - 0.5) * x,
                    (height - 0.5) * y,
                )
                texture.use(unit)
            elif isinstance(given, Sampled):
                self._buffers.use(given, unit)
            elif given is not None:
                self._uploads.of(given).use(unit)
        compiled.set(values)

    def _check_loops(self, draw: Draw) -> None:
        if self.driver.limits_loops and draw.program.author and any(self._loop_flag.read()):
            self._loop_flag.write(bytes(4))
            raise LoopLimit(
                "A pixel needs more than the 65,535 turns of all its loops together that this"
                " software renderer allows. Shorten the longest loop, or use a GPU.",
                Position(draw.program.author, 1),
            )

    def _array(self, buffer: Buffer, channels: int) -> NDArray[Any]:
        """One to read into, which is reused: fresh memory costs as much as the reading."""
        shape = *self._size_of(buffer)[::-1], channels
        kind = ARRAY_TYPES[FORMATS[buffer.format][1]]
        if (self._scratch.shape, self._scratch.dtype) != (shape, np.dtype(kind)):
            self._scratch = np.empty(shape, kind)
        return self._scratch

    def _read_into(self, destination: object, buffer: Buffer, channels: int) -> None:
        region, dtype = (0, 0, *self._size_of(buffer)), FORMATS[buffer.format][1]
        self._buffers.framebuffer((buffer,)).read_into(destination, region, channels, dtype=dtype)
