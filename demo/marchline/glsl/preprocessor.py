"""pcpp, a C preprocessor, taught GLSL's tokens and directives. It is slow to import."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pcpp

from marchline.errors import MarchlineError, Position
from marchline.glsl.lexer import Lexeme, Pragma, lex

MAX_DEPTH = 32  # of includes
MAX_EXPANSION = 500_000  # tokens that the macros of one shader may produce
MAX_SHIFT = 63
# The engine sets the version, and errors name the file's real lines.
IGNORED = ("version", "extension", "line", "warning")

Include = Callable[[str, Position], tuple[str, Path] | None]


class PasteLexer:
    """What pcpp reads the result of `##` with. Its own would split `1.0`."""

    def clone(self) -> "PasteLexer":
        return PasteLexer()

    def input(self, text: str) -> None:
        self._lexemes = lex(text, Path())

    def token(self) -> Lexeme | None:
        return next(self._lexemes, None)


class Preprocessor(pcpp.Preprocessor):  # type: ignore[misc]
    """`include(name, position)` gives a file's text and path, or None if it has come in before."""

    def __init__(self, macros: Mapping[str, int], include: Include) -> None:
        super().__init__()
        self.pragmas: list[Pragma] = []
        self._include, self._budget, self._nesting = include, MAX_EXPANSION, 0
        self._file = Path()
        self._evaluator: Any = self.evaluator  # type: ignore[has-type]
        self.lexer, self.evaluator = PasteLexer(), self._evaluate
        self.expand_filemacro = self.expand_countermacro = self.auto_pragma_once_enabled = False
        self.macros.clear()
        for name, value in macros.items():
            self.define(self.tokenize(f"{name} {value}"))

    def run(self, text: str, path: Path) -> Iterator[Lexeme]:
        self._at = Position(path)
        self._next = text, path
        try:
            yield from self.parsegen("")
        except RecursionError:
            raise MarchlineError("Macros are nested too deeply here.", self._at) from None
        except (IndexError, AttributeError, TypeError, ValueError):  # pcpp trusts the syntax
            raise MarchlineError("Cannot read this directive or macro.", self._at) from None

    def group_lines(self, *_: object) -> Iterator[list[Lexeme]]:
        text, path = self._next
        line = []
        for lexeme in lex(text + "\n\n", path):
            line.append(lexeme)
            if lexeme.value == "\n":
                yield line
                line = []
        if line:  # it ends in a comment that was never closed
            yield line

    def include(self, words: list[Lexeme], line: list[Lexeme]) -> Iterator[Lexeme]:
        at, name = line[0].position, "".join(word.value for word in words).removesuffix(";")
        if len(name) < 3 or name[0] + name[-1] not in ('""', "<>"):
            raise MarchlineError('Put the name in quotes, as in #include "shapes".', at)
        if self.include_depth > MAX_DEPTH:
            raise MarchlineError(f"Includes are nested more than {MAX_DEPTH} deep.", at)
        if included := self._include(name[1:-1], at):
            yield from self.run(*included)

    def define(self, words: list[Lexeme] | str) -> None:
        if isinstance(words, str):  # pcpp's own: the date and the time
            return
        name, *rest = words
        if not rest or rest[0].value != "(":
            # pcpp wants a space after the name, and pastes only in macros with arguments.
            text = "".join(word.value for word in rest)
            pasted = "".join(part.strip() for part in text.split("##"))
            words = [name, Lexeme("CPP_WS", " ", name.source, 0), *lex(pasted, name.source)]
        super().define(words)

    def expand_macros(self, lexemes: list[Lexeme], expanding: list[str] | None = None) -> Any:
        self._nesting += 1
        if self._nesting == 2 and self.linemacro:
            self._at = Position(self._file, self.linemacro)
        elif self._nesting == 1 and lexemes:
            self._file = lexemes[0].source
        result = super().expand_macros(lexemes, expanding or [])
        self._nesting -= 1
        self._budget -= len(result) + 1 if self._nesting else 0
        if self._budget < 0:
            raise MarchlineError(f"Macros expand to more than {MAX_EXPANSION:,} tokens.", self._at)
        return result

    def _evaluate(self, words: list[Lexeme], **names: Any) -> Any:
        texts = [word.value for word in words if word.type != "CPP_WS"]
        for before, amount in itertools.pairwise(texts):
            if before == "<<" and not (amount.isdecimal() and int(amount) <= MAX_SHIFT):
                raise ValueError  # Python's integers would grow to any size
        return self._evaluator(" ".join(texts), **names)

    def on_directive_handle(self, directive: Lexeme, words: list[Lexeme], *_: object) -> bool:
        self._at = directive.position
        if directive.value == "pragma" and not words:
            raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)
        return True

    def on_directive_unknown(self, directive: Lexeme, words: list[Lexeme], *_: object) -> bool:
        text = "".join(word.value for word in words)
        if directive.value == "pragma":
            self.pragmas.append(Pragma(tuple(text.split()), directive.position))
        elif directive.value == "error":
            raise MarchlineError(f"#error {text}", directive.position)
        elif directive.value not in IGNORED:
            raise MarchlineError(f"GLSL has no #{directive.value}.", directive.position)
        return True

    def on_error(self, file: object, line: int, message: str) -> None:
        if message.startswith(("Could not evaluate", "Empty expression")):
            raise MarchlineError("This condition must be made of whole numbers.", self._at)
        if message.startswith("Unterminated"):
            message = "This has no #endif"
        raise MarchlineError(
            f"{message}.", Position(file, line) if isinstance(file, Path) else self._at
        )
