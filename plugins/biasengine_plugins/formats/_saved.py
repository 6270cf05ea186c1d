"""Tables as spreadsheets save them: with a title above, empty rows and columns, and spaces around cells."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from biasengine.plugin import Expected, InputError, Source, check_size, notice
from biasengine_plugins.formats._decimals import DecimalCommas
from biasengine_plugins.formats._layout import tidy
from biasengine_plugins.formats._table import PADDING, Record, Sheet, Show, TableFormat, headless, located

SAMPLE = 30
"""How many rows show the shape of a table."""
_TOTAL = re.compile(r"\s*(grand )?(total|sum)s?:?[-+.,\s]*[0-9][-+.,\s0-9]*", re.IGNORECASE)


def is_blank(cells: Sequence[str]) -> bool:
    return not (cells and cells[0].strip(PADDING)) and not "".join(cells).strip(PADDING)


def _filled(cells: Sequence[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell.strip(PADDING)]


@dataclass(frozen=True, kw_only=True)
class SavedTable(TableFormat):
    no_header: Annotated[bool, "The first row is a case, and the columns are f1, f2, … or --names."] = False
    decimal: Annotated[
        Literal["point", "comma"] | None,
        "The decimal mark in columns of numbers. Default: a comma, where it can be nothing else.",
    ] = None

    def value(self, cell: str) -> str:
        return cell.strip(PADDING)

    def find_table(
        self, records: Iterator[Record], show: Show, source: Source, expected: Expected
    ) -> list[Sheet]:
        """The table among a file's records, which include the blank ones."""
        sample: list[Record] = []
        after_gap, gap = set(), False
        for line, cells in records:
            if not is_blank(cells):
                with located(source, line):
                    check_size(1, len(cells) - 1)
                after_gap.update([len(sample)] * gap)
                sample.append((line, cells))
            gap = is_blank(cells)
            if len(sample) == SAMPLE:
                break
        rest = (record for record in records if not is_blank(record[1]))
        if not sample:
            return []
        first = {tidy(self.value(cell)).casefold() for cell in sample[0][1]}
        names_features = expected.features and first >= {name.casefold() for name in expected.features}
        if self.no_header and names_features:
            notice(f"{source.name}: line {sample[0][0]} names the features, so it is read as the header")
        if (self.no_header and not names_features) or _lacks_task_header(sample, source, expected):
            least = len(expected.features or ()) + bool(self.id) + len(self.ignore)
            [sheet] = headless(_without_last_separator(sample, rest, least), show, self, expected)
        else:
            start = _header_row([_filled(cells) for _, cells in sample], after_gap)
            line, cells = sample[start]
            if start:
                notice(f"{source.name}: line {line} is read as the header, and what is above it as a title")
            elif after_gap - {0} == {1} and len(_filled(cells)) == 2 and expected.features is None:
                notice(f"{source.name}: line {line} is read as the header; if it is a note, delete it")
            header = [tidy(self.value(cell)) for cell in cells]
            self._check_names(header, line)
            body = sample[start + 1 :]
            numbered = not header[0] and _count_rows(body)
            if numbered:
                notice(f"{source.name}: the first column numbers the rows and has no name, so it is not used")
            below = _below(header, cells, itertools.chain(body, rest), numbered)
            sheet = Sheet(header, line, _doubt_total(below, source), show)
        if self.decimal != "point":
            sheet.decimals = DecimalCommas(source.name, self.decimal == "comma", expected)
        return [sheet]

    def _check_names(self, header: list[str], line: int) -> None:
        named = {name.casefold() for name in header}
        absent = [name for name in self.names if tidy(name).casefold() not in named]
        if len(absent) > (len(self.names) > 1):  # the class may be absent
            raise InputError(
                f"--names is given, but this line is read as the header, and lacks `{absent[0]}`",
                "If it is a case, add --no-header. Otherwise leave out --names.",
                line=line,
            )


def _lacks_task_header(sample: list[Record], source: Source, expected: Expected) -> bool:
    """Whether a table is as narrow as the columns that the task reads, and no row names one of them."""
    if not expected.columns or len(_filled(sample[0][1])) > len(expected.columns.names):
        return False
    cells = {cell.strip(PADDING).casefold() for _, cells in sample[:3] for cell in cells}
    required = set(expected.columns.features) - set(expected.columns.optional)
    if lacks := cells.isdisjoint(name.casefold() for name in required):
        names = ", ".join(expected.columns.names)
        notice(f"{source.name}: no header names the columns, so they are taken in the order {names}")
    return lacks


def _header_row(filled: list[list[int]], after_gap: set[int]) -> int:
    """The header is the first row, but for titles of one cell and short notes that an empty row sets off."""
    widest = max(map(len, filled))
    start = next(row for row, columns in enumerate(filled) if len(columns) > 1 or widest == 1)
    for row in range(start + 1, len(filled)):
        if len(filled[row - 1]) > 2 or len(filled[row - 1]) == widest:
            break
        if row in after_gap and len(filled[row]) == widest:
            return row
    return start


def _without_last_separator(sample: list[Record], rest: Iterator[Record], least: int) -> Iterator[Record]:
    """Some programs end every line with a separator. Within the `least` width, it marks a missing value."""
    records = itertools.chain(sample, rest)
    if any(cells[-1].strip(PADDING) or len(cells) <= least for _, cells in sample):
        return records
    return ((line, cells if cells[-1].strip(PADDING) else cells[:-1]) for line, cells in records)


def _count_rows(records: list[Record]) -> bool:
    """Whether the first cells are distinct whole numbers, as pandas and R write them."""
    firsts = [cells[0].strip(PADDING) for _, cells in records]
    return all(map(str.isdigit, firsts)) and 0 < len(set(firsts)) == len(firsts)


def _doubt_total(records: Iterator[Record], source: Source) -> Iterator[Record]:
    line, cells = 0, list[str]()
    for line, cells in records:
        yield line, cells
    if _TOTAL.fullmatch("\t".join(cells)):
        notice(
            f"{source.name}, line {line} is read as a case, but looks like a total; if it is one, delete it"
        )


def _below(
    header: list[str], typed: list[str], records: Iterator[Record], numbered: bool
) -> Iterator[Record]:
    """The rows under a header. Where it has no name, or has ended, they must be empty."""
    width, named = len(header), _filled(header)
    unnamed = [column for column, name in enumerate(header) if not name][numbered:]
    for line, cells in records:
        if len(cells) != width and len(cells) > named[-1] and is_blank(cells[width:]):
            cells = (cells + [""] * width)[:width]
        if cells == typed:
            raise InputError(
                "this line repeats the header",
                "Delete it. If the first line is a case too, add --no-header.",
                line=line,
            )
        for column in unnamed:
            if column < len(cells) and cells[column].strip(PADDING):
                raise InputError(
                    f"column {column + 1} holds `{cells[column][:40]}`, but has no name in the header",
                    "Name it (--id and --ignore keep a column out of the features), or delete it.\n"
                    "Delete any notes above the header too, or leave an empty row below them.",
                    line=line,
                )
        yield line, cells
