"""R's data frames as columns of words, spelt as `write.csv` spells them."""

import bz2
import datetime
import gzip
import io
import lzma
import warnings
import zoneinfo
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from biasengine.plugin import InputError, Source, Symbols, check_size, check_unpacked, import_extra

rdata = import_extra("rdata", "rdata")

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)


class Frame(NamedTuple):
    """A data frame's columns by name, and its row names."""

    columns: Any
    row_names: Any


def read(source: Source) -> dict[str, Frame]:
    """The data frames in a file, and in its lists, by name."""
    constructors = {
        "data.frame": lambda columns, attributes: Frame(columns, attributes["row.names"]),
        "factor": _factor,
        "Date": lambda days, _: _times(days, lambda day: (_EPOCH + datetime.timedelta(day)).date()),
        "POSIXct": _moments,
    }
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes such as tibble, which need no constructor
            parsed = rdata.parser.parse_data(_unpacked(source), expand_altrep=True)
            encoding = source.encoding.removesuffix("-sig")
            stored = rdata.conversion.convert(parsed, constructors, default_encoding=encoding)
    except InputError:
        raise
    except Exception as error:  # the library has no errors of its own
        hint = "In R, save the data frame alone with saveRDS(…), or write it with write.csv(…)."
        raise InputError(f"cannot be read as R's data: {str(error)[:100]}", hint) from error
    return _frames_in(stored, "")


def _unpacked(source: Source) -> bytes:
    with source.binary() as file:
        packed = file.read()
    if not (unpack := _UNPACKERS.get(packed[:2])):
        return packed
    content = io.BytesIO()
    with unpack(io.BytesIO(packed)) as file:
        while content.write(file.read(1 << 20)):
            check_unpacked(content.tell(), source.name)
    return content.getvalue()


def _frames_in(stored: object, name: str) -> dict[str, Frame]:
    if isinstance(stored, Frame):
        return {name: stored}
    inner = stored.items() if isinstance(stored, dict) else ()
    return {
        path: frame
        for key, item in inner
        for path, frame in _frames_in(item, f"{name}${key}" if name else str(key)).items()
    }


def _factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
    return np.array([None, *attributes["levels"]], object)[np.ma.filled(codes, 0)]


def _times(numbers: Any, time_of: Callable[[float], object]) -> Any:
    filled = np.ma.filled(numbers.astype(float), np.nan).tolist()
    return np.array([str(time_of(number)) if np.isfinite(number) else None for number in filled], object)


def _moments(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    """The time of day in the column's own zone; without one, in UTC, so that every machine reads the same."""
    name = str(attributes.get("tzone", [""])[0] or "UTC")
    zone = datetime.UTC if name == "UTC" else zoneinfo.ZoneInfo(name)
    return _times(
        seconds, lambda at: (_EPOCH + datetime.timedelta(0, at)).astimezone(zone).replace(tzinfo=None)
    )


def columns_of(frame: Frame) -> dict[str, Symbols]:
    """The columns, after the row names under the empty name, if those are words."""
    columns = {"": frame.row_names} if frame.row_names.dtype.kind in "UO" else {}
    columns |= frame.columns if isinstance(frame.columns, dict) else {}
    rows = max(map(len, columns.values()), default=0)
    check_size(rows, len(columns) - 1)
    for name, values in columns.items():
        if not isinstance(values, np.ndarray) or values.size != rows:
            raise InputError(f"the column `{name}` holds a list or a matrix", "In R, flatten or drop it.")
    return {str(name): Symbols.of(map(_word, values.ravel().tolist())) for name, values in columns.items()}


def _word(value: object) -> str:
    if isinstance(value, bytes):
        raise InputError("holds text of an unknown encoding", "Name it: --encoding latin-1, …")
    if isinstance(value, float):
        return "" if value != value else f"{value + 0.0:.15g}"
    return str(value).upper() if isinstance(value, bool) else "" if value is None else str(value)
