"""Calibrated probabilities for any learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import (
    Batch,
    Classes,
    Contributions,
    Floats,
    Ints,
    Learner,
    Neighbours,
    Problems,
    State,
    Training,
    Votes,
    hookimpl,
    without_notices,
)
from biasengine_plugins.maths.calibration import MOST_CLASSES, calibrate, probabilities
from biasengine_plugins.maths.folds import folds
from biasengine_plugins.maths.holdout import case_keys, groups_to_hold_out

_MOST_HELD_OUT = 1000
"""In each fold. The map has few parameters, and more cases would only take time."""


@dataclass(eq=False)
class Calibrated(Learner):
    """Turn the votes of a `learner` into probabilities, by a map that is fitted out of fold (Platt 1999).

    The learner is fitted five more times, each without a fifth of the cases, or of the groups under
    `--group`. The map gives those cases the least log-loss; it has a slope, a floor for classes without
    votes, and an offset for each class. It takes at most 256 classes.
    """

    learner: Learner

    def __post_init__(self) -> None:
        self.adapt, self.uses_case_weights = self.learner.adapt, self.learner.uses_case_weights

    def fit(self, training: Training) -> State:
        rows, classes = training.rows, training.classes
        if classes.numeric or len(classes.labels) > MOST_CLASSES:
            found = "numbers" if classes.numeric else f"{len(classes.labels):,}"
            raise ExpressionError(
                f"`calibrated` takes at most {MOST_CLASSES} classes, and these are {found}",
                "Use the learner by itself.",
            )
        state = self.learner.fit(training)
        keys = case_keys(rows, classes)
        fold = folds(rows, keys, groups=groups_to_hold_out(classes))
        order, shares = np.lexsort((classes.codes, keys)), np.zeros((len(rows), len(classes.labels)))
        with without_notices():
            for number in np.unique(fold) if np.ptp(fold) else ():
                held = np.sort(order[fold[order] == number][:_MOST_HELD_OUT])
                shares[held] = self._held_out(training, np.flatnonzero(fold != number), held)
        heard = order[shares.sum(axis=1)[order] > 0]
        parameters, _ = calibrate(shares[heard], classes.codes[heard], classes.weights_or_ones()[heard])
        return {"learner": state, "parameters": parameters}

    def _held_out(self, training: Training, kept: Ints, held: Ints) -> Floats:
        """The shares of the votes that the rows `held` get from the rows `kept`."""
        classes, problems = training.classes.take(kept).tidied(), training.rows.take(held)
        rest = replace(
            training, rows=training.rows.take(kept), classes=classes, shared=lambda _, compute: compute()
        )
        votes = self.learner.apply(
            self.learner.fit(rest),
            Problems(problems, training.weigh(problems), training.jobs, labels=classes.labels),
        )
        label = np.unique(training.classes.codes[kept])[votes.label]
        return _shares(replace(votes, label=label), len(held), len(training.classes.labels))

    def apply(self, state: State, problems: Problems) -> Votes:
        votes = self.learner.apply(state["learner"], replace(problems, want_votes=True))
        shares = _shares(votes, len(problems.rows), len(state["parameters"]) - 2)
        mapped = Votes.from_table(
            probabilities(state["parameters"], shares) * shares.any(axis=1, keepdims=True)
        )
        return replace(votes, row=mapped.row, label=mapped.label, amount=mapped.amount, winner=None)

    def add(self, state: State, rows: Batch, classes: Classes) -> State | None:
        if len(classes.labels) > len(state["parameters"]) - 2:
            return None
        return _with_learner(state, self.learner.add(state["learner"], rows, classes))

    def remove(self, state: State, rows: Ints) -> State | None:
        return _with_learner(state, self.learner.remove(state["learner"], rows))

    def reweigh(self, state: State, weights: Floats) -> State | None:
        return _with_learner(state, self.learner.reweigh(state["learner"], weights))

    def nearest(self, state: State, problems: Problems, count: int | None) -> Neighbours | None:
        return self.learner.nearest(state["learner"], problems, count)

    def learned(self, state: State, classes: Sequence[str]) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        return self.learner.learned(state["learner"], classes)

    def contributions(self, state: State, rows: Batch) -> list[Contributions] | None:
        return self.learner.contributions(state["learner"], rows)


def _with_learner(state: State, changed: State | None) -> State | None:
    return None if changed is None else {**state, "learner": changed}


def _shares(votes: Votes, rows: int, labels: int) -> Floats:
    if votes.answers is not None:
        raise ExpressionError(
            "`calibrated` needs votes for the stored classes, and this learner makes answers of its own",
            "Use the learner by itself.",
        )
    table = np.zeros((rows, labels))
    table[votes.row, votes.label] = votes.amount
    totals = table.sum(axis=1, keepdims=True)
    return np.asarray(table / np.where(totals > 0, totals, 1))


@hookimpl
def biasengine_learners() -> list[object]:
    return [Calibrated]
