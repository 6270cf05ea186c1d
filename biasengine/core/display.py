"""Rich display in Jupyter."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Displayed:
    """Shows in a notebook as it does on the command line."""

    _to_html: ClassVar[Callable[[object], str]]
    """Views lie in a higher layer than what they show, so the package's `__init__` supplies this."""

    def _repr_html_(self) -> str:
        return Displayed._to_html(self)


class Plotted(Displayed):
    """A result that can be drawn."""

    _to_figure: ClassVar[Callable[[Any, str | None], "Figure"]]

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw what `--report FILE.png` does. It needs the extra `plot`.

        Parameters
        ----------
        path
            A .png, .svg or .pdf file to write too.

        Returns
        -------
        A Matplotlib figure, which a notebook displays.
        """
        return Plotted._to_figure(self, path if path is None else os.fspath(path))
