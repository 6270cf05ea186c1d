"""The data frames that R stores with `save` and `saveRDS`."""

from collections.abc import Iterator
from dataclasses import dataclass

from biasengine.plugin import Expected, InputError, Source, choices, hookimpl, notice
from biasengine_plugins.formats.sheets.sheet import Sheet
from biasengine_plugins.formats.sheets.table import TableFormat, sheet_of_columns
from biasengine_plugins.formats.xlsx import SheetName


@dataclass(frozen=True, kw_only=True)
class RData(TableFormat):
    """A data frame that R has stored. `predict` gives it back as CSV."""

    name = "rdata"
    suffixes = (".rda", ".rdata", ".rds")

    sheet: SheetName = None

    def sheets(self, source: Source, expected: Expected) -> Iterator[Sheet]:
        from biasengine_plugins.formats import _r_frames

        frames = _r_frames.read(source)
        if not frames:
            raise InputError("holds no data frame", "In R, make one with as.data.frame(…), and save that.")
        name = self.sheet if self.sheet in frames else next(iter(frames))
        # As with a workbook, the name that was given for training need not fit a later file of one table.
        if name != self.sheet and (len(frames) > 1 or (self.sheet and expected.features is None)):
            problem = f"has no data frame `{self.sheet}`" if self.sheet else "holds several data frames"
            raise InputError(problem, f"Name one with --sheet. {choices(self.sheet or '', frames, 'frames')}")
        if len(frames) > 1:
            notice(f"{source.name}: reading the data frame `{name}`")
        yield sheet_of_columns(_r_frames.columns_of(frames[name]))


@hookimpl
def biasengine_formats() -> list[object]:
    return [RData]
