"""The part of Marchline that goes into an archive: what the player imports, and no more."""

import ast
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from marchline.inputs import ENGINE
from marchline.pack import Files

PLAYER = "marchline.cli.packed"


def player_files() -> Files:
    """A package that is only passed through, as `render` is on the way to `render.gpu`, gets an
    empty __init__.py. Its own would bring in timelines, and YAML and plugins with them."""
    modules, waiting = set[Path](), ["marchline", PLAYER]
    while waiting:
        if (module := _file_of(waiting.pop())) and module not in modules:
            modules.add(module)
            waiting += _imports(ast.parse(module.read_bytes()))
    packages = (module.parent for module in modules if module.name == "__init__.py")
    shaders = {shader for package in set(packages) - {ENGINE} for shader in package.glob("*.glsl")}
    files = {f.relative_to(ENGINE.parent).as_posix(): f.read_bytes() for f in modules | shaders}
    folders = {folder for name in files for folder in PurePosixPath(name).parents[:-1]}
    return {f"{folder}/__init__.py": b"" for folder in folders} | files


def _file_of(name: str) -> Path | None:
    top, *rest = name.split(".")
    if top != "marchline" or not all(map(str.islower, rest)):  # `Source` is not source.py
        return None
    path = ENGINE.joinpath(*rest)
    return next(filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py"))), None)


def _imports(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            pass
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=str(module), names=names):
            yield from (module, *(f"{module}.{alias.name}" for alias in names))
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports(child)
