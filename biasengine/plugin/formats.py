"""What a file format is."""

import abc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, BinaryIO, ClassVar

from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError
from biasengine.core.files import Source


@dataclass(frozen=True)
class TableColumns:
    """The columns that a task reads from a table, to make features of its own from them.

    The task gets these columns as the features and the class, and all others as carried columns.

    Parameters
    ----------
    names
        The columns, in the order that they have in a file without a header.
    class_name
        Which of them is the class; the empty text for none.
    optional
        Those that a table may lack. They are then nil.
    format
        The format of files whose name tells none, or has one of the `suffixes`.
    find_names
        A function that names the columns of a file without a header, given its first rows and what is
        expected of it. Without one, they go by their order.
    takes_others
        Whether the first training table's other columns are read too, as in any table: the last, or the one
        that `--class` names, is the class, and the rest are features. With no other column but
        `frequency`, `freq` or `count`, or under `--class none`, there is no class.
    suffixes
        The endings that `format` takes over from other formats.
    synonyms
        For some of the `names`, others that a header may have instead, the preferred first.
    missing
        Cells that mean a missing value.
    """

    names: tuple[str, ...]
    class_name: str
    optional: tuple[str, ...] = ()
    format: str | None = None
    find_names: "Callable[[Sequence[Sequence[str]], Expected], Sequence[str]] | None" = None
    takes_others: bool = False
    suffixes: tuple[str, ...] = (".txt",)
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    missing: tuple[str, ...] = ()

    @property
    def features(self) -> tuple[str, ...]:
        """The columns other than the class."""
        return tuple(name for name in self.names if name != self.class_name)

    def as_trained(self, notes: Mapping[str, Any]) -> "TableColumns":
        """These columns with the others that they take, if the `notes` of a training table name those."""
        if not self.takes_others or "features" not in notes:
            return self
        others, class_name = [name for name in notes["features"] if name not in self.names], notes["class"]
        names = dict.fromkeys(filter(None, (*self.names, *others, class_name)))
        optional = () if class_name else tuple(others)
        return replace(self, names=tuple(names), class_name=class_name, optional=self.optional or optional)


@dataclass(frozen=True)
class Expected:
    """What a reader should know of the use that its cases will be put to.

    Parameters
    ----------
    solved
        Whether every case must have a class.
    features
        The feature columns of the training table, for matching by name; None for the first training file.
    class_name
        The class column of the training table.
    notes
        What formats noted of the training files, for reading later ones alike. A model records it.
    carry
        The column that each of `--group`, `--weight` and `--order` names, by flag. A table that has the
        column carries it along under the flag. A format may ignore this, and give the column as a feature.
    columns
        The columns that the task reads, if it declares any.
    carries_unused
        Whether the columns that the training table lacks are carried along.
    """

    solved: bool = True
    features: tuple[str, ...] | None = None
    class_name: str | None = None
    notes: dict[str, Any] = field(default_factory=dict)
    carry: Mapping[str, str] = field(default_factory=dict)
    columns: TableColumns | None = None
    carries_unused: bool = False


@dataclass(frozen=True, kw_only=True)
class FrameSource(Source):
    """A data frame as an input. It has no text, and only the built-in table formats are given one.

    Parameters
    ----------
    columns
        Each column's values, by its name.
    types
        The name of each column's type, such as `int`.
    """

    columns: Mapping[str, Symbols] = field(compare=False)
    types: Mapping[str, str] = field(compare=False)


@dataclass(frozen=True, eq=False)
class Rows:
    """A part of a file that holds cases.

    Parameters
    ----------
    cases
        The cases of this part.
    render
        A function that takes more columns, by name, and gives this part's text as it was read with those
        added; for the first part, the header too.
    file, lines
        The file's name and each case's line, for messages.
    """

    cases: CaseBase
    render: Callable[[Mapping[str, Sequence[str]]], str] | None = None
    _: KW_ONLY
    file: str | None = None
    lines: Sequence[int] = ()


class Format(abc.ABC):
    """Reads, and perhaps writes, one kind of file.

    The constructor's parameters are options of the commands: `no_header` is `--no-header`, and `class_`
    is `--class`. `Annotated[str, "text"]` gives one its help.

    Attributes
    ----------
    name
        What `--format` calls it.
    suffixes
        Endings such as `.csv`. `*` takes the files that no other format of its kind claims.
    holds
        What `read` yields: for `cases`, `Rows`; for `sentences`, `biasengine_plugins.treebank.Treebank`.
    writes_weights
        Whether `write` keeps the weights of the cases. If not, `biasengine cases` says that they are lost.
    """

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]] = ()
    holds: ClassVar[str] = "cases"
    writes_weights: ClassVar[bool] = False

    @classmethod
    def recognises(cls, source: Source) -> bool:
        """Whether a file whose ending no format claims is of this format.

        Parameters
        ----------
        source
            The file. Look at its name and at the files beside it; a pipe could not be read again.

        Returns
        -------
        bool
            By default, false.
        """
        return False

    @abc.abstractmethod
    def read(self, source: Source, expected: Expected) -> Iterator[Any]:
        """Read a file in parts of a bounded size, so that `predict` needs little memory.

        Parameters
        ----------
        source
            The file.
        expected
            What its cases are for.

        Yields
        ------
        Rows or Treebank
            Each part, of the kind that `holds` says.
        """

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        """Write cases, with a `notice` of anything that the format loses.

        Parameters
        ----------
        cases
            The cases.
        file
            An open file, which the caller closes.
        """
        raise InputError(
            f"cases cannot be written as {self.name}", "Write a .yaml file, which holds any case."
        )
