"""A plugin's load-time step: the options that it declares, is given, and what it returns."""

import inspect
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from marchline.errors import MarchlineError, Position
from marchline.glsl import Shader, Values
from marchline.plugin.clock import Clock

Animate: TypeAlias = Callable[[Clock, Values], Values]


@dataclass(frozen=True, eq=False)
class Built:
    """What `build` returns."""

    source: str | None = None  # GLSL in place of the plugin's own, read as if from the same folder
    values: Values = field(default_factory=dict)  # for uniforms, which are then not parameters
    includes: Sequence[Path] = field(default=(), kw_only=True)  # GLSL files that follow the source
    animate: Animate | None = None  # in place of an effect's own


@dataclass(frozen=True)
class File:
    """A file that a timeline names."""

    path: Path
    data: bytes = field(repr=False)
    # Reads a file that this one names, such as a model's buffers.
    beside: Callable[[str], "File"] = field(compare=False, repr=False)


@dataclass(frozen=True)
class Step:
    """One use of a formula. The built source runs it with `{function}(orbit)`."""

    name: str
    function: str
    shader: Shader


class ParameterError(MarchlineError):
    """Raised by `build` to report a mistake at the line where the named parameter is given."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(message)
        self.parameter = parameter


NOUNS = {
    str: "text",
    int: "int",
    float: "float",
    bool: "bool",
    File: "file",
    Step: "formula",
}


@dataclass(frozen=True)
class Option:
    """A parameter that is fixed when the timeline loads: one of `build`'s own."""

    name: str
    kind: type  # a key of NOUNS
    choices: tuple[str, ...]
    is_list: bool
    is_required: bool
    default: Any
    help: str

    @property
    def noun(self) -> str:
        return ("word" if self.choices else NOUNS[self.kind]) + " list" * self.is_list


def options_of(build: Callable[..., Built]) -> dict[str, Option]:
    try:
        hints = typing.get_type_hints(build, include_extras=True)
        parameters = inspect.signature(build).parameters
        return {name: _option(each, hints.get(name)) for name, each in parameters.items()}
    except (NameError, TypeError, ValueError) as error:
        raise MarchlineError(f"Cannot use this build(): {error}.", defined_at(build)) from None


def defined_at(function: Callable[..., object]) -> Position | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Position(Path(code.co_filename), code.co_firstlineno) if code else None


def _option(parameter: inspect.Parameter, hint: Any) -> Option:
    help_text, is_list, choices = "", False, ()
    while origin := get_origin(hint):
        first, *rest = (argument for argument in get_args(hint) if argument is not NoneType)
        if origin is Annotated:
            hint, help_text = first, str(rest[0])
        elif origin is Literal:
            hint, choices = type(first), get_args(hint)
        elif origin is list and not is_list:
            hint, is_list = first, True
        elif origin in (Union, UnionType) and not rest:
            hint = first
        else:
            break
    if hint not in NOUNS or (choices and hint is not str):
        raise TypeError(
            f'annotate "{parameter.name}" as str, int, float, bool, File, Step, a Literal of words'
            " or a list of one of those"
        )
    is_required = parameter.default is parameter.empty
    default = None if is_required else parameter.default
    return Option(parameter.name, hint, choices, is_list, is_required, default, help_text)
