"""Tables as spreadsheets save them: with a title above, empty rows and columns, and spaces around cells."""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, cast

from biasengine.plugin import Expected, InputError, Source, TableColumns, check_size, notice
from biasengine_plugins.formats.sheets.layout import tidy
from biasengine_plugins.formats.sheets.numbers import Mark, Numbers, Points
from biasengine_plugins.formats.sheets.qualtrics import further_headings
from biasengine_plugins.formats.sheets.row_names import has_row_names, header_omits_row_names
from biasengine_plugins.formats.sheets.sheet import PADDING, Record, Sheet, Show, counted, located
from biasengine_plugins.formats.sheets.splitting import show_again
from biasengine_plugins.formats.sheets.table import TableFormat

SAMPLE = 30
"""How many rows show the shape of a table."""
_TOTAL = re.compile(r"\s*(grand )?(total|sum)s?:?[-+.,\s]*[0-9][-+.,\s0-9]*", re.IGNORECASE)


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row holds nothing but spaces."""
    return not (cells and cells[0].strip(PADDING)) and not "".join(cells).strip(PADDING)


def _filled(cells: Sequence[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell.strip(PADDING)]


@dataclass(frozen=True)
class Style:
    """How one file is written."""

    points: Points
    delimiter: str = ","
    quoted: bool = False
    """Whether it starts with a quotation mark, as the headers that R writes do."""
    sampled_lines: int | None = None
    """The most lines that the table's shape may be told from, if fewer than usual have come."""


@dataclass(frozen=True, kw_only=True)
class SavedTable(TableFormat):
    """A table format that spreadsheets write."""

    header_is_optional = True

    no_header: Annotated[bool, "The first row is a case, and the columns are f1, f2, … or --names."] = False
    decimal: Annotated[
        Mark | None, "The decimal mark in columns of numbers. Default: a comma, where it can be nothing else."
    ] = None

    def value(self, cell: str) -> str:
        return cell.strip(PADDING)

    def find_table(
        self, records: Iterator[Record], source: Source, expected: Expected, style: Style
    ) -> list[Sheet]:
        """The table among a file's records, which include the blank ones."""
        sample, after_gap = _sample(records, source, style.sampled_lines)
        rest = (record for record in records if not is_blank(record[1]))
        if not sample:
            return []
        show = functools.partial(show_again, style.delimiter)
        first = {tidy(self.value(cell)).casefold() for cell in sample[0][1]}
        names_features = bool(expected.features) and first >= {n.casefold() for n in expected.features or ()}
        if self.no_header and names_features:
            notice(f"{source.name}: line {sample[0][0]} names the features, so it is read as the header")
        no_header = self.no_header and not names_features
        if (columns := expected.columns) and not no_header:
            no_header = _lacks_task_header(sample, columns, usual=self.name == columns.format)
            if no_header and (
                source.suffix != ".txt" if columns.takes_others else self.name != columns.format
            ):
                notice(
                    f"{source.name}: no header names the columns {', '.join(columns.names)},"
                    f" so line {sample[0][0]} is a case; if it is a header, give it those names"
                )
        if no_header:
            least = len(expected.features or ()) + bool(self.id) + len(self.ignore) + len(expected.carry)
            cases, options = _without_last_separator(sample, rest, least), self
            if columns and columns.find_names and not self.names:
                head = list(itertools.islice(cases, len(sample)))
                with located(source, head[0][0]):
                    names = columns.find_names([list(map(self.value, row)) for _, row in head], expected)
                cases, options = itertools.chain(head, cases), replace(self, names=tuple(names))
            [sheet] = options.headless(cases, show, expected)
        else:
            start = 0 if names_features else _header_row([_filled(cells) for _, cells in sample], after_gap)
            line, cells = sample[start]
            if start:
                notice(f"{source.name}: line {line} is read as the header, and what is above it as a title")
            elif after_gap - {0} == {1} and len(_filled(cells)) == 2 and expected.features is None:
                notice(f"{source.name}: line {line} is read as the header; if it is a note, delete it")
            sheet = self._headed(sample[start:], rest, show, source, style.quoted or names_features)
            sheet.records = _without_total(cast(Iterator[Record], sheet.records), source, expected.solved)
        sheet.numbers = Numbers(source.name, self.decimal, style.points, expected)
        return [sheet]

    def _headed(
        self, sample: list[Record], rest: Iterator[Record], show: Show, source: Source, surely_header: bool
    ) -> Sheet:
        """The sheet whose header is the first record of `sample`."""
        (line, typed), body = sample[0], [cells for _, cells in sample[1:]]
        header = [tidy(self.value(cell)) for cell in typed]
        self._check_names(header, line)
        if skipped := further_headings(header, body):
            notice(
                f"{source.name}: Qualtrics' headings fill {counted(skipped, 'more row')}, and are no cases"
            )
            sample, body = [sample[0], *sample[1 + skipped :]], body[skipped:]
        if header_omits_row_names(typed, body, surely_header):
            header, show = ["", *header], functools.partial(_without_first_name, show)
        named_rows = not header[0] and has_row_names(body)
        if named_rows:
            use = "is not used" if self.id else "gives the ids"
            notice(f"{source.name}: the first column has no name, so it is taken as row names and {use}")
        below = _below(header, typed, itertools.chain(sample[1:], rest), named_rows)
        return Sheet(header, line, below, show, row_names=0 if named_rows else None)

    def _check_names(self, header: list[str], line: int) -> None:
        named = {name.casefold() for name in header}
        absent = [name for name in self.names if tidy(name).casefold() not in named]
        if len(absent) > (len(self.names) > 1):  # the class may be absent
            raise InputError(
                f"--names is given, but this line is read as the header, and lacks `{absent[0]}`",
                "If it is a case, add --no-header. Otherwise leave out --names.",
                line=line,
            )


