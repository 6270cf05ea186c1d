"""Cases from pandas and Polars data frames."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.cases.cells import cell_text, widened
from biasengine.core.errors import InputError, choices
from biasengine.core.files import Source
from biasengine.core.limits import check_size
from biasengine.plugin.formats import Expected

if TYPE_CHECKING:
    from typing_extensions import TypeIs

NAME = "the data frame"
"""What messages call a frame."""
FORMAT = "biasengine.jsonl"
"""A frame is read as JSON Lines, so that every option of a table means for it what it means for a file."""


class DataFrame(Protocol):
    """A data frame of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


Cases: TypeAlias = CaseBase | Iterable[Case] | DataFrame


class FrameSource(Source):
    """A data frame as an input, whose format is `FORMAT` whatever the options say."""


def is_frame(given: object) -> "TypeIs[DataFrame]":
    """Whether `given` is a data frame. It imports neither library."""
    return any(
        name in sys.modules and isinstance(given, sys.modules[name].DataFrame)
        for name in ("pandas", "polars")
    )


def columns_of(frame: DataFrame) -> dict[str, Any]:
    """Each column's values, by its name as text. A column of floats is an array, and any other a list."""
    import narwhals

    if len(set(map(str, frame.columns))) < len(frame.columns):
        raise InputError("two columns have the same name", "Rename one of them.", file=NAME)
    native: Any = frame
    return {
        str(column.name): widened(column.to_numpy()) if column.dtype.is_float() else column.to_list()
        for column in narwhals.from_native(native, eager_only=True).iter_columns()
    }


def frame_source(frame: DataFrame, expected: Expected) -> FrameSource:
    """The frame as an input in `FORMAT`, with a line for each row."""
    columns = columns_of(frame)
    present = {name.strip().casefold() for name in columns}
    for name in expected.features or ():
        if name.casefold() not in present:
            hint = choices(name, columns, "columns")
            raise InputError(f"there is no column `{name}` of the training table", hint, file=NAME)
    check_size(len(next(iter(columns.values()), ())), len(columns) - 1)
    rows = zip(*(map(cell_text, values) for values in columns.values()), strict=True)
    return FrameSource(
        NAME, text="".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
    )
