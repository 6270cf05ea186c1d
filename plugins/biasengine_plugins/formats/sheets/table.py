"""What all table formats share: from rows of cells to cases."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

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
from biasengine_plugins.formats.sheets.cells import Cells, SparseCells
from biasengine_plugins.formats.sheets.layout import (
    AS_TYPED,
    CLASS,
    COLUMNS,
    Layout,
    TableOptions,
    invent_header,
    lay_out,
    tidy,
)
from biasengine_plugins.formats.sheets.sheet import (
    Ids,
    Record,
    Sheet,
    Show,
    arrived,
    counted,
    fresh,
    located,
    refuse_empty,
)
from biasengine_plugins.formats.sheets.splitting import show_again

_CELLS_IN_A_PART = 1 << 18
_CELLS_IN_A_SPARSE_PART = 1 << 22
_ROWS_IN_A_PART = 1 << 14
_SPARSE_ROWS_IN_TRAINING = 1 << 18
"""Training cases are all kept, and joining parts would copy every value that sparse rows leave out."""
_TEXTS_KEPT_IN_A_STREAM = 1 << 17
_NUMERIC_ROLES = ("--weight", "--order")


def sheet_of_columns(columns: Mapping[str, Symbols]) -> Sheet:
    """The sheet of a data frame. A column without a name holds the row names."""
    if not columns:
        raise InputError("holds no cases", "Give a table with rows and columns.")
    names, cells = list(map(tidy, columns)), Cells.of_columns(list(columns.values()))
    row_names = names.index("") if "" in names else None
    show = functools.partial(show_again, ",")
    return Sheet(names, 1, [], show, cells=cells, row_names=row_names, row_to_a_line=False)


@dataclass(frozen=True, kw_only=True)
class TableFormat(TableOptions, Format):
    """A format whose cases are rows of cells."""

    ragged_hint: ClassVar[str] = "Give every line one value for each column."
    header_is_optional: ClassVar[bool] = False
    """Whether the first row is a header or a case as `--no-header` says."""

    def sheets(self, source: Source, expected: Expected) -> Iterable[Sheet]:
        """The file's rows. There is a new sheet wherever the columns may change."""
        raise NotImplementedError

    def value(self, cell: str) -> str:
        """What a cell means; the empty text for a missing value."""
        return cell

    def headless(
        self, records: Iterator[Record], show: Show, expected: Expected, spell: Callable[[str], str] = str
    ) -> list[Sheet]:
        """The sheet of a table without a header; none, if it has no rows."""
        for line, cells in records:
            with located(None, line):
                check_size(1, len(cells) - 1)
                header = invent_header(len(cells), self, expected)
            return [Sheet(header, line, itertools.chain([(line, cells)], records), show, False, spell)]
        return []

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        with located(source):
            yield from self.parts(self.sheets(source, expected), source, expected)

    def parts(self, sheets: Iterable[Sheet], source: Source, expected: Expected) -> Iterator[Rows]:
        """The cases in a file's sheets, and then a notice of what was read."""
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
        self.meaning: Callable[[str], str] = form.value
        self.classless: list[int] = []
        """The lines of the rows that were left out, since they have no class."""
        self.takes_others = bool(expected.columns and expected.columns.takes_others)
        self.missing = (*form.missing, *(expected.columns.missing if expected.columns else ()))

    @functools.cached_property
    def length(self) -> int:
        """The file's lines, if it can be read twice: too large a table is refused before it is held."""
        name, is_text = self.source.name, self.source.text is not None
        if is_text or name == "-" or name.startswith("/dev/") or not Path(name).is_file():
            return 0
        with self.source.binary() as file:
            return sum(block.count(b"\n") for block in iter(functools.partial(file.read, 1 << 20), b""))

    def value(self, cell: str) -> str:
        value = self.meaning(cell)
        return "" if value in self.missing else value

    def parts(self, sheet: Sheet) -> Iterator[Rows]:
        self.meaning = sheet.value or self.form.value
        with located(self.source, sheet.line):
            check_size(1, sum(map(bool, sheet.header)) - 1)
            self.layout = layout = lay_out(sheet.header, self.form, self.expected)
        if self.expected.features is None:
            last = max(column for column, name in enumerate(sheet.header) if name)
            self.expected.notes[COLUMNS] = sheet.header[: last + 1]
            if self.takes_others:
                notes = self.expected.notes
                notes["features"] = list(dict.fromkeys([*notes.get("features", ()), *layout.features]))
                notes["class"] = "" if layout.class_column is None else layout.class_name
        if self.expected.solved and sheet.row_to_a_line:
            check_size(self.rows + self.length - sheet.line, len(layout.features))
        for cells, lines in self.blocks(sheet):
            if self.expected.solved:
                check_size(self.rows + len(lines), len(layout.features))
                cells, lines = self.with_class(layout, cells, lines)
                if not lines:
                    continue
            cases = self.cases(sheet, layout, cells, lines)
            if not self.rows:
                self.doubt_header(sheet, layout, cells)
            render = functools.partial(_render, self.source.name, sheet, cells, not self.rows)
            yield Rows(cases, render, file=self.source.name, lines=lines)
            self.rows += len(lines)
            if not self.expected.solved and len(self.vocabulary) > _TEXTS_KEPT_IN_A_STREAM:
                self.vocabulary = Vocabulary()

    def blocks(self, sheet: Sheet) -> Iterator[tuple[Cells, list[int]]]:
        """The cells of each part, and the line of each of its rows."""
        if sheet.cells and len(sheet.cells.codes):
            yield sheet.cells, list(range(1, len(sheet.cells.codes) + 1))
        records: Iterator[Any] = iter(sheet.records)
        width, sparse = len(sheet.header), sheet.omitted is not None
        size = min(_ROWS_IN_A_PART, (_CELLS_IN_A_SPARSE_PART if sparse else _CELLS_IN_A_PART) // width)
        if sparse and self.expected.solved:
            size = _SPARSE_ROWS_IN_TRAINING

        def rows(lines: list[int]) -> Iterator[Any]:
            in_hand = isinstance(sheet.records, list)
            for line, cells in (
                itertools.islice(records, size) if in_hand else arrived(self.source, records, size)
            ):
                if len(cells) != width and not sparse:
                    raise ragged(len(cells), width, self.form.ragged_hint, line)
                lines.append(line)
                yield cells

        while True:
            lines: list[int] = []
            cells = SparseCells(rows(lines), sheet.omitted) if sheet.omitted else Cells(rows(lines), width)
            if not lines:
                return
            yield cells, lines

    def with_class(self, layout: Layout, cells: Cells, lines: list[int]) -> tuple[Cells, list[int]]:
        """The rows that have a class, and their lines."""
        if layout.class_column is None:
            return cells, lines
        if (kept := cells.column(layout.class_column, self.value).present).all():
            return cells, lines
        self.classless += itertools.compress(lines, ~kept)
        return cells.take(kept), list(itertools.compress(lines, kept))

    def cases(self, sheet: Sheet, layout: Layout, cells: Cells, lines: list[int]) -> CaseBase:
        codes = self.encode(sheet, cells, layout.features)
        batch = Batch.from_codes(list(layout.features), codes, self.vocabulary, layout.positions)
        if self.expected.columns and not self.takes_others:
            batch = batch.with_columns(self.expected.columns.features)
        amounts = _NUMERIC_ROLES if self.expected.solved and not self.expected.notes.get(AS_TYPED) else ()
        carried = {}
        for key, column in layout.carried.items():
            name = sheet.header[column]
            if key in amounts and sheet.numbers:
                carried[key] = sheet.numbers.amounts(name, cells.column(column, self.value), lines)
            elif key in self.expected.carry:
                carried[key] = Symbols(self.encode(sheet, cells, {name: column})[:, 0], self.vocabulary)
            else:
                carried[key] = cells.column(column, self.meaning)
        if self.form.id and "id" in carried:
            self.ids.add(carried["id"], lines)
        elif sheet.row_names is not None and "id" not in carried:
            carried["id"] = cells.column(sheet.row_names, self.meaning)
            # Row numbers start again where pandas has joined two frames.
            self.ids.add(("" if name.isdigit() else name for name in carried["id"]), lines)
        return CaseBase(batch, self.classes(sheet, layout, cells, lines), carried, layout.class_name)

    def classes(self, sheet: Sheet, layout: Layout, cells: Cells, lines: list[int]) -> Classes:
        if layout.class_column is None:
            classes = Classes(np.full(len(lines), -1, np.int32), ())
        else:
            classes = Classes.plain(cells.column(layout.class_column, self.value))
        if sheet.weights is not None and (weights := cells.column(sheet.weights, str)).present.any():
            return replace(classes, weights=np.where(weights.present, weights.numbers(), 1))
        return classes

    def encode(self, sheet: Sheet, cells: Cells, columns: Mapping[str, int]) -> Ints:
        """Codes for the values in some columns, which are given by name and number."""
        codes = cells.encode(list(columns.values()), self.value, self.vocabulary)
        if sheet.numbers:
            sheet.numbers.convert(list(columns), codes, self.vocabulary, cells.typed.texts)
        return codes

    def doubt_header(self, sheet: Sheet, layout: Layout, cells: Cells) -> None:
        """A header read as a case, or a case as the header, raises no error, so it gets a notice."""
        if layout.class_column is None:
            return
        classes, place = cells.column(layout.class_column, str), f"{self.source.name}, line {sheet.line}"
        classes_recur = len(classes.distinct()[0]) < len(classes)
        if sheet.headed and self.form.header_is_optional:
            if (classes == sheet.header[layout.class_column]).any():
                notice(f"{place} is read as the header, but looks like a case; if it is one, add --no-header")
        elif not (sheet.headed or (cells.codes[1:] == cells.codes[0]).any()) and classes_recur:
            cure = "leave out --no-header" if self.form.header_is_optional else "add --format csv"
            if columns := self.expected.columns:
                cure = f"give its columns the names {', '.join(columns.names)}"
            notice(f"{place} is read as a case, but looks like a header; if it is one, {cure}")

    def report_classless(self, class_name: str) -> None:
        if not self.rows:
            raise InputError(
                f"no row has a class: every value for `{class_name}` is missing",
                "Fill it in. If another column is the class, name it with --class.",
                line=self.classless[0],
            )
        by_task = self.expected.columns and self.expected.columns.class_name
        is_named = self.form.class_ or by_task or class_name.casefold() == CLASS
        if len(self.classless) > self.rows and self.expected.features is None and not is_named:
            raise InputError(
                f"`{class_name}` comes last, but most rows have no value for it, so it may not be the class",
                "Name the class with --class. Rows without one are then left out.",
                line=self.classless[0],
            )
        notice(
            f"{self.source.name}: left out {counted(len(self.classless), 'row')} without a class"
            f" in `{class_name}`, the first on line {self.classless[0]}"
        )

    def report(self) -> None:
        if (layout := self.layout) and self.classless:
            self.report_classless(layout.class_name)
        if layout is None or not self.rows:
            refuse_empty(self.source, "Check that it was saved whole, with rows below any header.")
            return
        if not self.form.class_ and self.expected.features is None:
            for name in (name for name in layout.features if name.casefold() == CLASS):
                notice(f"{self.source.name}: `{name}` is a feature; if it is the class, add --class {name}")
        if layout.unused:
            unused = ", ".join(layout.unused[:10])
            notice(f"{self.source.name}: columns that the training table lacks are not used: {unused}")
        class_ = "no class column" if layout.class_column is None else f"class column `{layout.class_name}`"
        rows, features = counted(self.rows, "row"), counted(len(layout.features), "feature")
        if self.source.is_open_pipe:
            return
        if self.expected.columns and not self.takes_others:
            found = [*layout.features, *([] if layout.class_column is None else [layout.class_name])]
            notice(f"{self.source.name}: {rows} of {', '.join(found)}")
        else:
            notice(f"{self.source.name}: {rows}, {features}, {class_}")


def ragged(values: int, columns: int, hint: str, line: int | None = None) -> InputError:
    """The error for a row that has too few or too many values."""
    message = f"this line has {counted(values, 'value')}, but the table has {counted(columns, 'column')}"
    return InputError(message, hint, line=line)


def _render(file: str, sheet: Sheet, cells: Cells, first: bool, columns: Mapping[str, Sequence[str]]) -> str:
    if first and not sheet.headed and len(columns) > 1:
        notice(f"{file} has no header; the columns added to each line are {', '.join(columns)}")
    taken, rows = set(sheet.header), cells.rows()
    for row, *more in zip(rows, *columns.values(), strict=True):
        row += map(sheet.spell, more)
    header = [*sheet.header, *(fresh(name, taken) for name in columns)]
    return sheet.show(header, rows, first and sheet.headed)