def _sample(records: Iterator[Record], source: Source, lines: int | None) -> tuple[list[Record], set[int]]:
    """The first rows that are not blank, and which of them follow a blank one."""
    sample: list[Record] = []
    after_gap, gap = set(), False
    for line, cells in records:
        if not is_blank(cells):
            with located(source, line):
                check_size(1, len(cells) - 1)
            after_gap.update([len(sample)] * gap)
            sample.append((line, cells))
        gap = is_blank(cells)
        last_line = line + sum(cell.count("\n") for cell in cells)
        if len(sample) == SAMPLE or (sample and lines and last_line >= lines):
            break
    return sample, after_gap


def _lacks_task_header(sample: list[Record], columns: TableColumns, *, usual: bool) -> bool:
    """Whether a table's first rows do not name the columns that a task reads, and these can be found without.

    One name in a full row may be a word, as in `lemma`, `lemmas`, `N;PL`. It is taken so where it is
    `usual` to have no header, or where it stands in another column than its own. Where the task takes
    other columns too, only a list with one column may lack a header.
    """
    if columns.takes_others:
        is_list = all(len(_filled(cells)) == 1 for _, cells in sample)
        return is_list and tidy("".join(sample[0][1])).casefold() != columns.names[0].casefold()
    if len(_filled(sample[0][1])) > len(columns.names) and not columns.find_names:
        return False
    names = [name.casefold() for name in columns.names]
    rows = [[cell.strip(PADDING).casefold() for cell in cells] for _, cells in sample[:3]]
    meant = {other: name for name, others in columns.synonyms.items() for other in others}
    rows = [[meant.get(cell, cell) for cell in cells] for cells in rows]
    in_place = (cell == name and rows[0].count(name) == 1 for cell, name in zip(rows[0], names, strict=False))
    if not usual and any(in_place):
        return False
    for cells in rows:
        named = set(names) & set(cells)
        if len(named) > (len(_filled(cells)) >= len(names)) and named & set(columns.features):
            return False
    return True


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


def _without_first_name(show: Show, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    return show(header[1:], rows, first)


def _without_total(records: Iterator[Record], source: Source, solved: bool) -> Iterator[Record]:
    """A last row `Total` is no case to learn from or score, if its last number is the sum of those above."""
    line, cells, total = 0, list[str](), 0.0 if solved else math.nan
    held: list[Record] = []
    for line, cells in records:
        if held:
            yield held.pop()
        if not math.isnan(total):
            number = _number(cells[-1])
            is_sum, total = total and math.isclose(number, total), total + number
            if is_sum and _TOTAL.fullmatch("\t".join(cells)):
                held.append((line, cells))
                continue
        yield line, cells
    if held:
        notice(f"{source.name}, line {line} is the total of the rows above, and is left out")
    elif _TOTAL.fullmatch("\t".join(cells)):
        notice(
            f"{source.name}, line {line} is read as a case, but looks like a total; if it is one, delete it"
        )


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".") or 0)
    except ValueError:
        return math.nan


def _below(
    header: list[str], typed: list[str], records: Iterator[Record], named_rows: bool
) -> Iterator[Record]:
    """The rows under a header. Where it has no name, or has ended, they must be empty."""
    width, named = len(header), _filled(header)
    unnamed = [column for column, name in enumerate(header) if not name][named_rows:]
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
