"""CSV and TSV."""

import collections
import csv
import functools
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, BinaryIO, ClassVar

from biasengine.plugin import CaseBase, Expected, InputError, Source, guard_cell, hookimpl, unguard_cell
from biasengine_plugins.formats._decimals import doubt_commas
from biasengine_plugins.formats._flatten import Flat
from biasengine_plugins.formats._saved import SAMPLE, SavedTable
from biasengine_plugins.formats._table import PADDING, Record, Sheet

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_DECLARED = re.compile(r'"?sep=([^"\n])"?\s*')
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)" *')


@dataclass(frozen=True, kw_only=True)
class Csv(SavedTable):
    """Values separated by commas, semicolons or tabs, under a header."""

    name = "csv"
    suffixes = (".csv",)
    writes_weights = True
    usual: ClassVar[str] = ","
    ragged_hint = (
        'Put quotes around a value that holds the separator ("a,b"), or name another with --delimiter.\n'
        "Delete any notes above the header, or leave an empty row below them."
    )

    delimiter: Annotated[
        str | None, "The separator: one character, or `tab`. Default: found in the file."
    ] = None

    def value(self, cell: str) -> str:
        return unguard_cell(cell.strip(PADDING))

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        lines, head, filled = source.lines(), [], 0
        for line in lines:
            head.append(line)
            if (filled := filled + bool(line.strip())) == SAMPLE:
                break
        delimiter = {"tab": "\t", "\\t": "\t"}.get(self.delimiter or "", self.delimiter)
        if head and (declared := _DECLARED.fullmatch(head[0])):  # Excel's own way to name it
            head[0], delimiter = "\n", delimiter or declared[1]
        delimiter = delimiter or self._find_delimiter([line for line in head if line.strip(" \t\n")])
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise InputError(f"`{delimiter}` cannot be the --delimiter", "Give one character, or `tab`.")
        records = _records(itertools.chain(head, lines), delimiter)
        return self.find_table(records, functools.partial(show_again, delimiter), source, expected)

    def _find_delimiter(self, lines: list[str]) -> str:
        """The one that cuts the most lines into the same number of cells."""
        unquoted = re.sub(r'(?<![^,;\t\n ])"(?:[^"]|"")*+"(?![^,;\t\n ])', "q", "".join(lines)).split("\n")
        scores = {}
        for mark in _DELIMITERS:
            counts = (line.count(mark) for line in (lines if mark == "\t" else unquoted))
            scores[mark] = max(collections.Counter(filter(None, counts)).values(), default=0)
        best = [mark for mark, score in scores.items() if score == max(scores.values())]
        if not any(scores.values()) or (self.usual == "\t" and scores["\t"] * 2 > len(lines)):
            return self.usual
        if len(best) > 1:
            raise InputError(
                f"the separator could be {' or '.join(_DELIMITERS[mark] for mark in best)}",
                "Name it: --delimiter ',', --delimiter ';' or --delimiter tab.",
            )
        return best[0]

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat = Flat(cases, self.name)
        flat.respell(lambda text: re.sub("\r\n?", "\n", text).strip(PADDING), "spaces around a value")
        if self.usual == "\t":
            flat.respell(lambda text: re.sub("[\t\n]", " ", text).strip(PADDING), "tabs and line breaks")
        doubt_commas(flat.values())
        file.write(_show(self.usual, [map(guard_cell, flat.columns)]).encode())
        for rows in flat.blocks(guard_cell):
            file.write(_show(self.usual, rows).encode())


@dataclass(frozen=True, kw_only=True)
class Tsv(Csv):
    """Values separated by tabs, under a header. A lone quotation mark is a word."""

    name = "tsv"
    suffixes = (".tsv",)
    usual = "\t"
    ragged_hint = (
        "Give every line one value for each column. A value cannot hold a line break here; in CSV it can.\n"
        "Delete any notes above the header, or leave an empty row below them."
    )


def _records(lines: Iterator[str], delimiter: str) -> Iterator[Record]:
    return _tabbed(lines) if delimiter == "\t" else _quoted(lines, delimiter)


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
            if len(cells) > width > 1 and len(joined := _join_quoted(line.rstrip("\n"))) == width:
                cells = joined
            cells = [_unquoted(cell) if '"' in cell else cell for cell in cells]
        width = width if width > 1 else len(cells)
        yield number, cells


def _join_quoted(line: str) -> list[str]:
    return re.findall(r'(?:^|\t)("(?:[^"]|"")*+"(?=\t|$)|[^\t]*)', line)


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _show(delimiter: str, rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def show_again(delimiter: str, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    once = functools.cache(lambda cell: guard_cell(unguard_cell(cell)))
    return _show(delimiter, (map(once, row) for row in itertools.chain([header] if first else [], rows)))


@hookimpl
def biasengine_formats() -> list[object]:
    return [Csv, Tsv]
