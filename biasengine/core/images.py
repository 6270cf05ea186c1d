"""Drawing into an image file, with the same bytes every time and with names taken as plain text."""

import contextlib
import functools
import io
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from biasengine.core.errors import InputError, choices, import_extra, notice
from biasengine.core.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE = "#3b6ea5"
UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
"""The image formats, each with the metadata that makes two drawings of the same thing the same bytes."""


def image_format(path: str | os.PathLike[str]) -> str:
    """The format that `path` asks for. Call it before long work, to learn early that it cannot be drawn."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in UNDATED:
        hint = choices(f".{kind}", [f".{known}" for known in UNDATED], "endings")
        raise InputError("an image cannot be drawn in this format", hint, file=str(path))
    import_extra("matplotlib", "plot")
    return kind


@contextlib.contextmanager
def drawing(path: str | os.PathLike[str] | None, width: float, height: float) -> Iterator["Figure"]:
    """A figure of `width` by `height` inches. With a `path`, it is saved in the format of its ending."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "biasengine"}):
        figure = Figure(figsize=(width, height), layout="constrained")
        vars(figure)["_repr_png_"] = functools.partial(_as_png, figure)  # a notebook needs no pyplot for it
        yield figure
        if path is None:
            return
        kind = image_format(path)
        with write_whole(path) as file, warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            figure.savefig(file, format=kind, dpi=150, metadata=UNDATED[kind])
    if kind != "svg" and any("Glyph" in str(warning.message) for warning in warned):
        notice(f"the font of {path} lacks some letters of the names; an .svg file shows them")


def _as_png(figure: "Figure") -> bytes:
    figure.savefig(image := io.BytesIO(), format="png")
    return image.getvalue()
