"""Costs that a formula computes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Floats, Formula, Metric, State, Symbols, hookimpl


@dataclass(frozen=True)
class Cost(Metric):
    """Two different values cost what a formula makes of the problem case's `@value` and the `@stored` one.

    `cost(if(first(@value, 1) == first(@stored, 1), 0.5, 1), word)` halves the cost of words that start alike.
    Where the formula gives nil, they cost 1.
    """

    formula: Formula

    def __post_init__(self) -> None:
        if self.formula.learns:
            raise ExpressionError("a cost cannot learn from the cases", "Use `recode` for that part.")

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        supplied = {"value": Symbols.of(problem)[:, None], "stored": Symbols.of(stored)[None]}
        try:
            return np.nan_to_num(self.formula.evaluate(None, supplied).amounts("cost"), nan=1)
        except ExpressionError as error:
            error.hint = f"That is in `{feature}`; cost(formula, features…) prices only some.\n{error.hint}"
            raise


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Cost]
