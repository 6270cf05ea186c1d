"""What all table formats share: from rows of cells to cases."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeAlias

import numpy as np

from biasengine.plugin import (
    Batch,
    CaseBase,
    Classes,
    Expected,
    Format,
    InputError,
    Ints,
    Rows,
    Source,
    Symbols,
    Vocabulary,
    check_size,
    notice,
)
from biasengine_plugins.formats._decimals import DecimalCommas
from biasengine_plugins.formats._layout import CLASS, COLUMNS, Layout, TableOptions, invent_header, lay_out

Record: TypeAlias = tuple[int, list[str]]
"""A line number, and that line's cells."""
Show: TypeAlias = Callable[[Sequence[str], Iterable[Sequence[str]], bool], str]
"""Rows as text, given their header and whether they open the output."""

PADDING = " \t"
"""What may stand around a cell. A no-break space is part of its word."""

_CELLS_IN_A_PART = 1 << 18
_ROWS_IN_A_PART = 1 << 14
_TEXTS_KEPT_IN_A_STREAM = 1 << 17


@dataclass
class Sheet:
    """Rows that have the same columns. `line` is the header's, or else the first row's."""

    header: list[str]
    line: int
    records: Iterable[Record]
    show: Show
    headed: bool = True
    spell: Callable[[str], str] = str
    """How a value that is added becomes a cell."""
    decimals: DecimalCommas | None = None


@contextlib.contextmanager
def located(source: Source, line: int | None = None) -> Iterator[None]:
    """Give the errors raised within a file and a line, where they lack one."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.line = source.name, error.line or line
        raise


def headless(
    records: Iterator[Record],
    show: Show,
    options: TableOptions,
    expected: Expected,
    spell: Callable[[str], str] = str,
) -> list[Sheet]:
    """The sheet of a table without a header; none, if it has no rows."""
    for line, cells in records:
        try:
            check_size(1, len(cells) - 1)
            header = invent_header(len(cells), options, expected)
        except InputError as error:
            error.line = line
            raise
        return [Sheet(header, line, itertools.chain([(line, cells)], records), show, False, spell)]
    return []


class Ids:
    """The ids of one file so far, with their lines."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}

    def add(self, ids: Iterable[str], lines: Iterable[int]) -> None:
        for given, line in zip(ids, lines, strict=True):
            if given in self.lines:
                raise InputError(
                    f"the id `{given}` is given twice, first on line {self.lines[given]}",
                    "Give each case an id of its own.",
                    line=line,
                )
            if given:
                self.lines[given] = line


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass(frozen=True, kw_only=True)
class TableFormat(TableOptions, Format):
    """A format whose cases are rows of cells."""

    ragged_hint: ClassVar[str] = "Give every line one value for each column."

    def sheets(self, source: Source, expected: Expected) -> Iterable[Sheet]:
        """The file's rows. There is a new sheet wherever the columns may change."""
        raise NotImplementedError

    def value(self, cell: str) -> str:
        """What a cell means; the empty text for a missing value."""
        return cell

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        with located(source):
            yield from self.parts(self.sheets(source, expected), source, expected)

    def parts(self, sheets: Iterable[Sheet], source: Source, expected: Expected) -> Iterator[Rows]:
        reading = _Reading(self, source, expected)
        for sheet in sheets:
            yield from reading.parts(sheet)
        reading.report()


