"""How an operation is declared: a function whose signature gives its options to every face."""

import contextlib
import inspect
from collections.abc import Callable, Generator, Mapping
from typing import Any, TypeAlias

from biasengine.data.declared import declared_option, options_in
from biasengine.operations.output import Output as Output
from biasengine.operations.workspace import Request, Workspace

Outputs: TypeAlias = Generator[Output, None, None]
"""What an operation gives: each result as soon as it is ready."""


class Operation:
    """A function `(work, request, options, *, …)`, with its usage as a `command` and as a `statement`.

    Its options are its keyword-only parameters, and the fields of the record `options` if it takes one.
    """

    def __init__(
        self, function: Callable[..., Outputs | None], command: str, statement: str | None, reads_files: bool
    ) -> None:
        self.function, self.command, self.statement = function, command, statement
        self.reads_files, self.doc = reads_files, inspect.cleandoc(function.__doc__ or "")
        taken = inspect.signature(function).parameters
        self._record = taken["options"].annotation if "options" in taken else None
        self._fields = [*options_in(self._record)] if self._record else []
        own = [
            declared_option(p.name, p.annotation, p.default)
            for p in taken.values()
            if p.kind is p.KEYWORD_ONLY
        ]
        self.options = {option.name: option for option in (*own, *self._fields)}

    def run(self, work: Workspace, request: Request, given: Mapping[str, Any]) -> Outputs:
        """Do the work, with the options that were `given` by keyword."""
        fields, values = {field.keyword for field in self._fields}, {**work.defaults_for(given), **given}
        own = {name: value for name, value in given.items() if name not in fields}
        if self._record:
            own["options"] = self._record(**{name: values[name] for name in fields & values.keys()})
        yield from self.function(work, request, **own) or ()

    def show(self, work: Workspace, request: Request, given: Mapping[str, Any]) -> None:
        """Do the work, with options by the names that users write, and write each result as it comes."""
        keywords = {self.options[name].keyword: value for name, value in given.items()}
        with contextlib.closing(self.run(work, request, keywords)) as outputs:
            for place, output in enumerate(outputs):
                work.show(output, request.json_keys, "" if place else request.caption)


OPERATIONS: dict[str, Operation] = {}
"""The operations of the modules that have been imported, by their commands' names."""


def operation(
    command: str, statement: str | None = None, *, reads_files: bool = True
) -> Callable[[Callable[..., Outputs | None]], Operation]:
    """Declare an operation by its usage as a command, and as a statement. Its docstring is its help."""

    def declare(function: Callable[..., Outputs | None]) -> Operation:
        declared = OPERATIONS[command.split()[0]] = Operation(function, command, statement, reads_files)
        return declared

    return declare
