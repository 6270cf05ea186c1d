"""Cases from the data frames of pandas, Polars and Arrow."""

import contextlib
import sys
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.cases.cells import cell_text, widened
from biasengine.cases.frames import type_name
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core.errors import InputError
from biasengine.core.limits import check_size
from biasengine.plugin.formats import FrameSource

if TYPE_CHECKING:
    from typing_extensions import TypeIs

NAME = "the data frame"
"""What messages call a frame."""
FORMAT = "biasengine.columns"
"""The table format that gets a frame's columns, so that each option means what it means for a file."""
CLASS_TYPE = "class type"
"""The note of the type that the classes had in the training frame."""

_FRAME_TYPES = {
    "pandas": ["DataFrame"],
    "polars": ["DataFrame", "LazyFrame"],
    "pyarrow": ["Table"],
}
_namespace = ContextVar[Mapping[str, Any] | None]("frames", default=None)
_indexes: "weakref.WeakKeyDictionary[CaseBase, Any]" = weakref.WeakKeyDictionary()
"""The index of the frame that some cases were read from. It is no part of them, and no model stores it."""


class DataFrame(Protocol):
    """A data frame of pandas or Polars, or a table of Arrow."""

    @property
    def columns(self) -> Any: ...


Cases: TypeAlias = CaseBase | Iterable[Case] | DataFrame


def is_frame(given: object) -> "TypeIs[DataFrame]":
    """Whether `given` is a data frame. It imports none of the libraries."""
    return any(
        isinstance(given, getattr(sys.modules.get(library), name, ()))
        for library, names in _FRAME_TYPES.items()
        for name in names
    )


def column_name(label: object, known: Collection[str] = ()) -> str:
    """A column's label as text. The levels of a MultiIndex are joined by dots, unless `known` otherwise."""
    if isinstance(label, tuple) and str(label) not in known:
        return ".".join(filter(None, map(str, label)))
    return str(label)


def columns_of(frame: Any, known: Collection[str] = ()) -> dict[str, Any]:
    """Each column's values, by its name as text. Floats are an array, and others a list or `Symbols`."""
    import narwhals

    try:
        table = narwhals.from_native(frame)
        table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
        series = {column_name(column.name, known).strip(): column for column in table.iter_columns()}
    except narwhals.exceptions.DuplicateError:
        pass
    else:
        if len(series) == len(table.columns):
            return {name: _values(column) for name, column in series.items()}
    raise InputError("two columns have the same name", "Rename one of them.", file=NAME)


def _values(column: Any) -> Any:
    native = column.to_native()
    if str(column.dtype) == "String" and getattr(getattr(native, "dtype", None), "storage", "") == "pyarrow":
        places, texts = native.factorize()  # far quicker than making a Python text of each cell
        return Symbols.of([*texts.tolist(), None])[places]
    return widened(column.to_numpy()) if column.dtype.is_float() else column.to_list()


def _words(values: Any, vocabulary: Vocabulary) -> Symbols:
    if isinstance(values, Symbols):
        return Symbols(values.codes_in(vocabulary, add=True), vocabulary)
    if isinstance(values, np.ndarray):
        distinct, places = np.unique(values, return_inverse=True)
        return _words(distinct.tolist(), vocabulary)[places]
    if len(set(map(type, values))) > 1 or not (values and isinstance(values[0], str | int)):
        return Symbols(vocabulary.encode(map(cell_text, values)), vocabulary)
    return Symbols(vocabulary.encode(map(str, values)), vocabulary)


def frame_source(frame: DataFrame, known: Collection[str] = ()) -> FrameSource:
    """The frame as an input. A level of its index is a column too, if its name is `known`."""
    index = getattr(frame, "index", None)
    columns = columns_of(frame, known)
    for name in getattr(index, "names", ()):
        if index is not None and name in known and name not in columns:
            columns = {name: index.get_level_values(name).tolist(), **columns}
    check_size(len(next(iter(columns.values()), ())), len(columns) - 1)
    vocabulary = Vocabulary()
    words = {name: _words(values, vocabulary) for name, values in columns.items()}
    return FrameSource(NAME, text="", columns=words, types={n: type_name(v) for n, v in columns.items()})


@contextlib.contextmanager
def by_name(namespace: Mapping[str, Any]) -> Iterator[None]:
    """Within this, the name of a data frame in `namespace` may stand wherever the name of an input does."""
    token = _namespace.set(namespace)
    try:
        yield
    finally:
        _namespace.reset(token)


def called(name: str) -> DataFrame | None:
    """The data frame that `name` stands for, if any."""
    return found if is_frame(found := (_namespace.get() or {}).get(name)) else None


def with_column_names(options: Mapping[str, Any], inputs: Iterable[Any]) -> dict[str, Any]:
    """`options` with names in place of the tuples that label the columns of a MultiIndex among `inputs`."""
    labels = [label for given in inputs if hasattr(given, "axes") for label in given.axes[-1]]

    def named(value: Any) -> Any:
        if isinstance(value, tuple) and value in labels:
            return column_name(value)
        return list(map(named, value)) if isinstance(value, list) else value

    return {option: named(value) for option, value in options.items()}


def names_in(options: Mapping[str, Any]) -> list[str]:
    """The texts among the values of `options`, any of which may name a column."""
    values = [value if isinstance(value, list | tuple) else [value] for value in options.values()]
    return [item for items in values for item in items if isinstance(item, str)]


def keep_index(cases: CaseBase, frame: object) -> None:
    """Note the index of the pandas `frame` whose rows are `cases`."""
    if is_frame(frame) and len(index := getattr(frame, "index", ())) == len(cases):
        _indexes[cases] = index


def index_of(cases: object) -> Any:
    """The index of a pandas frame, or of the frame that `cases` were read from; else None."""
    if isinstance(cases, CaseBase):
        return _indexes.get(cases)
    return getattr(cases, "index", None) if is_frame(cases) else None
