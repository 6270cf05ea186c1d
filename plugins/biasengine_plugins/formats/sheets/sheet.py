"""What a table format hands over, and the small helpers that all formats of cases share."""

import contextlib
import itertools
import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from biasengine.plugin import InputError, Source
from biasengine_plugins.formats.sheets.cells import Cells
from biasengine_plugins.formats.sheets.numbers import Numbers

Record: TypeAlias = tuple[int, list[str]]
"""A line number, and that line's cells."""
SparseRecord: TypeAlias = tuple[int, dict[int, str]]
"""A line number, and the cells that the line gives, by column."""
Show: TypeAlias = Callable[[Sequence[str], Iterable[Sequence[str]], bool], str]
"""Rows as text, given their header and whether they open the output."""

PADDING = " \t"
"""What may stand around a cell. A no-break space is part of its word."""

_Item = TypeVar("_Item")
_WEIGHT = re.compile(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


@dataclass
class Sheet:
    """Rows that have the same columns. A column whose name in `header` is empty is no feature."""

    header: list[str]
    line: int
    """The header's line, or else the first row's."""
    records: Iterable[Record] | Iterable[SparseRecord]
    """A list, if they have all been read; else they are read as they are needed."""
    show: Show
    headed: bool = True
    spell: Callable[[str], str] = str
    """How a value that is added becomes a cell."""
    numbers: Numbers | None = None
    value: Callable[[str], str] | None = None
    """What a cell means, if that is not as the format says."""
    cells: Cells | None = None
    """All the cells, in place of `records`, where the table is held by column."""
    row_names: int | None = None
    """A column without a name that holds the ids."""
    weights: int | None = None
    """A column without a name that holds the weights, which the format has checked; empty for 1."""
    row_to_a_line: bool = True
    """Whether the number of lines in the file tells the number of rows."""
    omitted: list[str] | None = None
    """Where the records are sparse: each column's cell in a row that leaves it out.

    The last column then holds the row's text, and `show` gets that in place of all the cells.
    """


@contextlib.contextmanager
def located(source: Source | None, line: int | None = None) -> Iterator[None]:
    """Give the errors raised within a file and a line, where they lack one."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.line = source.name if source else None, error.line or line
        raise


def arrived(source: Source, items: Iterator[_Item], most: int) -> Iterator[_Item]:
    """The next `most` of the items that are read from `source`; from an open pipe, those that have come."""
    wanted = itertools.islice(items, most)
    for item in wanted:
        yield item
        if not source.is_open_pipe:
            yield from wanted
        elif source.would_wait():
            return


def refuse_empty(source: Source, hint: str) -> None:
    """A file without cases is a mistake, but a pipe may close before any has come."""
    if not source.is_open_pipe:
        raise InputError("holds no cases", hint)


class Ids:
    """The ids of one file so far, with their lines."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}

    def add(self, ids: Iterable[str], lines: Iterable[int]) -> None:
        """Note more ids, and refuse one that has come before."""
        for given, line in zip(ids, lines, strict=True):
            if given in self.lines:
                raise InputError(
                    f"the id `{given}` is given twice, first on line {self.lines[given]}",
                    "Give each case an id of its own.",
                    line=line,
                )
            if given:
                self.lines[given] = line


def weight_of(text: object) -> float:
    """The case weight that a file gives as `text`."""
    if not (isinstance(text, str) and _WEIGHT.fullmatch(text) and math.isfinite(weight := float(text))):
        hint = "Give a finite number from 0 up, such as 3 or 0.5."
        raise InputError(f"the weight is `{str(text)[:40]}`", hint)
    return weight


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 row`, `2,000 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fresh(name: str, taken: Container[str]) -> str:
    """`name`, numbered if a column has it already."""
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)
