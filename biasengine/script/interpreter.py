"""The one interpreter behind the prompt, a file, `-c` and standard input."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from biasengine.core import messages
from biasengine.core.errors import BiasEngineError, ExpressionError, InputError, Span, choices
from biasengine.core.files import STANDARD_STREAM, Source, refuse_overwrite
from biasengine.data.options import declared_options, option_name, option_value
from biasengine.data.settings import RUN_OPTIONS
from biasengine.language.parse import parse, within
from biasengine.language.print import quoted
from biasengine.model.session import Session
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.plugin.hooks import PHASES
from biasengine.plugin.parameters import Parameter
from biasengine.report.terminal import show, show_json
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.syntax import Statement, Written, logical_lines, parse_statement
from biasengine.script.workspace import Workspace

_DEEPEST_INCLUDE = 20
_FIRST_WORD = re.compile(r"\s*([A-Za-z_]\w*)(?![-.\w]|[^\x00-\x7f])")


class Interpreter:
    """A statement changes the interpreter only once it has succeeded, so an error or Ctrl-C loses nothing."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.loaded: Workspace | None = None
        self.last: Written | None = None
        self.history: list[str] = []
        self.preamble = _settings_as_statements(session)
        """What a script needs to start as this interpreter did."""
        self.finished = False
        self._scripts: list[str] = []

    def run_file(self, name: str) -> None:
        if len(self._scripts) >= _DEEPEST_INCLUDE or any(_same_file(name, other) for other in self._scripts):
            raise InputError(
                f"{name} includes itself, or includes are nested too deeply", "Remove one `include`."
            )
        self._scripts.append(name)
        try:
            self.run_lines(Source(name).lines(), "standard input" if name == STANDARD_STREAM else name)
        finally:
            self._scripts.pop()

    def run_lines(self, lines: Iterable[str], file: str | None) -> None:
        """Run statements until one fails or says `quit`."""
        outermost = len(self._scripts) <= (file not in (None, "-c"))
        for whole in logical_lines(lines, file):
            word = self.run(whole)
            if outermost and word not in ("history", "quit"):
                self.history.append(whole.text)
            if self.finished:
                break

    def run(self, whole: Span) -> str:
        """Run one statement, and give its word."""
        messages.forget_notices()
        self._check_first_word(whole)
        statement, last = parse_statement(whole, self.session.named), self.last
        try:
            if output := STATEMENTS[statement.word].run(self, statement):
                if self.session.as_json:
                    show_json({"statement": statement.word, **output.record})
                else:
                    show(output.blocks)
        except BaseException as error:
            self.last = last
            if isinstance(error, BiasEngineError):
                _locate(error, statement)
            raise
        return statement.word

    def _check_first_word(self, whole: Span) -> None:
        registry, found = self.session.registry, _FIRST_WORD.match(whole.text)
        if not found or found[1] in STATEMENTS or found[1] in self.session.named:
            return
        if not registry.lookup(found[1], *PHASES, "learner", "metric"):
            known = [*STATEMENTS, *self.session.named, *(offer.name for offer in registry.offers(*PHASES))]
            hint = choices(found[1], known, "statements, plans and biases")
            if found[1] == "exit":
                hint = "To stop, write `quit`."
            elif whole.text[found.end() :].lstrip().startswith("="):
                hint = f"To name a plan, write: let {found[1]} = …"
            message = f"there is no statement, plan or bias called `{found[1]}`"
            raise ExpressionError(message, hint, span=within(whole, *found.span(1)))

    @property
    def workspace(self) -> Workspace:
        if self.loaded is None:
            raise InputError("no cases are loaded", 'Load some first: load "cases.yaml"')
        return self.loaded

    def plans(self, statement: Statement) -> list[tuple[str, Plan]]:
        """The statement's plans; without any, the last one used, or else the task's own."""
        written = statement.plans or [self.last or self._recommended()]
        plans = [(each.text, self.session.plan(each.tree)) for each in written]
        self.last = None if written[-1].text == RECOMMENDED else written[-1]  # which changes with the task
        return plans

    def _recommended(self) -> Written:
        task = self.session.task_of(self.workspace.cases)
        return Written(RECOMMENDED, self.session.named.get(RECOMMENDED) or parse(task.recommended))

    def parameters(self, word: str) -> dict[str, Parameter]:
        """The options that a statement takes."""
        entry = STATEMENTS[word]
        return {**(declared_options(self.session.registry) if entry.reads_files else {}), **entry.options}

    def options(self, statement: Statement) -> tuple[dict[str, Any], dict[str, Any]]:
        """The statement's own options as values, and those for reading files as they were written."""
        known, own, reading = self.parameters(statement.word), {}, {}
        for written, given in statement.options.items():
            name, span = option_name(written), statement.option_spans[written]
            if name not in known:
                raise ExpressionError(
                    f"`{statement.word}` has no option `{name}`", choices(name, known, "options"), span=span
                )
            try:
                value = option_value(known[name], given)
            except InputError as error:
                raise ExpressionError(f"`{written}` cannot have this value", error.hint, span=span) from None
            if name in STATEMENTS[statement.word].options:
                own[name] = value
            else:
                reading[name] = given
        return own, reading

    def refuse_overwrite(self, path: str) -> None:
        refuse_overwrite(
            path, [*self._scripts, *(self.loaded.files if self.loaded else ()), *self.session.registry.files]
        )


def _settings_as_statements(session: Session) -> list[str]:
    changed = {
        name: session.run[name]
        for name in ("seed", "folds")
        if session.run[name] != RUN_OPTIONS[name].default
    }
    settings = " ".join(f"{name}={quoted(str(value))}" for name, value in (changed | session.options).items())
    return [
        *(f"plugin {quoted(file)}" for file in session.registry.files),
        *[f"set {settings}"] * bool(settings),
    ]


def _same_file(first: str, second: str) -> bool:
    return Path(first).resolve() == Path(second).resolve()


def _locate(error: BiasEngineError, statement: Statement) -> None:
    """Make an error say which statement failed, whatever other place it names."""
    here = statement.span
    if error.span is None and error.file is None:
        error.span = here
    elif here.file and (
        error.file or not error.span or (error.span.file, error.span.line) != (here.file, here.line)
    ):
        note = f"From {here.file}, line {here.line_number()}:\n{here.underlined()}"
        error.hint = f"{error.hint}\n{note}" if error.hint else note
