"""`effects`."""

import logging
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from marchline.cli.app import Plugins, app
from marchline.errors import MarchlineError, did_you_mean, raise_all

if TYPE_CHECKING:
    from marchline.glsl import Uniform, Value
    from marchline.plugin import Option, Registered

log = logging.getLogger("marchline")


@app.command()
def effects(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="Show this one, or a .glsl file, in full."),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """List effects, filters, transitions and formulas, with their parameters and origin."""
    from marchline.plugin import discover
    from marchline.timeline.shaders import SUFFIXES

    registry = discover(plugins or ())
    for error in registry.broken:
        log.warning("%s", error)
    kinds: dict[str, dict[str, Registered[Any]]] = {
        "effect": registry.effects,
        "filter": registry.filters,
        "transition": registry.transitions,
        "formula": registry.formulas,
    }
    if name is not None:
        found = [_details(kind, named[name]) for kind, named in kinds.items() if name in named]
        if not found and name.lower().endswith(SUFFIXES):
            found = [_details(*_from_file(Path(name)))]
        if not found:
            hint = did_you_mean(name, (known for named in kinds.values() for known in named))
            raise MarchlineError(f'No plugin is named "{name}".{hint}')
        print("\n\n".join("\n".join(lines) for lines in found))
        return

    unreadable = []
    for kind, named in kinds.items():
        print(f"{kind.capitalize()}s")
        for _, entry in sorted(named.items()):
            try:
                print(_overview(entry))
            except MarchlineError as error:
                unreadable.append(error)
        print()
    if registry.functions:
        print("Expression functions")
        print(*table([(n, f.origin) for n, f in sorted(registry.functions.items())]), "", sep="\n")
    print("For defaults, ranges and help: marchline effects NAME")
    raise_all(unreadable)


def _from_file(path: Path) -> tuple[str, "Registered[Any]"]:
    """The function that it defines decides its kind. With none, it is a faulty effect."""
    from marchline.glsl import read_shader
    from marchline.plugin import Effect, Filter, Formula, Registered, Transition

    functions, kinds = read_shader(path).functions, (Effect, Filter, Transition, Formula)
    kind = next((kind for kind in kinds if functions & kind.ENTRIES.keys()), Effect)
    return kind.__name__.lower(), Registered(kind(path.stem, path), str(path))


def _declared(entry: "Registered[Any]") -> "dict[str, Uniform]":
    from marchline.timeline.images import images_of
    from marchline.timeline.shaders import follows_notes

    shader = entry.item.read()
    notes = {name: uniform for name, uniform in shader.uniforms.items() if follows_notes(uniform)}
    return shader.parameters | notes | ({} if entry.item.build else images_of(shader))


def _overview(entry: "Registered[Any]") -> str:
    shader = entry.item.read()
    parameters = f"Parameters: {', '.join([*entry.item.options, *_declared(entry)]) or 'none'}"
    indent = " " * 6
    body = (
        textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)
        for text in (shader.summary, parameters)
        if text
    )
    return "\n".join([f"  {entry.item.name}: {entry.origin}", *body])


def _details(kind: str, entry: "Registered[Any]") -> Iterator[str]:
    shader = entry.item.read()
    yield f"{entry.item.name} ({kind})"
    if shader.summary:
        yield textwrap.fill(shader.summary, 100)
    yield f"\nOrigin: {entry.origin}\nSource: {shader.path}"
    if getattr(entry.item, "animate", None):
        yield "Python animates it."
    rows = [
        *map(_option, entry.item.options.values()),
        *map(_parameter, _declared(entry).values()),
    ]
    yield "\nParameters:" + ("" if rows else " none")
    if rows:
        yield from table([("name", "type", "default", "range", ""), *rows])
    if shader.defaults:
        yield "\nShot defaults:"
        yield textwrap.indent(textwrap.dedent(shader.defaults).strip(), "  ")


def _option(option: "Option") -> tuple[str, ...]:
    default = "(required)" if option.is_required else _spelt(option.default)
    choices = f" One of {', '.join(option.choices)}." if option.choices else ""
    return option.name, option.noun, default, "", (option.help + choices).strip()


def _parameter(uniform: "Uniform") -> tuple[str, ...]:
    if uniform.is_array:  # the only arrays among parameters are those of notes
        return uniform.name, "part", uniform.name, "", uniform.help
    kind = "colour" if uniform.is_color else uniform.type.replace("sampler2D", "image")
    span = " to ".join(map(_spelt, uniform.range or ()))
    return uniform.name, kind, _spelt(uniform.default), span, uniform.help


def _spelt(value: "Value") -> str:
    """A value as a timeline would write it."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_spelt, value))}]"
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
