"""Fingerprints of everything that a frame depends on, so that unlike pieces are never mixed."""

import hashlib
import sys
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path

import numpy as np

import marchline
from marchline.plugin import BUNDLED
from marchline.record.job import Job
from marchline.texture import Texture
from marchline.timeline.frame import Scene

SOURCES = {".py", ".glsl", ".json", ".yaml"}
SKIPPED = {"_bundled", "example"}  # folders that only a wheel has, and only a checkout


def software() -> dict[str, str]:
    """Versions by name. Those of code that may be edited in place include a hash of it."""
    engine = [Path(marchline.__file__).parent, BUNDLED / "effects", BUNDLED / "plugins"]
    versions = {
        "marchline": f"{metadata.version('marchline')} ({_digest_sources(engine)})",
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        **{name: metadata.version(name) for name in ("av", "moderngl", "numpy", "pygame-ce")},
    }
    for entry in metadata.entry_points(group="marchline"):
        spec = util.find_spec(entry.module.partition(".")[0])
        if entry.dist and spec:
            places = map(Path, spec.submodule_search_locations or [spec.origin or ""])
            versions[entry.dist.name] = f"{entry.dist.version} ({_digest_sources(places)})"
    return versions


def fingerprint(job: Job) -> str:
    """Depends on the bytes that were loaded and not on paths, so a folder can be moved."""
    timeline = job.timeline
    timing = job.fps, job.start, job.count, job.shutter_time
    settings = job.encoding, job.size, job.samples, timing
    # A plugin may read files unseen, through a native library, but they show in its values.
    values = [_values(timeline.at(shot.start + shot.duration / 2).scene) for shot in timeline.shots]
    files = [file.digest for file in timeline.inputs]  # in order: two may trade names
    with np.printoptions(threshold=sys.maxsize):
        whole = repr((settings, sorted(software().items()), files, values))
    return hashlib.sha256(whole.encode()).hexdigest()[:16]


def _values(scene: Scene) -> object:
    shaded = [*(layer.effect for layer in scene.layers), *scene.filters]
    passes = [scene.image, *(scene.past.passes(0) if scene.past else ())]
    shaded += [each.effect for each in passes if each]
    mappings = [scene.look, *(instance.values for instance in shaded)]
    return scene.camera, [
        sorted((name, value) for name, value in values.items() if not isinstance(value, Texture))
        for values in mappings
    ]


def _digest_sources(places: Iterable[Path]) -> str:
    """The same in a checkout and in a wheel, whatever the line endings."""
    files = {
        file
        for place in places
        for file in [place, *place.rglob("*")]
        if file.suffix in SOURCES and SKIPPED.isdisjoint(file.parts[len(place.parts) :])
    }
    contents = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:8]
