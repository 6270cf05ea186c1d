"""What an item's score is: its share of the votes, its familiarity, or how near the stored cases lie."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Hashes, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices
from biasengine.data.declared import Option
from biasengine.plugin.biases import Between
from biasengine.plugin.learners import Neighbours

MeasureName = Literal["share", "familiarity", "distance", "neighbours"]
_CASES_AT_ONCE = 256
_FIRST_COUNT = 32
_TOLERANCE = 1e-9


class Measured(NamedTuple):
    """What is measured of a fitted plan: its `stored` cases, and the methods that a `Model` has."""

    stored: CaseBase
    predict: Callable[[CaseBase], Answers]
    nearest: Callable[[CaseBase, int | None], Neighbours]


@dataclass(frozen=True, kw_only=True, eq=False)
class MeasureOptions:
    """Scoring items."""

    measure: Annotated[
        MeasureName | None,
        Option(
            "An item's score: its class's share of the votes; the log of all votes; the mean distance of the"
            " k nearest; or how many lie within --radius. Default: share, or without classes familiarity."
        ),
    ] = None
    radius: Annotated[
        float | None, Between(0), Option("The greatest distance for --measure neighbours. Default: 1.")
    ] = None


@dataclass(frozen=True)
class Measure:
    """One way to score items. A stored word is not its own neighbour, as OLD20 and Coltheart's N have it."""

    name: MeasureName = "share"
    radius: float = 1.0

    @classmethod
    def of(cls, options: MeasureOptions, stored: CaseBase) -> "Measure":
        """The measure that `options` ask for, of a plan that is fitted on the `stored` cases."""
        name = options.measure or ("familiarity" if stored.classes.is_classless else "share")
        if name not in get_args(MeasureName):
            raise InputError(
                f"there is no measure `{name}`", choices(name, get_args(MeasureName), "measures")
            )
        if name == "share" and stored.classes.is_classless:
            raise InputError("the stored cases have no class, so none has a share", "Leave out --measure.")
        if options.radius is None:
            return cls(name)
        if name != "neighbours" or not options.radius >= 0:
            raise InputError("--radius is a distance from 0 up, for one measure", "Add --measure neighbours.")
        return cls(name, options.radius)

    def answers(self, model: Measured, problems: CaseBase) -> Answers:
        """The answers to `problems`. Under any measure but `share`, each is the number that was measured."""
        if self.name == "share":
            return model.predict(problems)
        if self.name == "familiarity":
            answers = model.predict(problems)
            return Answers.of_numbers(answers.familiarity, answers.by_default)
        measured = self._mean_distances if self.name == "distance" else self._neighbour_counts
        starts = range(0, len(problems), _CASES_AT_ONCE)
        found = [measured(model, problems.take(slice(at, at + _CASES_AT_ONCE))) for at in starts]
        return Answers.of_numbers(np.concatenate(found), np.zeros(len(problems), bool))

    def _mean_distances(self, model: Measured, problems: CaseBase) -> Floats:
        found = model.nearest(problems, None)
        k = more = int(np.bincount(found.row).max())
        row, distance = _others(found, model.stored, problems)
        while np.bincount(row, minlength=len(problems)).min() < k and more < len(model.stored):
            more *= 2
            row, distance = _others(model.nearest(problems, more), model.stored, problems)
        kept = np.arange(len(row)) - row.searchsorted(row) < k
        counts = np.bincount(row[kept], minlength=len(problems))
        if not counts.all():
            raise InputError("an item has no neighbour but itself", "Store more words.")
        return np.asarray(np.bincount(row[kept], distance[kept]) / counts)

    def _neighbour_counts(self, model: Measured, problems: CaseBase, count: int = _FIRST_COUNT) -> Floats:
        found, reach = model.nearest(problems, count), self.radius * (1 + _TOLERANCE)
        row, distance = _others(found, model.stored, problems)
        counts = np.bincount(row, distance <= reach, len(problems)).astype(float)
        if len(full := np.flatnonzero(np.bincount(found.row, found.distance <= reach) == count)):
            counts[full] = self._neighbour_counts(model, problems.take(full), 8 * count)
        return counts


def _others(found: Neighbours, stored: CaseBase, problems: CaseBase) -> tuple[Ints, Floats]:
    """The problem row and the distance of each neighbour that was `found`, unless it is that very word."""
    if not stored.batch.of_words:
        return found.row, found.distance
    other = _spellings(stored)[found.stored] != _spellings(problems)[found.row]
    return found.row[other], found.distance[other]


def _spellings(words: CaseBase) -> Hashes:
    """A hash of each word's segments and tags, whatever its other columns hold."""
    batch = words.batch
    own = (batch.order >= 0).any(axis=0) | batch.is_tag
    return batch.with_columns(list(itertools.compress(batch.names, own))).fingerprint
