"""The text, outline and mesh effects, against distances that are worked out some other way."""

import codecs
import io
import json
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageDraw, ImageFont

from marchline import MarchlineError, Renderer, load
from marchline.bake.arcs import arcs_of, signed_distance
from marchline.bake.contours import glyph_contours
from marchline.bake.models import triangles
from marchline.text import Font, lay_out
from marchline.text.font import default_font
from pictures import encoded

RANDOM = np.random.default_rng(0)
NEAR = RANDOM.uniform(-0.75, 0.75, (3000, 3))
FAR = RANDOM.normal(size=(1000, 3)) * np.geomspace(1, 1e4, 1000)[:, np.newaxis]
SLAB = {"depth": 100, "bevel": 0}  # whose distance is that of its outline
COARSE = {"resolution": 64}
FACE = trimesh.Trimesh([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]])


@pytest.fixture
def timeline(write):
    def timeline(effect, **params):
        lines = "".join(f"      {key}: {json.dumps(value)}\n" for key, value in params.items())
        text = f"shots:\n  - effect: {effect}\n    duration: 4\n    params:\n{lines}"
        return load(write("demo.yaml", text))

    return timeline


@pytest.fixture
def field(timeline):
    def field(effect, points, **params):
        with Renderer(timeline(effect, **params), (8, 8)) as renderer:
            return renderer.distances(1, points)

    return field


def box(points, half):
    q = np.abs(points) - half
    return np.linalg.norm(np.maximum(q, 0), axis=1) + np.minimum(q.max(axis=1), 0)


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -1 16 2">{body}</svg>'


def exported(mesh, kind):
    data = mesh.export(file_type=kind)
    return data if isinstance(data, bytes) else data.encode()


def test_text_covers_what_freetype_draws(field):
    image = Image.new("L", (900, 400))
    font = ImageFont.truetype(default_font(), 300)
    ImageDraw.Draw(image).text((20, 20), "R&gß", 255, font)
    ink = np.asarray(image.crop(image.getbbox()))[::-1] > 127
    y, x = (np.indices(ink.shape).reshape(2, -1).T + 0.5 - np.divide(ink.shape, 2)).T
    capital = 0.3 * Font().cap_height
    distances = field("text", np.c_[x, y, 0 * x] / capital, text="R&gß", **SLAB)
    is_clear = np.abs(distances) > 2 / capital
    assert is_clear.mean() > 0.85
    assert np.array_equal(distances[is_clear] < 0, ink.ravel()[is_clear])


def test_the_distance_to_text_is_exact_nearby_and_a_close_bound_far_away(field):
    font, text = Font(), "Sé8@"
    glyphs = lay_out(text, font).words[0]
    left, bottom, right, top = font.ink(glyphs)
    curves = np.concatenate(glyph_contours(font, glyphs))
    t = np.linspace(0, 1, 150)
    edge = (np.c_[(1 - t) ** 2, 2 * t * (1 - t), t**2] @ curves).reshape(-1, 2)
    edge = (edge - [(left + right) / 2, (bottom + top) / 2]) @ [1, 1j] / font.cap_height
    points = np.vstack([NEAR[:800] * [2.4, 1, 0], FAR[::5] * [1, 1, 0]])
    true = np.array([np.abs(edge - point).min() for point in points @ [1, 1j, 0]])
    found = np.abs(field("text", points, text=text, **SLAB))
    # Taking out the font's kinks moves its curves a little.
    assert found[:800] == pytest.approx(true[:800], abs=0.005)
    assert (found <= true * (1 + 1e-6) + 0.005).all()
    assert (found[800:] > 0.8 * true[800:] - 0.005).all()

    middle = [(left + right) / 2, (bottom + top) / 2]
    arcs = arcs_of([(each - middle) / font.cap_height for each in glyph_contours(font, glyphs)])
    every = [np.abs(signed_distance(arcs, np.array(z))).min() for z in points[:800] @ [1, 1j, 0]]
    assert found[:800] == pytest.approx(every, abs=1e-5)


