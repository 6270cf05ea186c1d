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
from biasengine_plugins.linear.model import Examples, Trainer, pieces
from biasengine_plugins.linear.terms import UNIT, contributions_of, scores_of, terms_of
from biasengine_plugins.maths.folds import folds

_LEADS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
_MOST_COEFFICIENTS = 50_000_000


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
        self.trainer = Trainer(passes, averaged, dropout, margin, rate=0.2, inertia=1.0)

    def fit(self, cases: Batch, classes: Classes) -> State:
        terms = terms_of(cases, self.features, self.pairs)
        examples = Examples(terms, cases, classes, ranks=False)
        examples.check_room("guess", len(examples.keys), "values", _MOST_COEFFICIENTS)

        def order(fold: int) -> Ints:
            return np.lexsort((classes.codes, cases.tiebreak([f"order{fold}"])[:, 0].view(np.int64)))

        mean, stored = self.trainer.out_of_fold(examples, folds(cases, groups=classes.groups), order, _ranked)
        matters = (abs(mean).max(axis=1) >= self.least * UNIT) | (examples.keys == 0)
        keys, mean = examples.keys[matters], np.rint(mean[matters]).clip(-(2**15), 2**15 - 1).astype(np.int16)
        return {"terms": terms, "keys": keys, "coefficients": mean, "names": classes.names, "stored": stored}

    def apply(self, state: State, cases: Batch) -> Batch:
        scores = (scores_of(state, cases.take(piece)) for piece in pieces(len(cases), len(state["names"])))
        return self._described(state, cases, np.concatenate([*map(_ranked, scores)]))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        return self._described(state, cases, state["stored"])

    def contributions(self, state: State, cases: Batch) -> list[Contributions]:
        """For each case and class, what each feature and each pair adds to the log-odds."""
        return contributions_of(state, cases, state["names"])

    def _described(self, state: State, cases: Batch, ranked: Ints) -> Batch:
        names, (best, rival, lead) = Symbols.of(state["names"]), ranked.T
        added = {"guess": names[best], "guess-rival": names[rival], "guess-lead": Symbols.of(_LEADS)[lead]}
        kept = itertools.compress(cases.names, cases.select(*self.keep))
        return cases.with_columns(list(kept)).with_features(added)


def _ranked(scores: Ints) -> Ints:
    """For each row of `scores`: its likeliest class, the second, and the place of its lead among `_LEADS`."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    most, scores[rows, best] = scores[rows, best], -(2**30)
    rival = scores.argmax(axis=1)
    lead = np.searchsorted(_LEADS, (most - scores[rows, rival]) / UNIT, side="right") - 1
    return np.stack([best, rival, lead], axis=1).astype(np.int32)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Guess]
