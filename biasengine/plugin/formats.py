"""What a file format is."""

import abc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, ClassVar

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.core.files import Source


@dataclass(frozen=True)
class Expected:
    """What a reader should know of the use that its cases will be put to."""

    solved: bool = True
    """Whether every case must have a class."""
    features: tuple[str, ...] | None = None
    """The columns of the training table, if there is one, for matching by name."""
    class_name: str | None = None
    notes: dict[str, Any] = field(default_factory=dict)
    """What formats noted of the training files, for reading later ones alike. A model records it."""


@dataclass(frozen=True, eq=False)
class Rows:
    """A part of a file that holds cases."""

    cases: CaseBase
    render: Callable[[Mapping[str, Sequence[str]]], str] | None = None
    """This part's text as it was read, with more columns; for the first part, the header too."""


class Format(abc.ABC):
    """Reads, and perhaps writes, one kind of file.

    The constructor's parameters are options of the commands: `no_header` is `--no-header`, and `class_`
    is `--class`. `Annotated[str, "text"]` gives one its help.
    """

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Endings such as `.csv`. `*` takes the files that no other format of its kind claims."""
    holds: ClassVar[str] = "cases"
    """What `read` yields: for `cases`, `Rows`; for `sentences`, `biasengine_plugins.treebank.Treebank`."""

    @abc.abstractmethod
    def read(self, source: Source, expected: Expected) -> Iterator[Any]:
        """The file in parts of a bounded size, so that `predict` can stream."""

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        """Write cases. Give a `notice` of anything that the format loses."""
        raise InputError(
            f"cases cannot be written as {self.name}", "Write a .yaml file, which holds any case."
        )