def test_arcs_follow_a_parabola_without_a_kink():
    x = np.linspace(-1, 1, 99)
    arcs = arcs_of([np.array([[[-1, 1], [0, -1], [1, 1]], [[1, 1], [0, 1], [-1, 1]]], float)])
    misses = [np.abs(signed_distance(arcs, np.full(len(arcs), z))).min() for z in x + 1j * x**2]
    assert max(misses) < 5e-4
    assert np.count_nonzero(np.abs(arcs[:, 6]) > 1e-6) == 2


def test_the_space_beyond_a_cusp_is_outside():
    tips = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], float)
    arcs = arcs_of([np.stack([tips, 0 * tips, np.roll(tips, -1, axis=0)], axis=1)])
    for point in np.outer([1, 1j, -1, -1j], [1.01 + 0.01j, 1.01 - 0.01j]).ravel():
        distances = signed_distance(arcs, np.array(point))
        assert distances[np.abs(distances) < 0.0142].min() > 0


def test_a_letter_has_sharp_corners_and_the_bevel_asked_for(timeline):
    left, bottom, right, top = np.divide(
        Font().ink(lay_out("I", Font()).words[0]), Font().cap_height
    )
    corner = np.array([right - left, top - bottom, 0.4]) / 2
    close = corner + 1e-3 * NEAR
    shapes = [{"bevel": 0}, {"bevel": 0.05}, {"bevel": 0.05, "rounding": 1}]
    found = []
    for shape, points in zip(shapes, [close, *[[corner * [1, 0, 1]]] * 2], strict=True):
        with Renderer(timeline("text", text="I", depth=0.4, **shape), (8, 8)) as renderer:
            found.append(renderer.distances(0, points))
    assert found[0] == pytest.approx(box(close, corner), abs=2e-6)
    assert np.ravel(found[1:]) == pytest.approx([0.05 / 2**0.5, 0.05 * (2**0.5 - 1)], abs=1e-5)


@pytest.mark.parametrize(
    "motion", [{"wave": 0.6, "sway": 50, "scatter": 0.3}, {"reveal": 0.7, "letters": "leap.glsl"}]
)
def test_the_search_among_moving_letters_misses_none(field, write, motion):
    leap = "if (l.index == 9) { l.position.x += 0.7; l.scale = 2.0; l.rotation.z = 40.0; }"
    own = leap if "letters" in motion else ""
    write("leap.glsl", f"void letter(inout Letter l) {{ {leap} }}")
    # With one letter so far away, any might be anywhere, and all are tried.
    away = "if (l.index == 0) l.position = vec3(1e6);"
    write("all.glsl", f"void letter(inout Letter l) {{ {own} {away} }}")
    text = {"text": [".", *["ill lit till"] * 8], **motion}
    points = NEAR * [0.9, 0.6, 0.1] - [0, 0.15, 0]
    quick, true = (field("text", points, **text | each) for each in ({}, {"letters": "all.glsl"}))
    assert (true < 0).sum() > 10
    assert quick[true < 0.02] == pytest.approx(true[true < 0.02], abs=1e-3)
    assert (quick < true + 1e-5)[true < 0.15].all() and (quick > 0.6 * true)[true > 0].all()


def test_an_authors_function_moves_and_colours_each_letter(timeline, write):
    write(
        "rise.glsl",
        """uniform float rise = 0.0;
        void letter(inout Letter l) {
            l.position.y += rise * float(l.index);
            l.color = vec3(0.0);
            l.emission = l.index == 0 ? vec3(9.0, 0.0, 0.0) : vec3(0.0, 9.0, 0.0);
        }""",
    )
    with Renderer(
        timeline("text", text="I I", letters="rise.glsl", rise=0.4), (64, 36)
    ) as renderer:
        picture = renderer.frame(0).astype(int)
    (red_y, red_x), (green_y, green_x) = (
        np.argwhere(picture[..., a] > picture[..., 1 - a] + 30).mean(axis=0) for a in (0, 1)
    )
    assert green_x > red_x + 10 and green_y < red_y - 3


