"""Results as pandas or Polars data frames."""

import contextlib
import datetime
import importlib.util
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from biasengine.cases.cells import cell_text
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import BiasEngineError, InputError, choices

_Library: TypeAlias = Literal["pandas", "polars"]
FrameLibrary: TypeAlias = _Library | None

_TYPES: dict[str, tuple[Any, Callable[[str], object]]] = {
    "bool": (bool | np.bool_, {"True": True, "False": False}.__getitem__),
    "int": (int | np.integer, int),
    "float": (float | np.floating, float),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
}
"""The types that a column of classes keeps, each with the function that reads one from its text."""


def type_name(values: Iterable[object]) -> str:
    """The name of the type of a column's `values`, told by the first that is not missing."""
    first = next(filter(cell_text, values), None)
    return next((name for name, (kind, _) in _TYPES.items() if isinstance(first, kind)), "str")


def typed(words: Symbols, name: str) -> list[Any]:
    """`words` as values of the type with this `name`; as text, if one of them is no such value."""
    texts, places = words.distinct()
    try:
        values = list(map(_TYPES[name][1], texts))
    except (KeyError, ValueError):
        return words.tolist()
    return [values[place] for place in places.tolist()]


def frame_values(words: Symbols) -> list[Any]:
    """`words` as a frame's column: None for nil, and numbers if each would be read back as the same word."""
    texts, places = words.distinct()
    values: list[Any] = [text or None for text in texts]
    for kind in (float, int):
        with contextlib.suppress(ValueError):
            numbers = [kind(text) if text else None for text in texts]
            fits = all(abs(number or 0) < 2**63 for number in numbers)
            values = numbers if fits and [*map(cell_text, numbers)] == texts else values
    return [values[place] for place in places.tolist()]


def to_frame(columns: Mapping[str, Any], library: FrameLibrary = None, index: Any = None) -> Any:
    """Make a data frame.

    Parameters
    ----------
    columns : lists or arrays of one length, by name.
    library : `pandas` or `polars`. By default pandas if it is installed, and else Polars.
    index : the index of a pandas frame.

    Returns
    -------
    A `DataFrame` of that library.
    """
    import narwhals

    known = get_args(_Library)
    if library not in (None, *known):
        raise InputError(
            f"there are no data frames of `{library}`", choices(str(library), known, "libraries")
        )
    wanted = [library] if library else known
    for name in wanted:
        if importlib.util.find_spec(name):
            frame = narwhals.from_dict(dict(columns), backend=name).to_native()
            return frame.set_axis(index) if name == "pandas" and index is not None else frame
    raise BiasEngineError(
        f"a data frame needs {' or '.join(wanted)}, which is not installed",
        f"Install it with: pip install {wanted[0]}",
    )
