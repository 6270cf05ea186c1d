"""Results as pandas or Polars data frames."""

import importlib.util
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, get_args

from biasengine.core.errors import BiasEngineError, InputError, choices

_Library: TypeAlias = Literal["pandas", "polars"]
FrameLibrary: TypeAlias = _Library | None


def to_frame(columns: Mapping[str, Any], library: FrameLibrary = None) -> Any:
    """Make a data frame.

    Parameters
    ----------
    columns : lists or arrays of one length, by name.
    library : `pandas` or `polars`. By default pandas if it is installed, and else Polars.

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
            return narwhals.from_dict(dict(columns), backend=name).to_native()
    raise BiasEngineError(
        f"a data frame needs {' or '.join(wanted)}, which is not installed",
        f"Install it with: pip install {wanted[0]}",
    )
