"""Fitting a linear model, on all the training cases or out of fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Batch, Classes, InputError, Ints
from biasengine_plugins.linear.terms import UNIT, numbered, summed
from biasengine_plugins.maths.folds import FOLDS, case_starts

_MOST_VISITS = 100
_CELLS_AT_ONCE = 1 << 17


class Examples:
    """The training `rows`, as the places of their values of the `terms`.

    A model that `ranks` has one output, and chooses among a case's rows. Any other has an output for each
    class, and takes each row as a case.
    """

    def __init__(self, terms: Sequence[Sequence[str]], rows: Batch, classes: Classes, *, ranks: bool) -> None:
        self.keys, self.places = numbered(terms, rows, classes.weights)
        self.starts = case_starts(rows) if ranks else np.arange(len(rows) + 1)
        self.weights = classes.weights_or_ones()[self.starts[:-1]]
        self.outputs = ["yes"] if ranks else classes.names
        right = [label == ("yes",) if ranks else bool(label) for label in classes.labels]
        self.targets = np.where(right, 0 if ranks else np.arange(len(right)), -1)[classes.codes]
        """Each row's right output, or -1."""

    def check_room(self, model: str, count: int, counted: str, limit: int) -> None:
        """Refuse to fit `model` if `count` of what is `counted`, times the outputs, is more than `limit`."""
        if count * len(self.outputs) > limit:
            raise InputError(
                f"`{model}` would need {count:,} {counted} × {len(self.outputs):,} classes;"
                f" the limit is {limit:,}",
                "Use fewer features, or check that the class is the right column.",
            )


@dataclass(frozen=True)
class Trainer:
    """How coefficients are found that give each case's right outcomes the largest softmax share.

    They are the mean over the last `averaged` of the `passes`. A visit to a case hides the share `dropout` of
    its values, and aims at a lead of `margin`. A value's L2 `penalty` is spread over the rows that have it.
    A step is `rate` times the slope, over the root of `inertia` plus the value's squared slopes so far.
    """

    passes: int = 6
    averaged: int = 4
    dropout: float = 0.0
    margin: float = 0.0
    penalty: float = 0.0
    rate: float = 0.15
    inertia: float = 0.25

    def fit(self, examples: Examples, order: Ints) -> Ints:
        """Values × outputs: the coefficients, in whole `UNIT`s, from the cases in this `order`.

        A case is visited as often as its weight, rounded up, but at most 100 times; the visits share it.
        """
        from biasengine_plugins.linear.descent import descend

        places, starts, size = examples.places, examples.starts, len(examples.keys)
        order = order[(np.maximum.reduceat(examples.targets, starts[:-1]) >= 0)[order]]
        times = np.ceil(examples.weights[order]).clip(1, _MOST_VISITS).astype(int)
        cases, strengths = order.repeat(times), (examples.weights[order] / times).repeat(times)
        penalties = np.zeros(0)
        if self.penalty:
            of_rows = np.bincount(cases, strengths, len(starts) - 1).repeat(np.diff(starts))
            counts = sum((np.bincount(column, of_rows, size) for column in places.T), np.zeros(size))
            penalties = self.penalty / np.maximum(counts, 1)
        coefficients, total = np.zeros((2, size, len(examples.outputs)), np.float32)
        squares, resting = np.full(size, self.inertia, np.float32), np.zeros(len(cases), bool)
        progress = coefficients, squares, resting, np.ones(1, np.uint64)
        settings = self.rate, float(self.dropout), float(self.margin), penalties
        for left in range(self.passes, 0, -1):
            descend((places, starts, examples.targets), cases, strengths, settings, progress)
            if left <= self.averaged:
                total += coefficients
        return np.rint(total / np.float32(min(self.averaged, self.passes)) * UNIT).astype(np.int32)

    def out_of_fold(
        self,
        examples: Examples,
        fold: Ints,
        order: Callable[[int], Ints],
        describe: Callable[[Ints], Ints] = np.asarray,
    ) -> tuple[NDArray[Any], Ints]:
        """Fit a model without each fold, so that no stored row is scored by a model that saw it.

        Parameters
        ----------
        examples, fold
            The training rows, and each one's fold.
        order
            Gives the order of all cases, for the model that leaves out the fold of this number.
        describe
            Turns scores, rows × outputs, into what is kept of them.

        Returns
        -------
        mean, described
            The mean of the models' coefficients, and what `describe` gave for each row.
        """
        total, parts = np.zeros((len(examples.keys), len(examples.outputs)), np.int32), []
        for number in range(FOLDS):
            cases, held = order(number), examples.places[fold == number]
            coefficients = self.fit(examples, cases[fold[examples.starts[cases]] != number])
            total += coefficients
            for piece in pieces(len(held), total.shape[1]):
                parts.append(describe(summed(coefficients, held[piece], np.int32(0))))
        return total / FOLDS, np.concatenate(parts)[fold.argsort(kind="stable").argsort()]


def pieces(rows: int, outputs: int) -> list[slice]:
    """Stretches of the rows whose scores fit the processor's cache. There is at least one."""
    step = max(1, _CELLS_AT_ONCE // outputs)
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]
