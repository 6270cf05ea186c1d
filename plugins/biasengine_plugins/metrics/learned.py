"""A metric from the coefficients of a linear ranker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import (
    Batch,
    Bools,
    Classes,
    Contributions,
    Coordinates,
    Floats,
    Metric,
    State,
    Symbols,
    Weight,
    hookimpl,
)
from biasengine_plugins.linear.model import Examples, Trainer
from biasengine_plugins.linear.terms import (
    UNIT,
    coefficients_of,
    contributions_of,
    places_of,
    summed,
    value_keys,
)
from biasengine_plugins.maths.folds import FOLDS, case_hashes, case_starts, folds

_MOST_COEFFICIENTS = 30_000_000
_GRAIN = 2.0**-16
"""Log-odds are rounded to this, so that sums are exact and the last bits of exp() decide nothing."""


@dataclass(frozen=True)
class Learned(Metric):
    """Values are near each other where a linear model treats them alike.

    It fits one coefficient per value, so that their sum gives a case's right candidates the largest
    softmax share, with an L2 `penalty`. Two different values cost `floor` plus the difference of their
    coefficients, times the feature's weight. A row's log-odds, clipped to ±`clip` and multiplied by `odds`,
    is one more coordinate; a stored row's is taken out of fold, from five. A candidate whose sum is more
    than `margin` below its case's best gets no votes, which saves most of the search. Features without
    weight are not fitted. Without `candidates` there is a coefficient and a coordinate for each class, and at
    most 30 million coefficients. Most of the accuracy is the linear model's; the neighbours add the stored
    cases behind each answer. This is ours.
    """

    penalty: Weight = 1.0
    floor: Weight = 0.5
    odds: Weight = 3.0
    clip: Weight = 8.0
    margin: Weight = 2.5
    uses_case_weights = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        terms, ranks = [[name] for name in sorted(features)], rows.answers is not None
        rows, trainer = rows if ranks else rows.replace(source=None), Trainer(penalty=self.penalty)
        examples = Examples(terms, rows, classes, ranks=ranks)
        examples.check_room(
            "learned", max(len(examples.keys), len(rows)), "values or rows", _MOST_COEFFICIENTS
        )
        # In the order of their content, class included, so that the order of the rows changes nothing.
        content = rows.tiebreak(["order"])[:, 0] * (Symbols.of(classes.names).hashes()[classes.codes] | 1)
        cases = np.argsort(case_hashes(rows, content), kind="stable")
        if classes.groups is None:
            fold = (cases.argsort() % FOLDS).repeat(np.diff(examples.starts))
        else:
            fold = folds(rows, content, groups=classes.groups)
        state: State = {"terms": terms, "keys": examples.keys, "outputs": examples.outputs}
        if self.odds:
            state["stored"] = self._log_odds(
                rows, trainer.out_of_fold(examples, fold, lambda _: cases)[1] / UNIT
            )
        return state | {"coefficients": trainer.fit(examples, cases)}

    def contributions(self, state: State, rows: Batch) -> list[Contributions] | None:
        # A model of the first release did not record the names of its classes.
        outputs = state.get("outputs", None if rows.answers is None else ["yes"])
        return None if outputs is None else contributions_of(_keyed(state), rows, outputs)

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        points = coefficients_of(_keyed(state), feature, Symbols.of(values))
        return Coordinates(np.diff(points) if points.shape[1] == 2 else points, self.floor)

    def row_coordinates(self, state: State, rows: Batch, stored: bool) -> Floats | None:
        if not self.odds:
            return None
        return np.asarray(state["stored"]) if stored else self._log_odds(rows, _scores(state, rows))

    def contenders(self, state: State, rows: Batch) -> Bools | None:
        if rows.answers is None:
            return None
        scores, starts = _scores(state, rows)[:, 0], case_starts(rows)
        return scores >= np.maximum.reduceat(scores, starts[:-1]).repeat(np.diff(starts)) - self.margin

    def _log_odds(self, rows: Batch, scores: Floats) -> Floats:
        starts = np.arange(len(rows) + 1) if rows.answers is None else case_starts(rows)
        case = np.arange(len(starts) - 1).repeat(np.diff(starts))
        mass = np.exp(scores - np.maximum.reduceat(scores.max(axis=1), starts[:-1])[case, None])
        rest = np.bincount(case, mass.sum(axis=1))[case, None] - mass
        with np.errstate(divide="ignore"):
            odds = np.log(mass) - np.log(np.maximum(rest, 0))
        odds = odds[:, 1:] if odds.shape[1] == 2 else odds
        return np.asarray(self.odds * (np.rint(odds.clip(-self.clip, self.clip) / _GRAIN) * _GRAIN))


def _scores(state: State, rows: Batch) -> Floats:
    return np.asarray(summed(_keyed(state)["coefficients"], places_of(state, rows), 0.0) / UNIT)


def _keyed(state: State) -> State:
    """`state`, migrated in place if it is of format 1 or 2, which listed each feature's values as text."""
    if "keys" not in state:
        known, table = state["known"], state["table"] * UNIT
        keys = np.concatenate([np.zeros(1, np.uint64), *(value_keys(name, known[name][1]) for name in known)])
        table = np.vstack([np.zeros(table.shape[1]), table])[keys.argsort()]
        state.update(terms=[[name] for name in known], coefficients=table, keys=np.sort(keys))
    return state


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Learned]
