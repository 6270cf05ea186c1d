"""Workbooks: read with calamine, written with XlsxWriter."""

import datetime
import io
import itertools
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from biasengine.plugin import InputError, Source, choices, import_extra, notice
from biasengine_plugins.formats._workbook_limits import measure
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.sheet import Record

_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's own limits
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError)


def read(source: Source, wanted: str | None, *, insist: bool) -> Iterator[Record]:
    """The rows of one sheet. Unless `insist`, a workbook with one table need not have the `wanted` name."""
    calamine = import_extra("python_calamine", "xlsx")
    with source.binary() as file:
        packed = io.BytesIO(file.read())
    try:
        measure(packed, source.name)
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
        sheet = _only_table(book, [name for name in names if name == wanted] or names, source)
    except (*_DAMAGE, calamine.CalamineError) as error:
        raise InputError(
            "is no xlsx workbook, or is damaged or has a password",
            "Save it again as .xlsx or .csv; or name its format with --format.",
        ) from error
    return _records(sheet) if sheet and sheet.end else iter(())


def _only_table(book: Any, names: list[str], source: Source) -> Any:
    tables, chosen = list[str](), None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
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
    """Write the columns as one sheet, with every cell as text."""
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
