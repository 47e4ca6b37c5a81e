"""The picture: what recompiles, and what it refines to."""

from types import SimpleNamespace

import moderngl
import numpy as np
import pytest

from marchline import Renderer
from marchline.edit import viewport as module
from marchline.edit.precompiler import Precompiler
from marchline.edit.viewport import Viewport
from marchline.render.gpu import headless_context

DEMO = """shots:
  - {effect: ball.glsl, duration: 1, params: {count: 1}, look: {fog: {density: 0}}}
  - {effect: other.glsl, duration: 1}
"""
OTHER = "float sdf(vec3 p) { return length(p) - 0.5; }"
SIZE = 160, 144


@pytest.fixture
def viewport():
    gl = headless_context()
    viewport = Viewport(SimpleNamespace(gl=gl, refresh_rate=60, vsync=False))
    viewport.resize(SIZE)
    yield viewport
    gl.release()


def test_values_never_recompile_and_a_shader_recompiles_only_its_users(
    open_session, write, viewport, monkeypatch
):
    other, compiled, program = write("other.glsl", OTHER), [], moderngl.Context.program
    monkeypatch.setattr(
        moderngl.Context, "program", lambda *args: compiled.append(args[2]) or program(*args)
    )
    session, precompiler, failures = open_session(DEMO), Precompiler(viewport), {}

    def save(file, text):
        compiled.clear()
        file.write_text(text)
        session.project.reload()
        precompiler.plan(session.timeline)
        viewport.draw(session.frame(), False)
        while precompiler.edited or precompiler.others:
            precompiler.step(session.timeline, failures)
        return compiled

    assert save(session.project.path, DEMO)
    values = DEMO.replace("count: 1", "count: 2").replace("density: 0", "density: 0.1")
    assert not save(session.project.path, values)
    assert save(other, OTHER.replace("0.5", "0.625"))
    assert all("0.625" in text for text in compiled)
    assert not failures

    save(other, OTHER.replace("length", "lenght"))
    assert failures[1][0].position.file.name == "other.glsl"


def test_a_resting_picture_refines_in_bands_to_the_recorded_one(
    open_session, write, viewport, monkeypatch
):
    write("other.glsl", OTHER)
    monkeypatch.setattr(module, "LATENCY", 1e-9)  # as if it were slow, whatever the machine
    session = open_session(DEMO)
    viewport.resize((200, 200))
    viewport.draw(session.frame(), False)
    viewport.refine()  # a band that the new size must not count on
    viewport.resize(SIZE)
    viewport.draw(session.frame(), False)
    shown = [np.frombuffer(viewport.texture.read(), np.uint8)]
    steps = [viewport.refine() for _ in iter(lambda: viewport.is_refining, False)]
    shown.append(np.frombuffer(viewport.texture.read(), np.uint8))
    assert sum(steps) == 4 and len(steps) > 50

    with Renderer(session.timeline, SIZE, samples=16) as renderer:
        recorded = renderer.frame(0).astype(int)
    hasty, refined = (
        np.abs(p.reshape(*SIZE[::-1], 4)[::-1, :, :3] - recorded).mean() for p in shown
    )
    assert refined < 1 < hasty
