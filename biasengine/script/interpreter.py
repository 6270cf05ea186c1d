"""The one interpreter behind the prompt, a file, `-c` and standard input."""

import re
from collections.abc import Iterable
from pathlib import Path

from biasengine.core import messages
from biasengine.core.errors import BiasEngineError, ExpressionError, InputError, Span, choices
from biasengine.core.files import STANDARD_STREAM, Source
from biasengine.language.parse import within
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, STAGE_KINDS
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, logical_lines, parse_statement

_DEEPEST_INCLUDE = 20
_FIRST_WORD = re.compile(r"\s*([A-Za-z_]\w*)(?![-.\w]|[^\x00-\x7f])")


class Interpreter(ScriptState):
    """Runs statements. One that fails, or is stopped by Ctrl-C, changes nothing."""

    def run_file(self, name: str) -> None:
        if len(self.scripts) >= _DEEPEST_INCLUDE or any(_same_file(name, other) for other in self.scripts):
            raise InputError(
                f"{name} includes itself, or includes are nested too deeply", "Remove one `include`."
            )
        self.scripts.append(name)
        try:
            self.run_lines(Source(name).lines(), "standard input" if name == STANDARD_STREAM else name)
        finally:
            self.scripts.pop()

    def run_lines(self, lines: Iterable[str], file: str | None) -> None:
        """Run statements until one fails or says `quit`."""
        outermost = len(self.scripts) <= (file not in (None, "-c"))
        for source in logical_lines(lines, file):
            word = self.run_statement(source)
            if outermost and word not in ("history", "quit"):
                self.history.append(source.text)
            if self.finished:
                break

    def run_statement(self, source: Span) -> str:
        """Run one statement, and give its word."""
        messages.forget_notices()
        self._check_first_word(source)
        statement, last = parse_statement(source, self.named), self.last
        try:
            if output := STATEMENTS[statement.word].run(self, statement):
                output.show(self.as_json, {"statement": statement.word})
        except BaseException as error:
            self.last = last
            if isinstance(error, BiasEngineError):
                _add_location(error, statement)
            raise
        return statement.word

    def _check_first_word(self, source: Span) -> None:
        registry, found = self.registry, _FIRST_WORD.match(source.text)
        if not found or found[1] in STATEMENTS or found[1] in self.named:
            return
        if not registry.lookup(found[1], *STAGE_KINDS, *AFTER_ARROW_KINDS, "metric"):
            known = [
                *STATEMENTS,
                *self.named,
                *(offer.name for offer in registry.offers(*STAGE_KINDS)),
            ]
            hint = choices(found[1], known, "statements, plans and biases")
            if found[1] == "exit":
                hint = "To stop, write `quit`."
            elif source.text[found.end() :].lstrip().startswith("="):
                hint = f"To name a plan, write: let {found[1]} = …"
            message = f"there is no statement, plan or bias called `{found[1]}`"
            raise ExpressionError(message, hint, span=within(source, *found.span(1)))


def _same_file(first: str, second: str) -> bool:
    return Path(first).resolve() == Path(second).resolve()


def _add_location(error: BiasEngineError, statement: Statement) -> None:
    """Make an error say which statement failed, whatever other place it names."""
    here = statement.span
    if error.span is None and error.file is None:
        error.span = here
    elif here.file and (
        error.file or not error.span or (error.span.file, error.span.line) != (here.file, here.line)
    ):
        note = f"From {here.file}, line {here.line_number()}:\n{here.underlined()}"
        error.hint = f"{error.hint}\n{note}" if error.hint else note