class _Reading:
    """One pass over one file."""

    def __init__(self, form: TableFormat, source: Source, expected: Expected) -> None:
        self.form, self.source, self.expected = form, source, expected
        self.vocabulary, self.ids, self.rows = Vocabulary(), Ids(), 0
        self.layout: Layout | None = None

    @functools.cached_property
    def length(self) -> int:
        """The file's lines, if it can be read twice: too large a table is refused before it is held."""
        name = self.source.name
        if (
            self.source.text is not None
            or name == "-"
            or name.startswith("/dev/")
            or not Path(name).is_file()
        ):
            return 0
        with self.source.binary() as file:
            return sum(block.count(b"\n") for block in iter(functools.partial(file.read, 1 << 20), b""))

    def value(self, cell: str) -> str:
        value = self.form.value(cell)
        return "" if value in self.form.missing else value

    def parts(self, sheet: Sheet) -> Iterator[Rows]:
        with located(self.source, sheet.line):
            check_size(1, sum(map(bool, sheet.header)) - 1)
            self.layout = layout = lay_out(sheet.header, self.form, self.expected)
        if self.expected.features is None:
            last = max(column for column, name in enumerate(sheet.header) if name)
            self.expected.notes[COLUMNS] = sheet.header[: last + 1]
        if self.expected.solved:
            check_size(self.rows + self.length - sheet.line, len(layout.features))
        records, size = iter(sheet.records), min(_ROWS_IN_A_PART, _CELLS_IN_A_PART // len(sheet.header))
        while True:
            lines: list[int] = []
            typed = Vocabulary(normalise=False)  # the cells as they stand, to be written back so
            rows = self.even(itertools.islice(records, size), len(sheet.header), lines)
            codes = typed.encode(itertools.chain.from_iterable(rows)).reshape(-1, len(sheet.header))
            if not lines:
                return
            cells = Symbols(codes, typed)
            cases = self.cases(sheet, layout, cells, lines)
            if not self.rows:
                self.doubt_header(sheet, layout, cells)
            yield Rows(
                cases, functools.partial(_render, sheet, cells, not self.rows), self.source.name, lines
            )
            self.rows += len(lines)
            if self.expected.solved:
                check_size(self.rows, len(layout.features))
            elif len(self.vocabulary) > _TEXTS_KEPT_IN_A_STREAM:
                self.vocabulary = Vocabulary()

    def even(self, records: Iterable[Record], width: int, lines: list[int]) -> Iterator[list[str]]:
        for line, cells in records:
            if len(cells) != width:
                values, columns = counted(len(cells), "value"), counted(width, "column")
                raise InputError(
                    f"this line has {values}, but the table has {columns}", self.form.ragged_hint, line=line
                )
            lines.append(line)
            yield cells

    def cases(self, sheet: Sheet, layout: Layout, cells: Symbols, lines: list[int]) -> CaseBase:
        codes = self.encode(sheet, cells, layout.features.items())
        batch = Batch.from_codes(list(layout.features), codes, self.vocabulary, layout.positions)
        if self.expected.columns:
            batch = batch.with_columns(self.expected.columns.features)
        carried = {}
        for key, column in layout.carried.items():
            if key in self.expected.carry:
                codes = self.encode(sheet, cells, [(sheet.header[column], column)])
                carried[key] = Symbols(codes[:, 0], self.vocabulary)
            else:
                carried[key] = cells[:, column].map(self.form.value)
        if self.form.id and "id" in carried:
            self.ids.add(carried["id"], lines)
        if layout.class_column is None:
            classes = Classes(np.full(len(lines), -1, np.int32), ())
        else:
            classes = Classes.plain(cells[:, layout.class_column].map(self.value))
        if self.expected.solved and classes.codes.min() < 0:
            raise InputError(
                f"this row has no class: its value for `{layout.class_name}` is missing",
                "Fill it in or delete the row. If another column is the class, name it with --class.",
                line=lines[classes.codes.argmin()],
            )
        return CaseBase(batch, classes, carried, layout.class_name)

    def encode(self, sheet: Sheet, cells: Symbols, columns: Collection[tuple[str, int]]) -> Ints:
        """Codes for the values in some columns, given by name and number. Each distinct cell is read once."""
        cells = cells[:, [column for _, column in columns]]
        table = np.zeros(len(cells.vocabulary), np.int32)
        table[cells.codes] = 1
        used, texts = table.nonzero()[0], cells.vocabulary.texts
        table[used] = self.vocabulary.encode([self.value(texts[code]) for code in used.tolist()])
        codes = np.ascontiguousarray(table[cells.codes])
        if sheet.decimals:
            sheet.decimals.convert([name for name, _ in columns], codes, self.vocabulary)
        return codes

    def doubt_header(self, sheet: Sheet, layout: Layout, cells: Symbols) -> None:
        """A header read as a case, or a case as the header, raises no error, so it gets a notice."""
        if layout.class_column is None:
            return
        classes, place = cells[:, layout.class_column], f"{self.source.name}, line {sheet.line}"
        classes_recur = len(classes.distinct()[0]) < len(classes)
        if sheet.headed and hasattr(self.form, "no_header"):
            if (classes == sheet.header[layout.class_column]).any():
                notice(f"{place} is read as the header, but looks like a case; if it is one, add --no-header")
        elif not (sheet.headed or (cells.codes[1:] == cells.codes[0]).any()) and classes_recur:
            cure = "leave out --no-header" if hasattr(self.form, "no_header") else "add --format csv"
            notice(f"{place} is read as a case, but looks like a header; if it is one, {cure}")

    def report(self) -> None:
        if self.layout is None or not self.rows:
            raise InputError("holds no cases", "Check that it was saved whole, with rows below any header.")
        layout = self.layout
        if not self.form.class_ and self.expected.features is None:
            for name in (name for name in layout.features if name.casefold() == CLASS):
                notice(f"{self.source.name}: `{name}` is a feature; if it is the class, add --class {name}")
        if layout.unused:
            unused = ", ".join(layout.unused[:10])
            notice(f"{self.source.name}: columns that the training table lacks are not used: {unused}")
        class_ = "no class column" if layout.class_column is None else f"class column `{layout.class_name}`"
        rows, features = counted(self.rows, "row"), counted(len(layout.features), "feature")
        notice(f"{self.source.name}: {rows}, {features}, {class_}")


def fresh(name: str, taken: Container[str]) -> str:
    """`name`, numbered if a column has it already."""
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _render(sheet: Sheet, cells: Symbols, first: bool, columns: Mapping[str, Sequence[str]]) -> str:
    header = [*sheet.header, *(fresh(name, sheet.header) for name in columns)]
    rows = np.array(cells.vocabulary.texts, object)[cells.codes].tolist()
    for row, *more in zip(rows, *columns.values(), strict=True):
        row += map(sheet.spell, more)
    return sheet.show(header, rows, first and sheet.headed)
