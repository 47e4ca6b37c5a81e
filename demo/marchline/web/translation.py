"""GLSL 330 to GLSL ES 3.00, by way of SPIR-V.

WebGL has no implicit conversions, and no variables in a global's initialiser. Authors' text has
both, so it takes a compiler: glslang reads it, and SPIRV-Cross writes it out again.
"""

import functools
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from marchline.baked_plan.container import Json
from marchline.errors import MarchlineError, Position, raise_all
from marchline.glsl import Source
from marchline.render.gpu.portability import check_names, check_samplers
from marchline.render.gpu.program import Driver, explain, variants, vertex_text
from marchline.render.plan import Program

PROGRAMS = ("glslangValidator", "spirv-cross")
INSTALL = {
    "darwin": "brew install glslang spirv-cross",
    "win32": "winget install KhronosGroup.VulkanSDK (then open a new terminal)",
    "apt-get": "sudo apt-get install glslang-tools spirv-cross",
    "pacman": "sudo pacman -S glslang spirv-cross",
}
ANYWHERE = "conda install -c conda-forge glslang spirv-cross"
HEAD = "#version 300 es\n" + "".join(
    f"precision highp {kind};\n"
    for kind in ("float", "int", "sampler2D", "sampler3D", "samplerCube")
)
INITIALISED = re.compile(r"^(uniform \w+ (\w+)(?:\[\d+\])?) = (.*);$", re.MULTILINE)
# What becomes of `?:`, `&&` and `||`: a branch that sets one temporary to either of two values.
CHOICE = re.compile(r"if \((.*)\)\n\{\n(_\d+) = (.*);\n\}\nelse\n\{\n\2 = (.*);\n\}")


def check_installed() -> None:
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        lines = (line for key, line in INSTALL.items() if key == sys.platform or shutil.which(key))
        raise MarchlineError(
            f"Translating the shaders for the web needs {' and '.join(missing)}.\n"
            f"To install: {next(lines, ANYWHERE)}"
        )


def translate_all(programs: Sequence[Program]) -> list[Json]:
    """Raises the mistakes of all of them together."""

    def attempt(program: Program) -> Json | MarchlineError:
        try:
            return translate(program)
        except MarchlineError as error:
            return error

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(attempt, programs))
    errors = {str(each): each for each in results if isinstance(each, MarchlineError)}
    raise_all(errors.values())
    return [each for each in results if isinstance(each, dict)]


def translate(program: Program) -> Json:
    """Its fragment and vertex shaders, and its uniforms' defaults, which ES cannot declare."""
    check_names(program.body)
    *_, plain = variants(program, Driver())
    texts = [_tidied(_cross_compile(plain.source, "frag", program.author)), _vertex(program.vertex)]
    check_samplers(program, len(re.findall(r"^uniform \w*sampler", texts[0], re.MULTILINE)))
    defaults = {name: _numbers(value) for _, name, value in INITIALISED.findall("\n".join(texts))}
    return {"texts": [INITIALISED.sub(r"\1;", text) for text in texts], "defaults": defaults}


@functools.cache
def _vertex(source: Source | None) -> str:
    """Nearly all programs have the same."""
    return _tidied(_cross_compile(Source.of(vertex_text(source), Path()), "vert", None))


def _cross_compile(source: Source, stage: str, author: Path | None) -> str:
    with tempfile.TemporaryDirectory(prefix="marchline-") as folder:
        Path(folder, f"0.{stage}").write_text(source.text, "utf-8")

        def run(command: str) -> subprocess.CompletedProcess[str]:
            words = command.split()
            return subprocess.run(
                words, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
            )

        read = run(f"glslangValidator -G --auto-map-locations --auto-map-bindings -o spv 0.{stage}")
        if read.returncode:
            log = re.sub(r".*compilation terminated.*", "", read.stdout + read.stderr)
            raise explain(source, log.replace(f"0.{stage}:", "0:").replace("'' : ", ""), author)
        written = run("spirv-cross --es --version 300 --remove-unused-variables spv")
    if written.returncode or "#extension" in written.stdout:
        cause = written.stderr.strip() or "it needs an OpenGL extension"
        raise MarchlineError(
            f"This shader cannot be translated to WebGL 2: {cause}",
            Position(author, 1) if author else None,
        )
    return written.stdout


def _tidied(text: str) -> str:
    """Smaller, and with the same lines for the same function in any program."""
    text = re.sub(r"^(#version|precision) .*\n|\bhighp |^ +", "", text, flags=re.MULTILINE)
    text = re.sub(r"\b_?webgl_", "marchline_", text)  # WebGL reserves these
    text = _without_choices(text)
    # Temporaries are numbered through the whole shader. Count them afresh in each function.
    globals_ = set(re.findall(r"^(?:const|struct) (?:\w+ )?(_\d+)\b", text, re.MULTILINE))

    def renumbered(function: str) -> str:
        names = dict.fromkeys(re.findall(r"\b_\d+\b", function))
        new = {name: f"_{number}t" for number, name in enumerate(names) if name not in globals_}
        return re.sub(r"\b_\d+\b", lambda found: new.get(found[0], found[0]), function)

    return HEAD + "\n".join(map(renumbered, text.split("\n\n")))


def _without_choices(text: str) -> str:
    """Compute both values and select one, where that is cheap and has no side effect.

    Chromium's software renderer takes twice as long to compile a loop for each such branch in it.
    """
    types = {name: kind for kind, name in re.findall(r"^(\w+) (_\d+);", text, re.MULTILINE)}
    functions = set(re.findall(r"^\w+ (\w+)\(.*\)\n\{", text, re.MULTILINE))

    def selected(found: re.Match[str]) -> str:
        test, name, yes, no = found.groups()
        kind, calls = types.get(name, ""), re.findall(r"(\w+)\(", found[0])
        if functions.intersection(calls) or re.search(r"\btex|\bmodf|\[", found[0]):
            return found[0]
        if kind == "bool":
            return f"{name} = mix(float({no}), float({yes}), {test}) > 0.5;"
        if kind == "float" or re.fullmatch(r"vec\d", kind):
            tests = test if kind == "float" else f"b{kind}({test})"
            return f"{name} = mix({no}, {yes}, {tests});"
        return found[0]

    return CHOICE.sub(selected, text)


def _numbers(constant: str) -> list[float]:
    """`vec3(0.5)` is three halves."""
    constant = re.sub(r"vec(\d)\(([^,()]*)\)", lambda v: f"({f'{v[2]},' * int(v[1])})", constant)
    words = re.findall(r"true|false|(?<![\w.\[])-?\d+\.?\d*(?:e[-+]?\d+)?", constant)
    return [float({"true": "1", "false": "0"}.get(word, word)) for word in words]
