"""The weight and discard phases."""

import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats, read_only, same_in_every_row, unbroadcast
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.core.errors import ExpressionError
from biasengine.plan.needs import require
from biasengine.plan.plan import Plan, Stage, Term
from biasengine.plan.relabel import Stored
from biasengine.plugin.biases import Proposal, State

MISSING_WEIGHT = 0.2


def baseline(rows: Batch) -> Floats:
    """The weights of features for which no bias proposes one. A word's tags get more, in `Weigher`."""
    return np.ones(()) if rows.present.all() else np.where(rows.present, 1.0, MISSING_WEIGHT)


@dataclass(frozen=True)
class Weigher:
    """A plan's weight and discard biases, with what they learned.

    Arrays stay in the smallest shape that broadcasts, so weights that all cases share cost one row.
    """

    plan: Plan
    states: Mapping[str, State]
    """Of the weight biases, by each stage's key."""
    discard_states: Sequence[State]
    left_out: Classes | None = None
    """The stored rows' classes, if each of those rows is to get the weights that all the others teach."""

    @classmethod
    def fit(cls, plan: Plan, stored: Stored) -> "Weigher":
        """Fit the weight and discard biases of `plan` to the `stored` rows."""
        discard_states: list[State] = []
        weigher = cls(plan, {t.stage.key: stored.fit(t.stage, plan) for t in plan.weight}, discard_states)
        for stage in plan.discard:  # each may learn from the weights that the earlier ones leave
            discard_states.append(weigher._fit_discard(stage, stored))
        return weigher

    def _fit_discard(self, stage: Stage, stored: Stored) -> State:
        if not learns_from_weights(stage):
            return stored.fit(stage, self.plan)

        def learn() -> State:
            require(stage, stored.rows, self.plan.registry)
            with stage.offer.guard(stage.span):
                given = stored.for_stage(stage)
                return stage.instance.fit(given.rows, given.classes, weights=self(given.rows))

        return stored.shared((stage, self.plan.terms, self.plan.discard[: len(self.discard_states)]), learn)

    def __call__(self, rows: Batch) -> Floats:
        """The final weights: rows × features."""
        *_, (_, weights) = self.steps(rows)
        may_differ = len(rows) > 1 and not same_in_every_row(weights)
        if may_differ and (weights[-1] == weights[0]).all() and (weights == weights[0]).all():
            return np.broadcast_to(weights[0].copy(), rows.shape)
        return weights

    def proposals(self, rows: Batch) -> Iterator[tuple[Term, Floats, Bools]]:
        """Each term with its scaled weights, zero where it proposes none, and where it does."""
        for term in self.plan.terms:
            stage = term.stage
            if self.left_out is not None and stage.learns:
                proposal = stage.call("apply_left_out", rows, self.left_out)
            else:
                proposal = stage.apply(self.states[stage.key], rows)
            yield term, *_checked_proposal(term, proposal, rows)

    def steps(self, rows: Batch) -> Iterator[tuple[Stage | None, Floats]]:
        """The weights after the adding, and then after each discard."""
        weights = _full(self._added(rows), rows)
        yield None, weights
        for stage, state in zip(self.plan.discard, self.discard_states, strict=False):
            weights = after_discard(stage, state, rows, weights)
            yield stage, weights

    def proposed(self, rows: Batch) -> tuple[Floats, Bools]:
        """The sum of the proposals, and where there is any."""
        total: Any = np.zeros(())
        proposed: Any = np.zeros((), bool)
        with np.errstate(over="ignore"):
            for _, part, where in self.proposals(rows):
                total, proposed = total + part, proposed | where
        return total, proposed

    def _added(self, rows: Batch) -> Floats:
        """The sum of the proposals, with the baseline weight for each feature that has none."""
        total, proposed = self.proposed(rows)
        if not proposed.all():
            total = np.where(proposed, total, baseline(rows))
        if rows.trained is not None:
            total = np.where(rows.applies, total, 0.0)
        if rows.tags:
            total = np.where(rows.is_tag & ~proposed & rows.applies, _above_the_rest(total, rows), total)
        if not math.isfinite(float(total.max(initial=0)) * len(rows.names)):
            span = max(self.plan.weight, key=lambda term: term.factor).stage.span
            raise ExpressionError("the weights are too large to add up", "Scale them down.", span=span)
        return np.asarray(total)


