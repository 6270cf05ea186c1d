"""How a statement is defined: its usage, its options and the function that runs it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from biasengine.core.errors import ExpressionError, InputError, choices
from biasengine.data.declared import DeclaredOption
from biasengine.data.options import declared_options, option_name, option_value
from biasengine.operations.declaring import Operation, Output
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, home_expanded, matching_files

Handler = Callable[[ScriptState, Statement], Output | None]


@dataclass(frozen=True)
class Definition:
    """A statement's usage line, the function that runs it, and its own options."""

    usage: str
    run: Handler
    options: Mapping[str, Parameter]
    reads_files: bool
    """Whether it also takes the options that say how to read files."""
    takes_paths: bool

    @property
    def doc(self) -> str:
        """The text that `help` shows."""
        return inspect.cleandoc(self.run.__doc__ or "")

    @property
    def summary(self) -> str:
        """The first line of that text."""
        return self.doc.partition("\n")[0]


STATEMENTS: dict[str, Definition] = {}


def register(usage: str, *options: Parameter, reads_files: bool = False) -> Callable[[Handler], Handler]:
    """Register a statement under the first word of its `usage`. Its docstring is its help."""

    def enter(run: Handler) -> Handler:
        takes_paths = any(word in usage for word in ("FILE", "MODEL"))
        STATEMENTS[usage.split()[0]] = Definition(
            usage, run, {p.name: p for p in options}, reads_files, takes_paths
        )
        return run

    return enter


def register_operation(operation: Operation, usage: str) -> None:
    """Register an operation as the statement with this `usage`."""

    def run(state: ScriptState, statement: Statement) -> None:
        request, words = state.request(statement), statement.words
        if "CASE" in usage:
            request.cases = [(word.text, "id" if word.quoted else "number") for word in words]
        else:
            request.words = matching_files(word.text for word in words)
        operation.show(state, request, options_of(statement, state))

    run.__doc__ = operation.doc
    reads_files = operation.reads_files and "DATA" not in operation.command  # `load` reads the DATA
    register(usage, *operation.options.values(), reads_files=reads_files)(run)


def parameters_of(word: str, state: ScriptState) -> dict[str, Parameter]:
    """The options that a statement takes."""
    entry = STATEMENTS[word]
    return {**(declared_options(state.registry) if entry.reads_files else {}), **entry.options}


def options_of(statement: Statement, state: ScriptState) -> dict[str, Any]:
    """The statement's own options, as values. Those for reading files become the state's `reading`."""
    known, own, reading = parameters_of(statement.word, state), {}, {}
    for written, given in statement.options.items():
        name, span = option_name(written), statement.option_spans[written]
        if name not in known:
            raise ExpressionError(
                f"`{statement.word}` has no option `{name}`", choices(name, known, "options"), span=span
            )
        try:
            value = _value(known[name], given)
        except InputError as error:
            raise ExpressionError(f"`{written}` cannot have this value", error.hint, span=span) from None
        if name in STATEMENTS[statement.word].options:
            own[name] = value
        else:
            reading[name] = given
    for name, option in STATEMENTS[statement.word].options.items():
        if option.default is REQUIRED and name not in own:
            raise ExpressionError(f"`{statement.word}` needs `{name}`", option.help, span=statement.span)
    state.reading = reading
    return own


def _value(option: Parameter, given: str | list[str]) -> Any:
    """An option's value, with the names of files as a shell would make them."""
    if isinstance(option, DeclaredOption) and option.metavar == "DATA":
        return tuple(matching_files(option_value(option, given)))
    if isinstance(option, DeclaredOption) and option.names_files:
        return option_value(option, [*map(home_expanded, [given] if isinstance(given, str) else given)])
    return option_value(option, given)
