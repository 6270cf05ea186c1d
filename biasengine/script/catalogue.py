"""The one table of statements, from which come their running, their help and their completion."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import Block
from biasengine.script.syntax import Statement

if TYPE_CHECKING:
    from biasengine.script.interpreter import Interpreter


@dataclass(frozen=True)
class Output:
    """A statement's result: for people, and for `--json`."""

    blocks: Iterable[Block]
    record: Mapping[str, Any]


Handler = Callable[["Interpreter", Statement], Output | None]


@dataclass(frozen=True)
class Entry:
    usage: str
    run: Handler
    options: Mapping[str, Parameter]
    reads_files: bool
    """Whether it also takes the options that say how to read files."""
    takes_paths: bool

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.run.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


STATEMENTS: dict[str, Entry] = {}


def statement(usage: str, *options: Parameter, reads_files: bool = False) -> Callable[[Handler], Handler]:
    """Enter a statement under the first word of its `usage`. Its docstring is its help."""

    def enter(run: Handler) -> Handler:
        takes_paths = "FILE" in usage or "MODEL" in usage
        STATEMENTS[usage.split()[0]] = Entry(
            usage, run, {p.name: p for p in options}, reads_files, takes_paths
        )
        return run

    return enter