def after_discard(stage: Stage, state: State, rows: Batch, weights: Floats) -> Floats:
    """The `weights` of `rows` as a discard bias leaves them."""
    return _full(_checked_discard(stage, stage.apply(state, rows, weights), weights), rows)


def learns_from_weights(stage: Stage) -> bool:
    """Whether the `fit` of a discard bias needs the weights so far, itself or for a bias that it runs."""
    if stage.inner_biases:
        return any(
            learns_from_weights(inner) for inner in stage.inner_biases if inner.offer.kind == "discard"
        )
    return stage.offer.learns and "weights" in inspect.signature(stage.instance.fit).parameters


def _above_the_rest(weights: Floats, rows: Batch) -> Floats:
    """A tag's baseline weight: for each word, the least whole number above all its other features' sum."""
    with np.errstate(over="ignore"):
        others = np.broadcast_to(weights, rows.shape)[:, ~rows.is_tag].sum(axis=1, keepdims=True)
    # The last digit of a sum depends on the order of the columns, and must not change the result.
    return np.asarray(np.floor(others * (1 + 1e-9)) + 1)


def _full(weights: Floats, rows: Batch) -> Floats:
    return read_only(weights) if weights.shape == rows.shape else np.broadcast_to(weights, rows.shape)


def _array(stage: Stage, given: object, what: str, shape: tuple[int, ...]) -> Any:
    """What a bias returned, as a numeric array that broadcasts to `shape`."""
    try:
        array = np.asarray(given)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise stage.offer.fault(f"returned {what} that are not numbers", stage.span)
    sizes = zip(reversed(array.shape), reversed(shape), strict=False)
    if array.ndim > 2 or any(size not in (1, wanted) for size, wanted in sizes):
        raise stage.offer.fault(
            f"returned {what} of the shape {array.shape} for cases × features {shape}", stage.span
        )
    return unbroadcast(array) if array.ndim == 2 else array


def _checked_proposal(term: Term, proposal: object, rows: Batch) -> tuple[Floats, Bools]:
    """What a weight bias returned, checked: its scaled weights, and where it proposes them."""
    stage = term.stage
    if not isinstance(proposal, Proposal):
        raise stage.offer.fault(f"returned {type(proposal).__name__}, not a Proposal", stage.span)
    where = _array(stage, proposal.where, "places (`where`)", rows.shape)
    if where.dtype != bool and where.size and not np.isin(where, (0, 1)).all():
        raise stage.offer.fault("gave numbers as `where`, which takes truth values", stage.span)
    where = where.astype(bool, copy=False)
    part = _array(stage, proposal.weights, "weights", rows.shape).astype(np.float64, copy=False)
    if proposal.where is not True:
        part = np.where(where, part, 0.0)
    if not 0 <= part.min(initial=0) <= part.max(initial=0) < math.inf:
        raise stage.offer.fault("proposed weights that are negative or not finite", stage.span)
    if term.factor != 1:
        with np.errstate(over="ignore"):
            part = part * term.factor
    return part, where


def _checked_discard(stage: Stage, result: object, before: Floats) -> Floats:
    after = _array(stage, result, "weights", before.shape)
    before = unbroadcast(before)
    if after.dtype == bool:
        return np.where(after, before, 0.0)
    if not ((after >= 0) & (after <= before)).all():
        raise stage.offer.fault(
            "raised a weight, or gave one that is negative; a discard only lowers", stage.span
        )
    return np.asarray(after, np.float64)
