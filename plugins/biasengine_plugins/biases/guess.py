"""Describe a case by what a linear model makes of it."""

import itertools
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Contributions,
    Feature,
    Ints,
    State,
    Symbols,
    Weight,
    hookimpl,
)
from biasengine_plugins.maths.folds import FOLDS, folds
from biasengine_plugins.maths.linear import check_room, summed, visits
from biasengine_plugins.maths.terms import numbered, places_of, scores_of, term_name, terms_of

_UNIT = 1024
"""Coefficients are kept as whole multiples of 1/1024, so that their sum does not depend on its order."""
_LEADS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
_MOST_COEFFICIENTS = 50_000_000
_CELLS_AT_ONCE = 1 << 17


class Guess:
    """Add a linear model's guess at the class, for the neighbours to confirm or overrule (Wolpert 1992).

    The model is a logistic regression on the values of `features`, by default all, and of `pairs` such as
    `"word&next1"`, fitted in `passes` over the cases. The new features are `guess`, the likeliest class;
    `guess-rival`, the second; and `guess-lead`, the log-odds between the two, rounded down. Five models
    each leave out a fifth of the stored cases and describe that fifth; their mean describes new cases.
    Discards come later, so to hide a feature from the model, leave it out of `features`.

    Each step hides the share `dropout` of a case's values, and aims at a lead of `margin` for the right
    class. A model is the mean over its last `averaged` passes. Two settings make a stored model smaller and
    quicker: a value is forgotten unless it has a coefficient of at `least` that size, and of the other
    features only those in `keep` stay.
    """

    uses_case_weights = True

    def __init__(
        self,
        features: tuple[Feature, ...] = ("*",),
        pairs: tuple[str, ...] = (),
        passes: Annotated[int, Between(1, 1000)] = 3,
        averaged: Annotated[int, Between(1, 1000)] = 1,
        dropout: Annotated[float, Between(0, 0.9)] = 0.2,
        margin: Annotated[float, Between(0, 10)] = 0.0,
        least: Weight = 0.0,
        keep: tuple[Feature, ...] = ("*",),
    ) -> None:
        self.features, self.pairs, self.least, self.keep = features, pairs, least, keep
        self.passes, self.averaged, self.dropout, self.margin = passes, averaged, dropout, margin

    def fit(self, cases: Batch, classes: Classes) -> State:
        from biasengine_plugins.maths import softmax

        terms = terms_of(cases, self.features, self.pairs)
        keys, values = numbered(terms, cases, classes.weights)
        check_room("guess", len(keys), "values", len(classes.labels), _MOST_COEFFICIENTS)
        fold, labels = folds(cases, groups=classes.groups), classes.codes.astype(np.int32)
        shape = len(keys), len(classes.labels)
        total, stored = (
            np.zeros(shape, np.int32),
            np.zeros((len(cases), 3), np.int32),
        )
        for number in range(FOLDS):
            order = np.lexsort((labels, cases.tiebreak([f"order{number}"])[:, 0].view(np.int64)))
            taught = (fold != number) & classes.answerable
            fitted = softmax.descend(
                values,
                labels,
                *visits(order[taught[order]], classes.weights),
                shape,
                passes=self.passes,
                averaged=self.averaged,
                dropout=float(self.dropout),
                margin=float(self.margin),
            )
            coefficients = np.clip(np.rint(fitted * _UNIT), -(2**15), 2**15 - 1).astype(np.int16)
            held_out = np.flatnonzero(fold == number)
            for rows in (held_out[piece] for piece in _pieces(len(held_out), shape[1])):
                stored[rows] = _ranked(summed(coefficients, values[rows], np.int32(0)))
            total += coefficients
        mean = np.rint(total / FOLDS).astype(np.int16)
        matters = (abs(total).max(axis=1) >= self.least * _UNIT * FOLDS) | (keys == 0)
        keys, mean = keys[matters], mean[matters]
        return {"terms": terms, "keys": keys, "coefficients": mean, "names": classes.names, "stored": stored}

    def apply(self, state: State, cases: Batch) -> Batch:
        pieces = _pieces(len(cases), len(state["names"]))
        ranked = [_ranked(scores_of(state, cases.take(piece))) for piece in pieces]
        return self._described(state, cases, np.concatenate(ranked))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        return self._described(state, cases, state["stored"])

    def contributions(self, state: State, cases: Batch) -> list[Contributions]:
        """For each case and class, what each feature and each pair adds to the log-odds."""
        terms = list(map(term_name, state["terms"]))
        tables = ((state["coefficients"][places].T / _UNIT).tolist() for places in places_of(state, cases))
        by_class = (zip(state["names"], table, strict=True) for table in tables)
        return [{name: dict(zip(terms, row, strict=True)) for name, row in rows} for rows in by_class]

    def _described(self, state: State, cases: Batch, ranked: Ints) -> Batch:
        names, (best, rival, lead) = Symbols.of(state["names"]), ranked.T
        added = {"guess": names[best], "guess-rival": names[rival], "guess-lead": Symbols.of(_LEADS)[lead]}
        kept = itertools.compress(cases.names, cases.select(*self.keep))
        return cases.with_columns(list(kept)).with_features(added)


def _pieces(cases: int, classes: int) -> list[slice]:
    """Stretches of the cases whose scores fit the processor's cache. There is at least one."""
    step = max(1, _CELLS_AT_ONCE // classes)
    return [slice(start, start + step) for start in range(0, max(cases, 1), step)]


def _ranked(scores: Ints) -> Ints:
    """For each row of `scores`: its likeliest class, the second, and the place of its lead among `_LEADS`."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    most, scores[rows, best] = scores[rows, best], -(2**30)
    rival = scores.argmax(axis=1)
    lead = np.searchsorted(_LEADS, (most - scores[rows, rival]) / _UNIT, side="right") - 1
    return np.stack([best, rival, lead], axis=1)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Guess]
