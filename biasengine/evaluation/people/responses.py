"""People's responses, gathered by item. An item is a problem case with one answer, or one pool of answers."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.items import Items
from biasengine.plugin.scores import Score, standardised


class ResponseRows(NamedTuple):
    """For each response: its item, who gave it, and the count, proportion or rating."""

    item: Ints
    person: Ints
    value: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Responses(Items):
    """Items whose `ratings` are what was observed: a mean rating, or the share of people who chose it.

    Parameters
    ----------
    rows
        The responses themselves.
    people
        The participants' names, which `rows.person` numbers; one empty name if there is no such column.
    problem
        For each item, a number for its problem case. The items of one compete for the same choices.
    given
        The answers that anyone gave or rated, each with its `problem`.
    pool
        The formula that names an answer's pool, if answers are scored in pools.
    pools
        Each item's pool, or else its answer.
    condition
        The carried column for each of whose values a model of its own is fitted.
    shares_answers
        Whether all problem cases have the same answers or pools, which the forms of words are not.
    """

    rows: ResponseRows
    people: Sequence[str]
    problem: Ints
    given: tuple[Ints, Symbols]
    pool: str | None
    pools: Symbols
    condition: str | None
    shares_answers: bool

    def only(self, rows: Bools) -> Self:
        """The same items with just some of the responses. An item that is left with none has NaN."""
        kept = replace(self, rows=ResponseRows._make(column[rows] for column in self.rows))
        return replace(kept, ratings=kept._totals() / np.where(kept.sizes > 0, kept.sizes, np.nan))

    def _totals(self) -> Floats:
        return np.bincount(self.rows.item, self.rows.value, len(self)).astype(np.float64)

    @functools.cached_property
    def sizes(self) -> Floats:
        """For each item, how many responses it rests on: for a choice, all the trials of its problem case."""
        if self.kind == "choices":
            return self._over_problem(self._totals())
        return np.bincount(self.rows.item, minlength=len(self)).astype(np.float64)

    def _over_problem(self, values: Floats) -> Floats:
        """For each item, the sum of `values` over the items of its problem case."""
        return np.bincount(self.problem, values)[self.problem].astype(np.float64)

    def known_ratings(self) -> tuple[Bools, Floats]:
        """Which items have a response, and what was observed for those."""
        return self.sizes > 0, np.asarray(self.ratings)[self.sizes > 0]

    def marks_for(self, score: Score, scores: Floats) -> Floats:
        """Items × the marks that `score` takes, given the items' `scores`. See `Score.judges`."""
        if score.judges != "choices":
            return super().marks_for(score, scores)
        elsewhere = (1 - self._over_problem(scores)).clip(min=0) / self._over_problem(np.ones(len(self)))
        return np.column_stack([scores, np.asarray(self.ratings), self.sizes, elsewhere])

    def predicted(self, scores: Floats) -> Floats:
        """What these `scores` predict for each item: a share as it is, or a rating on a rising line."""
        if self.kind != "ratings":
            return scores
        known, ratings = self.known_ratings()
        own = standardised(scores[known])
        slope = max(0.0, float(np.mean(own * ratings))) / (float(scores[known].std()) or 1)
        return np.asarray(ratings.mean() + slope * (scores - scores[known].mean()))

    def null(self) -> Floats:
        """What a model predicts that knows nothing of the items: the mean rating, or the overall shares.

        Where each problem case has answers of its own, those that anyone gave are taken as equally likely.
        """
        known, observed = self.known_ratings()
        if self.kind == "ratings":
            return np.full(len(self), observed.mean())
        if not self.shares_answers:
            answers = self._over_problem(np.ones(len(self)))
            return np.asarray(1 / answers.clip(min=1 + (self.kind == "proportions")))
        names, pool = self.pools.distinct()
        weights = self.sizes[known] if self.kind == "choices" else np.ones(len(observed))
        parts, wholes = (np.bincount(pool[known], each, len(names)) for each in (observed * weights, weights))
        return np.asarray((parts / np.where(wholes > 0, wholes, 1))[pool])

    def parts_of_people(self) -> Iterator[tuple[Floats, Floats]]:
        """For each person, and each item with a response: their share of its responses, and how far they
        move what was observed."""
        known, observed = self.known_ratings()
        for person in np.unique(self.rows.person):
            own = self.only(self.rows.person == person)
            part = own.sizes[known] / self.sizes[known]
            yield part, part * np.nan_to_num(np.asarray(own.ratings)[known] - observed)
