"""Lines into cells and back: by the rules of CSV, at tabs, or at spaces as R writes them."""

import csv
import functools
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from biasengine.plugin import InputError, guard_cell, unguard_cell
from biasengine_plugins.formats.sheets.sheet import Record

_QUOTED = re.compile(r' *"((?:[^"]|"")*+)" *')
_QUOTED_BY_R = re.compile(r' *"((?:\\"(?!$)|[^"])*+)" *')
_BETWEEN_SPACES = re.compile(r'"(?:\\"|""|[^"])*"(?= |$)|[^ ]+')
_BETWEEN_TABS = re.compile(r'(?:^|\t)("(?:[^"]|"")*+"(?=\t|$)|[^\t]*)')
ALL_QUOTED = re.compile(r'"[^"]*"(?:[ \t]"[^"]*")*\s*')
"""A header as R's `write.table` writes it."""


def split_lines(lines: Iterator[str], delimiter: str) -> Iterator[Record]:
    """The records in `lines`, empty ones too."""
    if delimiter == "\t":
        return _tabbed(lines)
    return _spaced(lines) if delimiter == " " else _quoted(lines, delimiter)


def _spaced(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        yield number, list(map(unquoted, _BETWEEN_SPACES.findall(line.rstrip("\n"))))


def _quoted(lines: Iterator[str], delimiter: str) -> Iterator[Record]:
    # The csv module takes spaces before an opening quote, but not after a closing one.
    padded = re.compile(
        rf'(?:^|(?<={re.escape(delimiter)})) *+("(?:[^"]|"")*+") *+(?={re.escape(delimiter)}|$)'
    )
    tight = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader, line = csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error) and reader.line_num == line:
            raise InputError(
                f"a cell is longer than the limit of {csv.field_size_limit():,} characters",
                "Check the separator and the quotation marks.",
                line=line,
            ) from error
        raise InputError(
            "a quotation mark opens a value here, and none closes it at its end",
            'Put a value with a quotation mark in quotes, and double the mark: "a ""b""".',
            line=line,
        ) from error


def _tabbed(lines: Iterator[str]) -> Iterator[Record]:
    """Corpus tools write `"` as a word, which a CSV reader would take to open a value. So only a cell that
    is quoted from end to end loses its quotes, and holds a tab only where the row would else be too wide.
    """
    width = 0
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\n").split("\t")
        if '"' in line:
            if len(cells) > width > 1:
                joined = _BETWEEN_TABS.findall(line.rstrip("\n"))
                cells = joined if width <= len(joined) <= width + 1 else cells  # a row name makes one more
            cells = [unquoted(cell) if '"' in cell else cell for cell in cells]
        width = width if width > 1 else len(cells)
        yield number, cells


def unquoted(cell: str) -> str:
    """A cell without the quotes around it, if it has them."""
    if quoted := _QUOTED.fullmatch(cell):
        return quoted[1].replace('""', '"')
    quoted = _QUOTED_BY_R.fullmatch(cell)
    return quoted[1].replace('\\"', '"') if quoted else cell


def join_cells(delimiter: str, rows: Iterable[Iterable[str]]) -> str:
    """Rows as the lines of a CSV file."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def show_again(delimiter: str, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    """Rows that were read, as CSV with this delimiter. A cell that was guarded is not guarded twice."""
    once = functools.cache(lambda cell: guard_cell(unguard_cell(cell)))
    return join_cells(delimiter, (map(once, row) for row in itertools.chain([header] if first else [], rows)))
