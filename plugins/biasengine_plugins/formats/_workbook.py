"""Workbooks: read with calamine, written with XlsxWriter."""

import datetime
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any, BinaryIO

from biasengine.plugin import InputError, Source, check_unpacked, choices, import_extra, notice
from biasengine_plugins.formats._flatten import Flat
from biasengine_plugins.formats._table import Record

EMPTY_CELLS = 10_000_000
_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's own limits
_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]*+(?<!/)>"""
)
_UNCOMPUTED = re.compile(
    rb"""<c r="([A-Z]{1,3}[0-9]{1,7})"(?![^<>]*t="str")[^<>]*+>"""
    rb"""<f\b[^<>]*+>[^<>]*+</f>(?:<v ?/>|<v></v>)?</c>"""
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError)


def read(source: Source, wanted: str | None, *, insist: bool) -> Iterator[Record]:
    """The rows of one sheet. Unless `insist`, a workbook with one table need not have the `wanted` name."""
    calamine = import_extra("python_calamine", "xlsx")
    with source.binary() as file:
        packed = io.BytesIO(file.read())
    try:
        _measure(packed, source.name)
        packed.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(packed)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (sheet.visible == calamine.SheetVisibleEnum.Visible or sheet.name == wanted)
        ]
        if wanted and insist and wanted not in names:
            raise InputError(f"has no sheet `{wanted}`", choices(wanted, names, "sheets"))
        sheet = book.get_sheet_by_name(wanted) if wanted in names else _only_table(book, names, source)
    except (*_DAMAGE, calamine.CalamineError) as error:
        raise InputError(
            "is no xlsx workbook, or is damaged or has a password",
            "Save it again as .xlsx or .csv; or name its format with --format.",
        ) from error
    return _records(sheet) if sheet and sheet.end else iter(())


def _measure(packed: BinaryIO, name: str) -> None:
    """Calamine holds a sheet as one rectangle, and ends the process where that does not fit in memory."""
    with zipfile.ZipFile(packed) as archive:
        archive.getinfo("xl/workbook.xml")
        check_unpacked(sum(member.file_size for member in archive.infolist()), name)
        for member in archive.infolist():
            with archive.open(member) as file:  # reading it to the end also proves its stated size
                _check_cells(file, name)


def _check_cells(file: IO[bytes], name: str) -> None:
    filled, rows, letters, tail, told = 0, 0, b"", b"", None
    while block := file.read(1 << 20):
        found = _FILLED_CELL.findall(tail + block)
        if not told and (told := _UNCOMPUTED.search(block)):
            notice(
                f"{name}: formulas, as in {told[1].decode()}, were never computed and count as missing;"
                " open and save the workbook in a spreadsheet first"
            )
        tail = block[-500:].rpartition(b">")[2]
        if found:
            columns, numbers = zip(*found, strict=True)
            filled, rows = filled + len(found), max(rows, *map(int, numbers))
            letters = max({letters, *columns}, key=lambda column: (len(column), column.upper()))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
    if rows * width - filled > EMPTY_CELLS:
        raise InputError(
            f"a sheet reaches to {letters.decode()}{rows}, past the limit of {EMPTY_CELLS:,} empty cells",
            "Delete the stray cells beyond the table, or save it as CSV.",
        )


def _only_table(book: Any, names: list[str], source: Source) -> Any:
    tables, chosen = list[str](), None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        is_table = min(sheet.height, sheet.width) > 1
        if is_table or (not tables and sheet.height > (chosen.height if chosen else 0)):
            chosen = sheet
        tables += [name] * is_table
    if len(tables) > 1:
        raise InputError("has several sheets with a table", f"Choose one with --sheet: {', '.join(tables)}.")
    if chosen and len(names) > 1:
        notice(f"{source.name}: reading the sheet `{chosen.name}`")
    return chosen


def _records(sheet: Any) -> Iterator[Record]:
    # Cells that are merged down a column show one value for all their rows, but only the first holds it.
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged.setdefault(top, []).append((left - sheet.start[1], bottom))
    open_: dict[int, tuple[str, int]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = [value if type(value) is str else _text(value) for value in values]
        for column, bottom in merged.get(row, ()):
            if 0 <= column < len(cells):
                open_[column] = cells[column], bottom
        for column, (value, bottom) in open_.items():
            if row <= bottom:
                cells[column] = value
        yield row + 1, cells


def _text(value: object) -> str:
    """A cell as a spreadsheet writes it into a CSV file, but with dates in ISO form."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    return str(value)


def write(flat: Flat, file: BinaryIO) -> None:
    xlsxwriter = import_extra("xlsxwriter", "xlsx")
    longest = max(map(len, flat.values()), default=0)
    if flat.length >= _ROWS or len(flat.columns) > _COLUMNS or longest > _CHARACTERS:
        raise InputError(
            f"a sheet holds {_ROWS:,} rows and {_COLUMNS:,} columns, and a cell {_CHARACTERS:,} characters",
            "Write a .csv file.",
        )
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # so that the bytes repeat
        sheet = book.add_worksheet("cases")
        for row, cells in enumerate(itertools.chain([tuple(flat.columns)], *flat.blocks())):
            for column, cell in enumerate(cells):
                if cell.startswith("<r>"):  # XlsxWriter would take it for its own markup
                    sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                elif cell:
                    sheet.write_string(row, column, cell)
    file.write(packed.getvalue())