def test_an_svg_has_its_circles_and_corners_back(field, write):
    write("ring.svg", svg('<circle r="0.8" fill="none" stroke="red" stroke-width="0.2"/>'))
    flat = NEAR * [1, 1, 0]
    ring = np.abs(np.linalg.norm(flat, axis=1) - 0.8 / 1.8) - 0.1 / 1.8
    assert field("outline", flat, image="ring.svg", **SLAB) == pytest.approx(ring, abs=1.5e-3)

    write("tile.svg", svg('<rect x="-0.5" y="-0.5" width="1" height="1" transform="rotate(30)"/>'))
    cos, sin = np.cos(np.radians(30)), np.sin(np.radians(30))
    square = box(flat[:, :2] @ [[cos, sin], [-sin, cos]], 0.5 / (cos + sin))
    assert field("outline", flat, image="tile.svg", **SLAB) == pytest.approx(square, abs=1e-3)


@pytest.mark.parametrize("mode", ["alpha", "hard alpha", "dark on light"])
def test_an_image_gives_its_shape(field, write, mode):
    y, x = np.mgrid[:200, :300]
    ink = np.clip(80.5 - np.hypot(x - 110, y - 95), 0, 1)
    ink = np.rint(255 * (ink > 0.5 if mode == "hard alpha" else ink)).astype(np.uint8)
    write("a.png", encoded(255 - ink if mode == "dark on light" else np.dstack([ink * 0, ink])))
    found = field("outline", NEAR * [1, 1, 0], image="a.png", **SLAB)
    assert found == pytest.approx(np.linalg.norm(NEAR[:, :2], axis=1) - 0.5, abs=0.006)


@pytest.mark.parametrize("kind", ["obj", "stl", "glb"])
def test_a_mesh_is_centred_one_unit_high_and_never_overestimated(field, write, kind):
    write(
        f"a.{kind.upper()}",
        exported(trimesh.creation.box([30, 20, 10]).apply_translation([99, 0, 5]), kind),
    )
    points = np.vstack([NEAR, FAR])
    found, true = (
        field("mesh", points, file=f"a.{kind.upper()}", **COARSE),
        box(points, [0.75, 0.5, 0.25]),
    )
    assert found[:3000] == pytest.approx(true[:3000], abs=0.025, rel=0.08)
    assert (found < np.maximum(true, 0) + 0.025).all() and (
        found[3000:] > 0.8 * true[3000:] - 0.06
    ).all()


@pytest.mark.parametrize("flaw", ["none", "hole", "inside out", "tangled"])
def test_a_coarse_sphere_is_round_and_solid_whatever_its_flaws(field, write, flaw):
    sphere = trimesh.creation.icosphere(2)
    faces = np.array(sphere.faces[3:] if flaw == "hole" else sphere.faces)
    flipped = slice({"inside out": None, "tangled": 150}.get(flaw, 0))
    faces[flipped] = faces[flipped, ::-1]
    write("a.obj", exported(trimesh.Trimesh(sphere.vertices, faces), "obj"))
    directions = NEAR / np.linalg.norm(NEAR, axis=1, keepdims=True)
    found = field("mesh", np.vstack([[0, 0, 0.2], directions / 2]), file="a.obj", resolution=56)
    assert found[0] == pytest.approx(-0.3, abs=0.03)
    # Its flat faces lie up to 0.009 inside the sphere.
    assert np.ptp(np.percentile(found[1:], [5, 95])) < 0.002


def test_a_meshs_edge_is_shaded_as_sharp(write):
    write("a.stl", exported(trimesh.creation.box(), "stl"))
    look = {
        "shadows": {"strength": 0},
        "occlusion": {"strength": 0},
        "sun": {"direction": [1, 1, 0]},
    }
    shot = {"effect": "mesh", "duration": 1, "params": {"file": "a.stl", "resolution": 40}}
    shot |= {"look": look, "camera": {"position": [1, 0, 1], "target": [0, 0, 0], "fov": 10}}
    with Renderer(load(write("demo.yaml", json.dumps({"shots": [shot]}))), (32, 32)) as renderer:
        row = renderer.linear(0)[16, :, 1]
    # A voxel is about ten pixels wide here.
    assert row[18] - row[13] > 0.9 * (row[-1] - row[0]) > 0.05


