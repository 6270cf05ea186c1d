"""Excel workbooks."""

from dataclasses import dataclass
from typing import Annotated, BinaryIO

from biasengine.plugin import CaseBase, Expected, Source, hookimpl
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.numbers import doubt_commas
from biasengine_plugins.formats.sheets.saved import SavedTable, Style
from biasengine_plugins.formats.sheets.sheet import PADDING, Sheet

SheetName = Annotated[str | None, "A workbook's sheet or R's data frame, by name. Default: the only table."]


@dataclass(frozen=True, kw_only=True)
class Xlsx(SavedTable):
    """A sheet of an Excel workbook, with a header. `predict` gives it back as CSV."""

    name = "xlsx"
    suffixes = (".xlsx",)
    writes_weights = True

    sheet: SheetName = None

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        from biasengine_plugins.formats import _workbook

        records = _workbook.read(source, self.sheet, insist=expected.features is None)
        return self.find_table(records, source, expected, Style("decimal"))

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        from biasengine_plugins.formats import _workbook

        flat = Flat(cases, self.name)
        flat.respell(lambda text: text.strip(PADDING), "spaces around a value")
        doubt_commas(flat.values())
        _workbook.write(flat, file)


@hookimpl
def biasengine_formats() -> list[object]:
    return [Xlsx]
