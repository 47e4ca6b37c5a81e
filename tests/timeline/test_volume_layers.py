import pytest

import marchline

SMOKE = "void volume(vec3 p, inout Volume v) { v.density = 1.0; }"
CUT = "shots: [{duration: 1, layers: [blobs, {effect: smoke.glsl, combine: subtract}]}]"


def test_a_volume_cuts_only_if_it_has_a_surface(write):
    write("smoke.glsl", SMOKE)
    with pytest.raises(marchline.MarchlineError, match="smoke is a volume, and has no surface"):
        marchline.load(write("demo.yaml", CUT))
    write("smoke.glsl", SMOKE + "float sdf(vec3 p) { return p.y; }")
    assert marchline.load(write("demo.yaml", CUT)).duration == 1
