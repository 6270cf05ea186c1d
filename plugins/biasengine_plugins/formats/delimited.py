"""CSV and TSV."""

import collections
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, BinaryIO, ClassVar

from biasengine.plugin import CaseBase, Expected, InputError, Source, guard_cell, hookimpl, unguard_cell
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.numbers import Points, doubt_commas
from biasengine_plugins.formats.sheets.saved import SAMPLE, SavedTable, Style
from biasengine_plugins.formats.sheets.sheet import PADDING, Sheet
from biasengine_plugins.formats.sheets.splitting import ALL_QUOTED, join_cells, split_lines

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_DECLARED = re.compile(r'"?sep=([^"\n])"?\s*')


@dataclass(frozen=True, kw_only=True)
class Csv(SavedTable):
    """Values separated by commas, semicolons or tabs, under a header."""

    name = "csv"
    suffixes: ClassVar[tuple[str, ...]] = (".csv",)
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
        return self.sheets_in(source.lines(), source, expected)

    def sheets_in(self, lines: Iterator[str], source: Source, expected: Expected) -> list[Sheet]:
        """The table in the `lines` of `source`."""
        head, filled = [], 0
        least = 1 if self.no_header or expected.columns else 2  # a header and a row
        for line in lines:
            head.append(line)
            filled += bool(line.strip(" \t\n,;")) and not _DECLARED.fullmatch(line)
            if filled == SAMPLE or (filled >= least and source.would_wait()):
                break
        delimiter = {"tab": "\t", "\\t": "\t"}.get(self.delimiter or "", self.delimiter)
        if head and (declared := _DECLARED.fullmatch(head[0])):  # Excel's own way to name it
            head[0], delimiter = "\n", delimiter or declared[1]
        delimiter = delimiter or self._find_delimiter([line for line in head if line.strip(" \t\n")])
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise InputError(f"`{delimiter}` cannot be the --delimiter", "Give one character, or `tab`.")
        records = split_lines(itertools.chain(head, lines), delimiter)
        # A sample that reached past these lines would keep an open pipe waiting.
        sampled = len(head) if filled < SAMPLE else None
        quoted = next(filter(str.strip, head), "").startswith('"')
        points: Points = "likely decimal" if delimiter == "," else "unknown"
        return self.find_table(records, source, expected, Style(points, delimiter, quoted, sampled))

    def _find_delimiter(self, lines: list[str]) -> str:
        """The one that cuts the most lines into the same number of cells."""
        unquoted = re.sub(r'(?<![^,;\t\n ])"(?:[^"]|"")*+"(?![^,;\t\n ])', "q", "".join(lines)).split("\n")
        scores = {}
        for mark in _DELIMITERS:
            counts = (line.count(mark) for line in (lines if mark == "\t" else unquoted))
            scores[mark] = max(collections.Counter(filter(None, counts)).values(), default=0)
        best = [mark for mark, score in scores.items() if score == max(scores.values())]
        if lines and not any(scores.values()) and '" "' in lines[0] and ALL_QUOTED.fullmatch(lines[0]):
            return " "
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
        file.write(join_cells(self.usual, [map(guard_cell, flat.columns)]).encode())
        for rows in flat.blocks(guard_cell):
            file.write(join_cells(self.usual, rows).encode())


@dataclass(frozen=True, kw_only=True)
class Tsv(Csv):
    """Values separated by tabs, under a header. A lone quotation mark is a word."""

    name = "tsv"
    suffixes: ClassVar[tuple[str, ...]] = (".tsv",)
    usual = "\t"
    ragged_hint = (
        "Give every line one value for each column. A value cannot hold a line break here; in CSV it can.\n"
        "Delete any notes above the header, or leave an empty row below them."
    )


@hookimpl
def biasengine_formats() -> list[object]:
    return [Csv, Tsv]
