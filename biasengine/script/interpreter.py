"""The one interpreter behind the prompt, a file, `-c` and standard input."""

import re
from collections.abc import Iterable
from pathlib import Path

from biasengine.core import messages
from biasengine.core.errors import BiasEngineError, ExpressionError, InputError, Span, choices
from biasengine.core.files import STANDARD_STREAM, Source
from biasengine.language.lines import StatementText, logical_lines
from biasengine.language.nodes import Number, Text
from biasengine.language.parse import within
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, STAGE_KINDS
from biasengine.report.files.study import Finding
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.loops import Loop, is_loop, parse_loop, refuse_long_loop
from biasengine.script.naming import filled_item, plain_value, with_names_written_out
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, parse_statement

_DEEPEST_INCLUDE = 20
_FIRST_WORD = re.compile(r"\s*([A-Za-z_]\w*)(?![-.\w]|[^\x00-\x7f])")


class Interpreter(ScriptState):
    """Runs statements. One that fails, or is stopped by Ctrl-C, changes nothing."""

    _run_in_loop = 0
    """How many statements the outermost loop has run."""

    def run_file(self, name: str) -> None:
        if len(self.scripts) >= _DEEPEST_INCLUDE or any(_same_file(name, other) for other in self.scripts):
            raise InputError(
                f"{name} includes itself, or includes are nested too deeply", "Remove one `include`."
            )
        self.run_script(Source(name).lines(), name)

    def run_script(self, lines: Iterable[str], name: str) -> None:
        """Run the `lines` of the script that is called `name`."""
        self.scripts.append(name)
        try:
            self.run_lines(lines, "standard input" if name == STANDARD_STREAM else name)
        finally:
            self.scripts.pop()

    def run_lines(self, lines: Iterable[str], file: str | None) -> None:
        """Run statements until one fails or says `quit`."""
        outermost = len(self.scripts) <= (file is not None)
        for source in logical_lines(lines, file):
            word = self.run_statement(source)
            if outermost and word not in ("history", "quit"):
                self.history.append(source.text)
            if self.finished:
                break

    def run_statement(self, source: StatementText) -> str:
        """Run one statement, and give its word."""
        messages.forget_notices()
        if is_loop(source):
            self._run_loop(parse_loop(source, self.named))
            return "for"
        self._run_in_loop = self._run_in_loop + 1 if self.loop_values else 0
        refuse_long_loop(self._run_in_loop, source)  # what a loop includes is not counted beforehand
        self._check_first_word(source)
        statement, last = parse_statement(source), self.last
        try:
            self.execute(with_names_written_out(statement, self))
        except BaseException as error:
            self.last = last
            if isinstance(error, BiasEngineError):
                _add_location(error, statement)
            raise
        return statement.word

    def execute(self, statement: Statement) -> None:
        """Do what a statement says, and keep any new result for a report of them all."""
        before = self.result
        if output := STATEMENTS[statement.word].run(self, statement):
            request = self.request(statement)
            self.show(output, request.json_keys, request.caption)
        if self.result is not None and self.result is not before and statement.word != "include":
            self.findings.append(Finding.of(self.result, self.origin(statement)))

    def _run_loop(self, loop: Loop) -> None:
        """Run a loop. Afterwards its variable means what it did before."""
        outer, hidden = self.loop_values, self.named.get(loop.variable)
        if loop.variable in dict(outer):
            message = f"`{loop.variable}` is already the variable of a loop around this one"
            raise ExpressionError(message, "Give it another name.", span=loop.span)
        values = [filled_item(value, self) for value in loop.values]
        self._run_in_loop *= bool(outer)
        try:
            for value in values:
                self.named[loop.variable] = value
                self.loop_values = (*outer, (loop.variable, plain_value(value)))
                for source in loop.body:
                    self.run_statement(source)
                    if self.finished:
                        return
        except BiasEngineError as error:
            error.hint = f"{error.hint}\nIn the loop, {loop.variable} = {plain_value(value)}".lstrip()
            raise
        finally:
            self.loop_values = outer
            del self.named[loop.variable]
            self.named |= {loop.variable: hidden} if hidden else {}

    def refuse_unused_arguments(self) -> None:
        """Raise an error if the command line gave a value to a name that no `let` has made a variable."""
        for name in sorted(self.arguments.keys() - self.overridden.keys()):
            variables = [other for other, node in self.named.items() if isinstance(node, Number | Text)]
            message = f"the script has no `let {name} = …` of a number or a text"
            raise InputError(message, choices(name, variables, "variables"))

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
