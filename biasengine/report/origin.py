"""Where in a script a result comes from."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Origin:
    """The `data` as the script named them, and the `variables` of the loops, the outermost first."""

    data: tuple[str, ...] = ()
    variables: tuple[tuple[str, str | float], ...] = ()
    where: str = ""
    """The condition under which the data were read."""

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.variables)
        data = ", ".join(self.data) + f" where {self.where}" * bool(self.where)
        return ": ".join(filter(None, [values, data]))

    def to_json(self) -> dict[str, Any]:
        """The keys that a result's JSON gets."""
        return {"data": list(self.data), "variables": dict(self.variables)} | self._where

    def cells(self, taken: Container[str]) -> dict[str, str]:
        """The cells that a table's rows get. A variable whose name is `taken` becomes `for NAME`."""
        own = {"data": " ".join(self.data)} | self._where
        return own | {
            f"for {name}" if name in taken or name in own else name: str(value)
            for name, value in self.variables
        }

    @property
    def _where(self) -> dict[str, str]:
        return {"where": self.where} if self.where else {}
