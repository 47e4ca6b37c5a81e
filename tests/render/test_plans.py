"""Composition, which needs no OpenGL."""

import subprocess

import pytest

import marchline
from marchline.plugin import BUNDLED, discover
from marchline.render import key_frames
from marchline.render.compose import compose, output_buffer, source_of, views
from marchline.render.feedback import warm_up_plan
from marchline.render.gpu.portability import check_names
from marchline.render.gpu.program import Driver, variants, vertex_text
from marchline.render.plan import SCREEN, Buffer
from marchline.render.source import Mode, Options

RICH = (
    "look: {glow: {intensity: 1}, reflections: 1, occlusion: {steps: 1}, fog: {density: 1},"
    " sky: {stars: 1}, lights: [{shadows: true}]}, camera: {aperture: 0.1}"
)


def plan(frame, size=(16, 9), **options):
    return compose(frame, Options(size, **options), output_buffer(8))


def everything(write):
    found = discover()
    layers = "layers: [blobs, {effect: csg, combine: subtract, blend: 0.1, scale: 2}]"
    shots = [f"{layers}, {RICH}, post: [{', '.join(found.filters)}], overlays: [{{title: A}}]"]
    write("smoke.glsl", "void volume(vec3 p, inout Volume v) { v.density = 1.0; }")
    clear = "layers: [{effect: blobs, material: {transmission: 1}}, smoke.glsl]"
    shots += [f"{clear}, look: {{bounces: {n}, fog: {{density: 1, scatter: 1}}}}" for n in (0, 2)]
    shots += [f"effect: {name}" for name in found.effects]
    shots += [f"effect: hybrid, params: {{formulas: [{', '.join(found.formulas)}]}}"]
    shots += [f"effect: csg, transition: {{type: {t}, duration: 1}}" for t in found.transitions]
    text = "shots:\n" + "".join(f"  - {{duration: 2, {shot}}}\n" for shot in shots)
    return marchline.load(write("all.yaml", text))


def test_an_unused_feature_is_not_compiled_and_values_change_no_program(scene):
    def programs(**look):
        return [draw.program.body.text for draw in plan(scene(look=look).at(0))]

    assert programs(exposure=2, sun={"intensity": "t"}) == programs()
    assert "#define GLOW 1" not in "".join(programs())
    assert "#define GLOW 1" in "".join(programs(glow={"intensity": "t"}))


def test_a_plan_is_the_same_at_any_size_of_one_aspect(scene):
    frame = scene(post=["bloom"], camera={"aperture": 0.1}).at(0)
    assert plan(frame, (160, 90)) == plan(frame, (3840, 2160))


@pytest.mark.parametrize(
    ("post", "last"), [([], "combine"), (["bloom", "vignette"], "vignette"), (["trails"], "trails")]
)
def test_the_last_filter_also_develops_the_picture(scene, post, last):
    draw = plan(scene(post=post).at(0))[-1]
    assert (draw.program.name, draw.targets) == (last, (output_buffer(8),))


def test_no_draw_reads_its_own_target_or_what_an_earlier_frame_left(write):
    for frame in key_frames(everything(write)):
        drawn = set()
        for draw in plan(frame, samples=2):
            text = draw.program.body.text
            read = {v for name, v in draw.values.items() if isinstance(v, Buffer) and name in text}
            read = {buffer for buffer in read if not buffer.is_state}  # feedback is meant to
            assert read <= drawn - set(draw.targets), draw.program.name
            drawn |= set(draw.targets)


def programs_of(frame, **options):
    options = Options((16, 9), **options)
    return {draw.program for draw in warm_up_plan(frame, options) + compose(frame, options, SCREEN)}


def test_every_shader_is_valid_for_glslang(write, needs):
    needs("glslangValidator")
    bundled = sorted((BUNDLED / "timelines").rglob("*.yaml"))
    timelines = [everything(write), *map(marchline.load, bundled)]
    frames = [frame for timeline in timelines for frame in key_frames(timeline)]
    programs = set().union(
        *map(programs_of, frames), *(programs_of(frame, samples=4) for frame in frames[1:4])
    )
    programs = programs.union(*(programs_of(frames[0], mode=mode, samples=2) for mode in Mode))
    source, target = source_of(views(frames[0])[0], Options((16, 9))), output_buffer(8)
    programs |= {draw.program for draw in [*source.probe(None, target), *source.pick(None, target)]}
    shaders = {
        variant.source.text: "comp" if variant.compute else "frag"
        for program in programs
        for variant in variants(program, Driver(compute=True))
    }
    for program in programs:
        check_names(program.body)
        shaders[vertex_text(program.vertex)] = "vert"
    files = [write(f"{index}.{kind}", text) for index, (text, kind) in enumerate(shaders.items())]
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert len(shaders) > 100 and not any("##" in text for text in shaders)
    assert result.returncode == 0, result.stdout
