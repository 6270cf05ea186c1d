"""How a statement is defined: its usage, its options and the function that runs it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from biasengine.core.errors import ExpressionError, InputError, choices
from biasengine.data.options import declared_options, option_name, option_value
from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import Block
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement


@dataclass(frozen=True)
class Output:
    """A statement's result: for people, and for `--json`."""

    blocks: Iterable[Block]
    record: Mapping[str, Any]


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
RESERVED = frozenset(
    {"load", "let", "compare", "errors", "explain", "diff", "plan", "apply", "search", "predict", "ask"}
    | {"save", "plugin", "reload", "biases", "set", "show", "include", "history", "help", "quit"}
)
"""The statements that no plan may be named after. Any later one gives way, so that old scripts still run."""


def register(usage: str, *options: Parameter, reads_files: bool = False) -> Callable[[Handler], Handler]:
    """Register a statement under the first word of its `usage`. Its docstring is its help."""

    def enter(run: Handler) -> Handler:
        takes_paths = any(word in usage for word in ("FILE", "MODEL"))
        STATEMENTS[usage.split()[0]] = Definition(
            usage, run, {p.name: p for p in options}, reads_files, takes_paths
        )
        return run

    return enter


def parameters_of(word: str, state: ScriptState) -> dict[str, Parameter]:
    """The options that a statement takes."""
    entry = STATEMENTS[word]
    return {**(declared_options(state.session.registry) if entry.reads_files else {}), **entry.options}


def options_of(statement: Statement, state: ScriptState) -> tuple[dict[str, Any], dict[str, Any]]:
    """The statement's own options as values, and those for reading files as they were written."""
    known, own, reading = parameters_of(statement.word, state), {}, {}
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
