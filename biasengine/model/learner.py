"""A learner with what it has learned, and the stored rows and classes that its numbers stand for."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.classes import Classes, Label
from biasengine.cases.symbols import Symbols
from biasengine.model.vote import tally
from biasengine.plan.naming import layouts_of, pairs
from biasengine.plan.plan import Stage
from biasengine.plan.relabel import Stored
from biasengine.plan.weigh import Weigher
from biasengine.plugin.biases import State
from biasengine.plugin.learners import Problems, Training, Votes

Adapter: TypeAlias = Callable[[Ints, Ints], Symbols]
_NO_ROWS = np.zeros(0, np.int64)


@dataclass(eq=False)
class FittedLearner:
    """`add`, `remove` and `reweigh` give False where the learner must be fitted again instead."""

    stage: Stage
    state: State
    labels: tuple[Label, ...]
    places: Ints | None = None
    """For each of the learner's rows, its place in the store; None while the two are numbered alike."""
    has_copies: bool = False
    """Whether the learner was given copies of cases in place of their weights."""

    @classmethod
    def fit(cls, stage: Stage, stored: Stored, weigher: Weigher, jobs: int) -> "FittedLearner":
        """The learner of `stage`, fitted on `stored`."""
        given = stored.for_stage(stage)
        state = stage.call("fit", Training(given.rows, given.classes, weigher, given.shared, jobs))
        return cls(stage, state, given.classes.labels, given.places, given is not stored)

    @functools.cached_property
    def first_options(self) -> Symbols:
        """Each label's first option."""
        return Symbols.of(label[0] for label in self.labels)

    @functools.cached_property
    def _label_numbers(self) -> dict[Label, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def _changed(self, method: str, *given: object) -> bool:
        self.state = None if self.has_copies else self.stage.call(method, self.state, *given)
        return self.state is not None

    def add(self, rows: Batch, classes: Classes, places: Ints) -> bool:
        """Give the learner more `rows`, which have these `places` in the store."""
        if classes.weights is not None and not self.stage.uses_case_weights:
            return False
        numbers = self._label_numbers
        codes = np.array([numbers.setdefault(label, len(numbers)) for label in classes.labels], np.int32)
        if len(numbers) > len(self.labels):
            self.labels = tuple(numbers)
            self.__dict__.pop("first_options", None)
        if self.places is not None:
            self.places = np.concatenate([self.places, places])
        return self._changed("add", rows, replace(classes, codes=codes[classes.codes], labels=self.labels))

    def remove(self, places: Ints, stored_rows: int) -> bool:
        """Take away the rows at these `places` of a store that has places for so many `stored_rows`."""
        own = np.arange(stored_rows) if self.places is None else self.places
        going = np.isin(own, places)
        self.places = own[~going]
        return not going.any() or (not going.all() and self._changed("remove", np.flatnonzero(going)))

    def follow(self, rows: Batch, classes: Classes, weights: Floats, known_rows: int) -> bool:
        """Hold just those of all the stored `rows` that have weight, having seen the first `known_rows`."""
        if not self.stage.uses_case_weights:
            return False
        own = self.places = np.arange(known_rows) if self.places is None else self.places
        new = np.setdiff1d(np.flatnonzero(weights), own, assume_unique=True)
        return (
            (not len(new) or self.add(rows.take(new), classes.take(new).tidied(), new))
            and self.remove(np.flatnonzero(weights == 0), len(rows))
            and self._changed("reweigh", weights[self.places])
        )

    def votes(self, problems: Problems) -> Votes:
        """The learner's votes, checked."""
        if not problems.weights.size:
            return Votes(_NO_ROWS, _NO_ROWS, np.zeros(0))
        stage = self.stage
        votes = stage.call("apply", self.state, replace(problems, labels=self.labels))
        with stage.offer.guard(stage.span):
            if not isinstance(votes, Votes) or not len(votes.row) == len(votes.label) == len(votes.amount):
                raise stage.offer.fault("did not return Votes of three equally long arrays", stage.span)
            labels = len(self.labels if votes.answers is None else votes.answers)
            if len(votes.row) and (votes.row[-1] >= len(problems.rows) or votes.label.max() >= labels):
                raise stage.offer.fault("gave a vote to a row or a class that does not exist", stage.span)
        return votes

    def voted(self, rows: Batch, votes: Votes, adapt: Adapter | None) -> tuple[Ints, Symbols, Floats]:
        """For each of `votes`: its problem row, the answer that it goes to, and its amount."""
        if votes.answers is not None:
            return votes.row, votes.answers[votes.label], votes.amount
        if adapt:
            return votes.row, adapt(votes.row, votes.label), votes.amount
        if rows.answers is not None:
            total = np.bincount(votes.row, votes.amount, len(rows))
            yes = np.bincount(votes.row, votes.amount * (self.first_options == "yes")[votes.label], len(rows))
            return np.arange(len(rows)), rows.answers, yes / np.where(total > 0, total, 1)
        if rows.kind is RowKind.PLAIN:
            return votes.row, self.first_options[votes.label], votes.amount
        layouts, places = layouts_of(rows)
        labels, adapts = self.labels, self.stage.instance.adapt
        if len(rows) == 1:
            own = [layouts[0].vote_of(labels[label], adapts) for label in votes.label.tolist()]
            return votes.row, Symbols.of(own), votes.amount
        found, which = pairs(places[votes.row], votes.label, len(layouts), len(labels))
        voted = Symbols.of([layouts[layout].vote_of(labels[label], adapts) for layout, label in found])
        return votes.row, voted[which], votes.amount

    def answers_given(
        self,
        cases: Batch,
        rows: Batch,
        votes: Votes,
        adapt: Adapter | None,
        default: Callable[[Batch], Symbols],
    ) -> Answers:
        """The answers to `cases`, given the `votes` for their relabelled `rows`."""
        row, voted, amounts = self.voted(rows, votes, adapt)
        answers = tally(cases, row if rows.source is None else rows.source[row], voted, amounts, default)
        if votes.winner is None or rows.source is not None or rows.answers is not None:
            return answers
        # A learner with a tie rule of its own has the last word.
        ruled = ((votes.winner >= 0) & ~answers.by_default).nonzero()[0]
        ruling = Votes(ruled, votes.winner[ruled], np.ones(len(ruled)), answers=votes.answers)
        _, winners, _ = self.voted(rows, ruling, adapt)
        codes = answers.predictions.codes.copy()
        codes[ruled[winners.present]] = winners[winners.present].codes_in(voted.vocabulary, add=True)
        return replace(answers, predictions=Symbols(codes, voted.vocabulary))
