"""Rich display in Jupyter."""

from collections.abc import Callable
from typing import ClassVar


class Displayed:
    """Shows in a notebook as it does on the command line."""

    _to_html: ClassVar[Callable[[object], str]]
    """Views lie in a higher layer than what they show, so the package's `__init__` supplies this."""

    def _repr_html_(self) -> str:
        return Displayed._to_html(self)