def test_an_open_mesh_is_a_thin_sheet_and_z_may_be_up(field, write):
    write("a.stl", exported(FACE, "stl"))
    on, above, below = field(
        "mesh", [[1, 0, 1], [1, 1, 1], [1, -1, 1]], file="a.stl", up="z", **COARSE
    )
    assert on < 0 and 0.85 < above < 1 and below == pytest.approx(above)


def test_a_gltf_is_placed_by_its_nodes_and_depends_on_its_buffers(timeline, write):
    scene, cube = trimesh.Scene(), trimesh.creation.box()
    for x in (0, 2):
        scene.add_geometry(cube, transform=trimesh.transformations.translation_matrix([x, 0, 0]))
    files = [write(f"model/{name}", data) for name, data in scene.export(file_type="gltf").items()]
    demo = timeline("mesh", file="model/model.gltf", **COARSE)
    assert set(files) <= set(demo.files)
    with Renderer(demo, (8, 8)) as renderer:
        found = renderer.distances(0, [[-1, 0, 0], [0, 0, 0], [1, 0, 0]])
    assert found == pytest.approx([-0.45, 0.45, -0.45], abs=0.06)


def test_a_baked_mesh_comes_from_the_cache_and_only_a_new_one_needs_the_extra(
    timeline, write, monkeypatch
):
    write("a.stl", exported(FACE, "stl"))
    write("copy.stl", exported(FACE, "stl"))
    timeline("mesh", file="a.stl", resolution=40)
    monkeypatch.setitem(sys.modules, "marchline.bake.models", None)
    timeline("mesh", file="copy.stl", resolution=40)
    with pytest.raises(MarchlineError, match=r"demo\.yaml:5:13: .*marchline\[mesh\]"):
        timeline("mesh", file="a.stl", resolution=41)


@pytest.mark.parametrize(
    ("effect", "key", "value", "content", "cause"),
    [
        ("text", "text", "Größe 日本", None, 'lacks "日本"'),
        ("text", "text", " ", None, "nothing to see"),
        ("text", "text", "A" * 1001, None, "1,000 characters"),
        ("text", "font", "a.ttf", "junk", "not TrueType"),
        ("outline", "image", "a.svg", svg(""), "nothing to see"),
        ("outline", "image", "a.png", "junk", "Cannot read this image"),
        ("outline", "image", "a.png", encoded(RANDOM.random((800, 800)) > 0.5), "fine detail"),
        ("mesh", "file", "a.fbx", "junk", "must end in"),
        ("mesh", "file", "a.stl", "", "no triangles"),
        ("mesh", "file", "a.stl", exported(FACE, "stl")[:-9], "damaged|no triangles"),
        ("mesh", "file", "a.glb", "junk", "damaged"),
        ("mesh", "file", "a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("mesh", "file", "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "damaged"),
        ("mesh", "file", "a.gltf", '{"buffers": [{"uri": "gone.bin"}]}', "gone.bin does not exist"),
    ],
    ids=range(14),
)
def test_a_mistake_is_reported_at_its_line(timeline, write, effect, key, value, content, cause):
    if content is not None:
        write(value, content)
    with pytest.raises(MarchlineError, match=rf"demo\.yaml:5:\d+: .*({cause})"):
        timeline(effect, **{key: value})


@pytest.mark.parametrize(
    ("kind", "resave"),
    [
        ("obj", lambda data: codecs.BOM_UTF8 + data[data.index(b"v ") :]),
        ("obj", lambda data: data.replace(b" ", b"\t").replace(b"\n", b" # caf\xe9\r  ")),
        ("ply", lambda data: data.replace(b"comment", b"comment caf\xe9")),
        ("stl", lambda data: data + bytes(2)),
        ("gltf", lambda data: codecs.BOM_UTF8 + data),
    ],
)
def test_a_mesh_is_the_same_however_it_is_saved(kind, resave):
    box = trimesh.creation.box((1, 2, 3))
    if kind == "gltf":
        data = trimesh.exchange.gltf.export_gltf(box.scene(), embed_buffers=True)["model.gltf"]
    else:
        box.export(file := io.BytesIO(), kind)
        data = file.getvalue()
    points, faces = triangles(resave(data), kind, {}, "y")
    assert np.array_equal(np.abs(points), [[0.25, 0.5, 0.75]] * 8)
    assert len(faces) == 12
