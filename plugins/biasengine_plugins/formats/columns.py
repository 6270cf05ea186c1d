"""Values separated by white space, as TiMBL and many corpus tools write them."""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, FrameSource, InputError, Source, hookimpl, notice
from biasengine_plugins.formats.delimited import Csv
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.layout import AS_TYPED, CLASS, TableOptions, tidy
from biasengine_plugins.formats.sheets.row_names import has_row_names, header_omits_row_names
from biasengine_plugins.formats.sheets.sheet import Record, Sheet, arrived, fresh
from biasengine_plugins.formats.sheets.splitting import ALL_QUOTED, split_lines, unquoted
from biasengine_plugins.formats.sheets.table import TableFormat, sheet_of_columns

_VALUE = re.compile(r"[^ \t\n\r\f\v]+")
_SPACE = re.compile(r"[ \t\n\r\f\v\x1c-\x1f]")
_QUOTED_OR_VALUE = re.compile(r'"(?!\s)(?:\\"|""|[^"\t])*(?<!\s)"(?![^ \t\n\r\f\v])|' + _VALUE.pattern)
_SAMPLE = 10
_LISTED = re.compile(r"[^\s,;]++([,;]++ ?[^\s,;]++)+")


@dataclass(frozen=True, kw_only=True)
class Columns(TableFormat):
    """Values separated by spaces or tabs, with no header. It takes the files that no other format claims."""

    name = "columns"
    suffixes = ("*", ".txt")
    ragged_hint = (
        "Give every line one value for each column; put quotes around one that is empty or holds a space.\n"
        "If the file is of another kind, name it: --format csv, tsv, c45, yaml, conllu, …"
    )

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        if isinstance(source, FrameSource):
            class_last = sorted(source.columns.items(), key=lambda column: column[0].casefold() == CLASS)
            return [sheet_of_columns(dict(class_last))]
        lines = source.lines()
        head = list(arrived(source, lines, _SAMPLE))
        lines = itertools.chain(head, lines)
        if not self.names and (delimiter := _delimiter_of_r_table(head, expected)):
            options = {option.name: getattr(self, option.name) for option in fields(TableOptions)}
            return Csv(**options, delimiter=delimiter, decimal="point").sheets_in(lines, source, expected)
        _refuse_commas(head, expected)
        if expected.notes.get(AS_TYPED):
            return self.headless(_records(lines), _show, expected, _spell)
        sheets = self.headless(_records(lines, _usual_width(head)), _show, expected, _quote)
        return [replace(sheet, value=unquoted) for sheet in sheets]

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat = Flat(cases, self.name, headed=False)
        flat.respell(_spell, "spaces in a value")
        taken = set(flat.values())
        nil = self.missing[0] if self.missing else fresh("_", taken)
        if not all(column.present.all() for column in flat.columns.values()):
            notice(f"a missing value is written as `{nil}`; to read it back, add --missing {nil}")
        for rows in flat.blocks():
            file.write("".join(" ".join(_quote(cell) or nil for cell in row) + "\n" for row in rows).encode())


def _records(lines: Iterable[str], width: int | None = None) -> Iterator[Record]:
    """Given the table's `width`, quotes make one value of several words, unless the bare words fill it."""
    for number, line in enumerate(lines, 1):
        # `str.split` is the quickest, but would cut at a no-break space too.
        cells = line.split() if line.isascii() else _VALUE.findall(line)
        if '"' in line and width not in (None, len(cells)):
            cells = _QUOTED_OR_VALUE.findall(line)
        if cells:
            yield number, cells


def _usual_width(head: list[str]) -> int:
    cuts = [(line.count('"') < 2, len(_QUOTED_OR_VALUE.findall(line))) for line in head if line.strip()]
    widths = collections.Counter([size for sure, size in cuts if sure] or [size for _, size in cuts])
    return max(widths, key=lambda size: (widths[size], size), default=0)


def _delimiter_of_r_table(head: list[str], expected: Expected) -> str | None:
    """A tab or a space, if the first line is a header above row names or numbers, as R writes it."""
    delimiter = "\t" if head and "\t" in head[0] else " "
    rows = [cells for _, cells in split_lines(iter(head), delimiter) if any(cells)]
    if expected.features is not None:
        named = {tidy(cell).casefold() for cells in rows[:1] for cell in cells}
        return delimiter if named >= {name.casefold() for name in expected.features} else None
    quoted = bool(head and ALL_QUOTED.fullmatch(head[0]))
    # With no quotes and one row below it, a short first line is more likely a row that lacks a value.
    if len(rows) < (2 if quoted else 3):
        return None
    header, *body = rows
    if quoted and _has_bare_column([_QUOTED_OR_VALUE.findall(line) for line in head[1:] if line.strip()]):
        return delimiter
    is_header = header_omits_row_names(header, body, quoted) if header[0] else has_row_names(body)
    return delimiter if is_header else None


def _has_bare_column(rows: list[list[str]]) -> bool:
    return any(all(cell[0] != '"' and cell != "NA" for cell in column) for column in zip(*rows, strict=False))


def _refuse_commas(head: list[str], expected: Expected) -> None:
    # A line that starts with a bar is a comment in C4.5.
    rows = [(line, " ".join(cells)) for line, cells in _records(head) if not cells[0].startswith("|")]
    has_one_feature = expected.features is not None and len(expected.features) == 1
    if rows and not has_one_feature and all(_LISTED.fullmatch(text) for _, text in rows[:5]):
        raise InputError(
            "is read as columns separated by spaces, but seems to have commas or semicolons",
            "Add --format csv if it has a header, or --format c45 if it has none.",
            line=rows[0][0],
        )


def _spell(value: str) -> str:
    return _SPACE.sub("_", value)


def _quote(value: str) -> str:
    if " " not in value and unquoted(value) == value:
        return _spell(value)
    return '"' + " ".join(map(_spell, value.split(" "))).replace('"', '""') + '"'


def _show(header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    return "".join(" ".join(row) + "\n" for row in rows)


@hookimpl
def biasengine_formats() -> list[object]:
    return [Columns]
