"""What a learner receives and returns."""

import abc
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints, same_in_every_row
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes, Label
from biasengine.cases.symbols import Symbols
from biasengine.plugin.biases import Contributions, State
from biasengine.plugin.hooks import name_of


@dataclass(frozen=True, eq=False)
class Training:
    """What a learner is fitted on: the stored rows after relabelling, and their classes."""

    rows: Batch
    classes: Classes
    weigh: Callable[[Batch], Floats]
    """The plan's final weights for any of `rows`, were they problem cases."""
    shared: Callable[[Hashable, Callable[[], Any]], Any]
    """`shared(key, compute)` computes once for all plans that have these rows and classes."""
    jobs: int = 1
    """How many threads may be used. No result may depend on it."""


@dataclass(frozen=True, eq=False)
class Problems:
    """Problem rows. Their first columns are the stored rows', in that order; any more match nothing."""

    rows: Batch
    weights: Floats
    """Rows × features. Where all rows have the same weights, `unbroadcast` gives them as one row."""
    jobs: int = 1
    want_neighbours: bool = False
    """Whether to give `Votes.neighbours` and `Votes.details`."""
    leave_out: Ints | None = None
    """For each row, a stored row to pass over. Given only to a learner that `leaves_out`."""
    want_votes: bool = True
    """If False, only the answers are needed, and votes that cannot win or tie may be left out."""
    labels: Sequence[Label] = ()
    """The stored classes, as `Votes.label` numbers them."""
    adapt: Callable[[Ints, Ints], Symbols] | None = None
    """For a task whose classes do not suit every case: `adapt(row, label)` gives what each label votes for
    in each problem row, and nil where it cannot vote."""

    def take(self, rows: Ints) -> "Problems":
        """Some of the problem rows."""
        batch, ours = self.rows.take(rows), self.adapt
        weights = self.weights[0] if same_in_every_row(self.weights) else self.weights[rows]
        return replace(
            self,
            rows=batch,
            weights=np.broadcast_to(weights, batch.shape),
            leave_out=None if self.leave_out is None else self.leave_out[rows],
            adapt=ours and (lambda row, label: ours(rows[row], label)),
        )


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The stored rows that voted: one entry each, by rising problem `row`, the nearest first."""

    row: Ints
    stored: Ints
    distance: Floats
    vote: Floats
    answer: Symbols | None = None
    """What each voted for, from a learner that gives `Votes.answers`."""


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry for each problem `row` and class `label` that has a vote, by rising row."""

    row: Ints
    label: Ints
    amount: Floats
    winner: Ints | None = None
    """For each problem row, the winning label, from a learner with a tie rule of its own; else -1."""
    distance: Floats | None = None
    """For each problem row, the distance of its nearest neighbour."""
    neighbours: Neighbours | None = None
    answers: Symbols | None = None
    """Answers of the learner's own making, such as a mean. `label` and `winner` then number these."""
    details: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    """Tables for `explain`, by title. Each record has its problem `row`, and then text and numbers.

    A record's `stored`, if it has one, is a stored row, and is shown as that case's `id`.
    """
    classes: Symbols | None = None
    """For each of `answers`, the class that it was made from, for `Poll.row_votes`."""

    @classmethod
    def from_table(cls, table: Floats) -> "Votes":
        """Votes from a `table` of problem rows × labels. A zero is no vote."""
        row, label = np.nonzero(table)
        return cls(row, label, table[row, label])

    @classmethod
    def concatenate(cls, parts: Sequence[tuple[int, "Votes"]]) -> "Votes":
        """The votes of all `parts`. Each is a number of successive problem rows, and their votes."""
        moved, details, first_row, first_answer = [], dict[str, list[Mapping[str, Any]]](), 0, 0
        for rows, votes in parts:
            near, winner = votes.neighbours, votes.winner
            moved.append(
                replace(
                    votes,
                    row=votes.row + first_row,
                    label=votes.label + first_answer,
                    winner=None if winner is None else np.where(winner < 0, -1, winner + first_answer),
                    neighbours=near and replace(near, row=near.row + first_row),
                )
            )
            for title, records in votes.details.items():
                details.setdefault(title, []).extend({**r, "row": r["row"] + first_row} for r in records)
            first_row += rows
            first_answer += 0 if votes.answers is None else len(votes.answers)
        joined: Votes = _joined(moved)
        return replace(joined, details=details)


def _joined(parts: Sequence[Any]) -> Any:
    """Arrays one after another; or records of arrays, field by field."""
    first = parts[0]
    if isinstance(first, Votes | Neighbours):
        return type(first)(*map(_joined, zip(*(vars(part).values() for part in parts), strict=True)))
    if isinstance(first, Symbols):
        return Symbols.concatenate(parts)
    return np.concatenate(parts) if isinstance(first, np.ndarray) else first


class Learner(abc.ABC):
    """Turns weighted rows into votes. The constructor's parameters are the learner's in an expression.

    A learner defines `fit` and `apply`. The other methods are optional, and save it from being fitted
    again. One instance serves all folds, so all that it learns belongs in the state.
    """

    adapt: bool = True
    """Whether the engine adapts a class that names constituents to the problem case before it votes."""
    uses_case_weights: bool = False
    """Whether `fit` reads `Classes.weights`. If not, a case of weight n reaches it as n copies."""

    def __str__(self) -> str:
        return name_of(type(self))

    @abc.abstractmethod
    def fit(self, training: Training) -> State:
        """Learn from the stored rows in `training`, and give the state that was learned."""

    @abc.abstractmethod
    def apply(self, state: State, problems: Problems) -> Votes:
        """The votes for each of `problems`, given the `state` that `fit` returned."""

    def add(self, state: State, rows: Batch, classes: Classes) -> State | None:
        """Store more rows and give the new state; or None, to be fitted again before the next `apply`.

        The columns of `rows` and the labels of `classes` are those so far, followed by any new ones.
        """
        return None

    def remove(self, state: State, rows: Ints) -> State | None:
        """Drop the stored rows with these rising numbers and give the new state; or None, as for `add`.

        The remaining rows keep their order, and are numbered from 0 again.
        """
        return None

    def reweigh(self, state: State, weights: Floats) -> State | None:
        """Give the stored rows new `weights` above 0, and give the new `state`; or None, as for `add`."""
        return None

    def contributions(self, state: State, rows: Batch) -> list[Contributions] | None:
        """What each feature of the problem `rows` adds to the scores of a linear model in `state`.

        `explain` shows these.
        """
        return None

    def nearest(self, state: State, problems: Problems, count: int | None) -> Neighbours | None:
        """The `count` nearest rows in `state` to each of `problems`, by default k.

        A learner that measures no distances gives None.
        """
        return None

    def learned(self, state: State, classes: Sequence[str]) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        """Tables of records, by title, of what `state` holds, such as coefficients.

        `classes` names the labels.
        """
        return {}

    @property
    def implies(self) -> str:
        """The stages on answers that follow this learner unless a plan writes them, with `->` between."""
        return ""

    @property
    def leaves_out(self) -> bool:
        """Whether `Problems.leave_out` gives the votes that fitting without that row would."""
        return False
