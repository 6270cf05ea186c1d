"""Skousen's Analogical Modeling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from biasengine.plugin import (
    Bools,
    Floats,
    InputError,
    Ints,
    Learner,
    Neighbours,
    Problems,
    State,
    Symbols,
    Training,
    Votes,
    hookimpl,
)

MOST_FEATURES = 20
"""Each further feature doubles the work for a problem case."""


class _AnalogicalSet(NamedTuple):
    """The stored rows that vote for one problem row."""

    stored: Ints
    matches: Bools
    """Those rows × the features that are compared."""
    pointers: Floats
    outcomes: Symbols


@dataclass
class Analogical(Learner):
    """Let every homogeneous group of similar cases vote (Skousen 1989, Analogical Modeling of Language).

    Each subset of the problem case's features picks out a supracontext: the stored cases that match on
    them all. It is homogeneous if those cases have one class, or all match on just the same features.
    Each of its cases then gets as many votes (pointers) as it holds cases; with `linear`, one. A case of
    weight n counts as n cases. `explain` shows the cases with votes (the analogical set), and their gangs:
    those that match on the same features.

    Features with weight count equally, and a problem case may have at most 20: choose them with
    `memory(n)` or `keep(…)`. Those that it lacks are not compared, unless `exclude_nulls` is false. With
    `exclude_given`, stored cases that match on all the features are left out.
    """

    linear: bool = False
    exclude_nulls: bool = True
    exclude_given: bool = False
    adapt: bool = True

    uses_case_weights = True

    def fit(self, training: Training) -> State:
        return {
            "columns": np.ascontiguousarray(training.rows.codes.T),
            "vocabulary": training.rows.vocabulary,
            "labels": training.classes.codes,
            "weights": training.classes.weights_or_ones(),
        }

    def apply(self, state: State, problems: Problems) -> Votes:
        rows = problems.rows
        compared = (problems.weights > 0) & (rows.present if self.exclude_nulls else rows.applies)
        if (most := int(compared.sum(axis=1).max())) > MOST_FEATURES:
            raise InputError(
                f"`analogical` compares at most {MOST_FEATURES} features of a case, and one has {most}",
                "Keep fewer, as in `gain_ratio | top(10) -> analogical` or `r2l | recency | memory(8) -> …`.",
            )
        compared[:, len(state["columns"]) :] = False  # a feature that matches nothing changes no vote
        codes = rows.values.codes_in(state["vocabulary"])
        classes = Symbols.of(map(" or ".join, problems.labels))
        votes, neighbours, gangs = [], [], list[dict[str, Any]]()
        for row in range(len(rows)):
            features, outcomes = np.flatnonzero(compared[row]), classes
            features = features[np.argsort(rows.order[row, features], kind="stable")]  # as a gang shows them
            if problems.adapt:
                outcomes = problems.adapt(np.full(len(classes), row), np.arange(len(classes)))
            matches = (state["columns"][features] == codes[row, features, None]).T
            left_out = -1 if problems.leave_out is None else int(problems.leave_out[row])
            found = self._analogical_set(matches, outcomes[state["labels"]], state["weights"], left_out)
            labels, places = np.unique(state["labels"][found.stored], return_inverse=True)
            votes.append((np.full(len(labels), row), labels, np.bincount(places, found.pointers)))
            if problems.want_neighbours:
                distances = (~found.matches).sum(axis=1).astype(float)
                order = np.lexsort((-found.pointers, distances))
                neighbours.append(
                    (np.full(len(order), row), found.stored[order], distances[order], found.pointers[order])
                )
                values = [f"{rows.names[f]}={rows.values[row, f] or 'nil'}" for f in features.tolist()]
                gangs += ({"row": row, **gang} for gang in _gangs(found, values))
        voter, label, amount = map(np.concatenate, zip(*votes, strict=True))
        if not problems.want_neighbours:
            return Votes(voter, label, amount)
        problem, stored, distance, pointers = map(np.concatenate, zip(*neighbours, strict=True))
        analogical_set = Neighbours(problem, stored, distance, pointers)
        return Votes(voter, label, amount, neighbours=analogical_set, details={"gangs": gangs})

    def _analogical_set(
        self, matches: Bools, outcomes: Symbols, weights: Floats, left_out: int
    ) -> _AnalogicalSet:
        usable = outcomes.present & (np.arange(len(weights)) != left_out)
        if self.exclude_given:
            usable &= ~matches.all(axis=1)
        stored = np.flatnonzero(usable)
        pointers = weights[stored] * _pointers(
            matches[stored], outcomes.codes[stored], weights[stored], self.linear
        )
        stored, pointers = stored[pointers > 0], pointers[pointers > 0]
        return _AnalogicalSet(stored, matches[stored], pointers, outcomes[stored])

    @property
    def leaves_out(self) -> bool:
        return True


def _pointers(matches: Bools, outcomes: Ints, weights: Floats, linear: bool) -> Floats:
    """For each stored case, the pointers to one copy of it from all the homogeneous supracontexts.

    A set of features is a number with one bit for each. A case's subcontext is the set that it matches on.
    """
    matches = matches[:, matches.any(axis=0)]
    size = 1 << matches.shape[1]
    subcontext = matches @ (1 << np.arange(matches.shape[1]))
    # The highest outcome and the negated lowest, so that one maximum finds both.
    extremes = np.full((2, size), np.iinfo(np.int32).min, np.int32)
    np.maximum.at(extremes[0], subcontext, outcomes)
    np.maximum.at(extremes[1], subcontext, -outcomes)
    # A subcontext with several outcomes gets a new one of its own: it is homogeneous only when alone.
    mixed = subcontext[extremes[0, subcontext] != -extremes[1, subcontext]]
    extremes[:, mixed] = -1 - mixed, 1 + mixed
    totals = np.bincount(subcontext, weights, size).astype(np.float64)
    for without, with_ in _pairs(extremes):
        np.maximum(without, with_, out=without)
    for without, with_ in _pairs(totals):
        without += with_
    pointers: Floats = np.where(extremes[0] == -extremes[1], 1.0 if linear else totals, 0.0) * (totals > 0)
    for without, with_ in _pairs(pointers):
        with_ += without
    return pointers[subcontext]


def _pairs(by_set: Any) -> Iterator[tuple[Any, Any]]:
    """For each feature, two views of an array whose last axis is the sets: those without it, and with it."""
    for bit in range(by_set.shape[-1].bit_length() - 1):
        halves = by_set.reshape(-1, 2, 1 << bit)
        yield halves[:, 0], halves[:, 1]


def _gangs(found: _AnalogicalSet, values: list[str]) -> list[dict[str, Any]]:
    """A record for each subcontext and outcome in the analogical set, the largest share first."""
    members = np.column_stack([found.matches, found.outcomes.codes])
    _, firsts, gang, sizes = np.unique(members, True, True, True, axis=0)
    pointers = np.bincount(gang.ravel(), found.pointers)
    records = [
        {
            "matches": " ".join(
                value for value, hit in zip(values, found.matches[first], strict=True) if hit
            ),
            "class": found.outcomes[first],
            "cases": size,
            "pointers": amount,
            "share": amount / float(pointers.sum()),
        }
        for first, size, amount in zip(firsts.tolist(), sizes.tolist(), pointers.tolist(), strict=True)
    ]
    return sorted(records, key=lambda record: (-record["pointers"], record["matches"], record["class"]))


@hookimpl
def biasengine_learners() -> list[object]:
    return [Analogical]
