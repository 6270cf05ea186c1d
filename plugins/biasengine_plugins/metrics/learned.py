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
    Ints,
    Metric,
    State,
    Symbols,
    Weight,
    hookimpl,
)
from biasengine_plugins.maths.folds import FOLDS, case_hashes, case_starts, folds
from biasengine_plugins.maths.linear import check_room, summed, visits

_MOST_COEFFICIENTS = 30_000_000
_GRAIN = 2.0**-16
"""Results are rounded to this, so that sums are exact and the last bits of exp() decide nothing."""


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
        from biasengine_plugins.maths import softmax

        names, ranks = sorted(features), rows.answers is not None
        values, known, size = np.empty((len(rows), len(names)), np.int32), {}, 0
        for column, name in enumerate(names):
            texts, places = rows.column(name).distinct()
            values[:, column], known[name] = places + size, (size, Symbols.of(texts))
            size += len(texts)
        outcomes = [("yes",)] if ranks else classes.labels
        check_room("learned", max(size, len(rows)), "values or rows", len(outcomes), _MOST_COEFFICIENTS)
        right = np.array([[label == one for one in outcomes] for label in classes.labels])[classes.codes]

        rows = rows if ranks else rows.replace(source=None)
        starts = case_starts(rows)
        # In the order of their content, class included, so that the order of the rows changes nothing.
        content = rows.tiebreak(["order"])[:, 0] * (Symbols.of(classes.names).hashes()[classes.codes] | 1)
        cases = np.argsort(case_hashes(rows, content), kind="stable")
        if classes.groups is None:
            fold = (cases.argsort() % FOLDS).repeat(np.diff(starts))
        else:
            fold = folds(rows, content, groups=classes.groups)
        weights = None if classes.weights is None else classes.weights[starts[:-1]]
        cases = cases[np.logical_or.reduceat(right.any(axis=1), starts[:-1])[cases]]

        def coefficients(chosen: Ints) -> Floats:
            order, strengths = visits(chosen, weights)
            return _rounded(softmax.fit(values, starts, right, order, size, self.penalty, strengths))

        scores = np.zeros(right.shape)
        for out in range(FOLDS if self.odds else 0):
            others = coefficients(cases[fold[starts[cases]] != out])
            scores[fold == out] = summed(others, values[fold == out], 0.0)
        outputs = ["yes"] if ranks else classes.names
        stored = self._log_odds(rows, scores)
        return {"known": known, "table": coefficients(cases), "stored": stored, "outputs": outputs}

    def contributions(self, state: State, rows: Batch) -> list[Contributions] | None:
        # A model of the first release did not record the names of its classes.
        outputs = state.get("outputs", None if rows.answers is None else ["yes"])
        if outputs is None:
            return None
        parts = {name: _coefficients(state, name, rows.column(name)).tolist() for name in state["known"]}
        return [
            {one: {name: part[row][i] for name, part in parts.items()} for i, one in enumerate(outputs)}
            for row in range(len(rows))
        ]

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        points = _coefficients(state, feature, Symbols.of(values))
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
        return self.odds * _rounded(odds.clip(-self.clip, self.clip))


def _rounded(numbers: Floats) -> Floats:
    return np.asarray(np.rint(numbers / _GRAIN) * _GRAIN)


def _scores(state: State, rows: Batch) -> Floats:
    start = np.zeros((len(rows), state["table"].shape[1]))
    return sum((_coefficients(state, name, rows.column(name)) for name in state["known"]), start)


def _coefficients(state: State, feature: str, values: Symbols) -> Floats:
    """Values × outputs; zero for a value or a feature that was not fitted."""
    table = state["table"]
    if feature not in state["known"]:
        return np.zeros((len(values), table.shape[1]))
    first, known = state["known"][feature]
    place = np.full(len(known.vocabulary) + 1, -1)
    place[known.codes] = first + np.arange(len(known))
    places = place[values.codes_in(known.vocabulary)]
    return np.where(places[:, None] >= 0, table[places], 0.0)


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Learned]
