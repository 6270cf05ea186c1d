"""What a score is, and what it is made from."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Floats, Ints, distinct
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.plugin.offers import Offer
from biasengine.plugin.tasks import Task

Judges: TypeAlias = Literal["classes", "numbers", "ratings", "proportions", "choices"]
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)
"""A lower probability counts as this in a likelihood."""


def total(values: Floats) -> float:
    """The exact sum, which is the same in any order and on any machine."""
    return math.fsum(values.tolist())


def standardised(values: Floats) -> Floats:
    """`values` with mean 0 and variance 1; all zeros if they differ by no more than rounding error."""
    largest = np.abs(values).max(initial=0)
    if not largest or np.ptp(values / largest) < 1e-12:
        return np.zeros(len(values))
    centred = values / largest - np.mean(values / largest)
    scaled: Floats = centred / centred.std()
    return scaled


class Estimate(NamedTuple):
    """A score's value on some cases, with what its standard error is worked out from."""

    value: float
    influence: Floats
    """How far each case moves the value, to first order. These add up to 0."""
    importance: Floats
    """How much each case counts in the score, on any scale: in some scores, a rare class's count more.

    It is empty where the score gave only a number. `influence` is then how far that number moves when each
    group is left out in turn.
    """

    @classmethod
    def of_ratio(cls, parts: Floats, wholes: Floats) -> "Estimate":
        """The sum of `parts` over the sum of `wholes`; 0 where that is 0."""
        whole = total(wholes) or math.inf
        value = total(parts) / whole
        return cls(value, (parts - value * wholes) / whole, wholes)

    @classmethod
    def of_mean(cls, values: Floats) -> "Estimate":
        """The mean of a number for each case."""
        return cls.of_ratio(values, np.ones(len(values)))

    @classmethod
    def average(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        """The mean of several estimates from the same cases."""
        values, influences, importances = zip(*estimates, strict=True)
        return cls(math.fsum(values) / len(values), np.mean(influences, axis=0), np.mean(importances, axis=0))

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from another estimate on the same cases."""
        importance = self.importance + other.importance
        return Estimate(self.value - other.value, self.influence - other.influence, importance)


def judge(task: Task, cases: CaseBase, predictions: Symbols, case: Ints | None = None) -> Bools:
    """Which predictions are right. There is one for each case, unless `case` says whose each one is."""
    labels, texts = cases.classes.labels, predictions.vocabulary.texts
    codes = cases.classes.codes if case is None else cases.classes.codes[case]
    found, which = distinct(codes.astype(np.int64) * len(texts) + predictions.codes, len(labels) * len(texts))
    pairs, refers = (divmod(pair, len(texts)) for pair in found.tolist()), cases.batch.refers
    return np.array([task.correct(labels[label], texts[said], refers) for label, said in pairs], bool)[which]


def vote_shares(answers: Answers) -> tuple[Ints, Symbols, Floats]:
    """For each answer that has a vote: its case, the answer, and its share of that case's vote.

    Where nothing voted, the default rule's answer has it all. The shares are the answers' probabilities.
    """
    counts = np.diff(answers.starts)
    case, silent = np.repeat(np.arange(len(answers)), counts), np.flatnonzero(counts == 0)
    shares = answers.amounts / np.bincount(case, answers.amounts, len(answers))[case]
    return (
        np.concatenate([case, silent]),
        Symbols.concatenate([answers.voted, answers.predictions[silent]]),
        np.concatenate([shares, np.ones(len(silent))]),
    )


@dataclass(frozen=True, eq=False)
class Judged:
    """Some solved `cases` of a `task`, and the `answers` that a plan gave them."""

    task: Task
    cases: CaseBase
    answers: Answers

    @property
    def classes(self) -> Symbols:
        """Each case's class, or the first of its right answers."""
        return self.cases.classes.first_options()

    @functools.cached_property
    def right(self) -> Bools:
        """Which cases were answered rightly."""
        return judge(self.task, self.cases, self.answers.predictions)

    @functools.cached_property
    def votes(self) -> tuple[Ints, Bools, Floats]:
        """For each answer that has a vote: its case, whether it is right, and its share of the vote."""
        case, voted, shares = vote_shares(self.answers)
        return case, judge(self.task, self.cases, voted, case), shares

    @property
    def probability(self) -> Floats:
        """For each case, the share of the vote that went to right answers."""
        case, right, shares = self.votes
        return np.bincount(case, shares * right, len(self.cases)).astype(np.float64)


class Score:
    """One way to sum up how good a plan's answers are.

    It has two steps. `marks` gives a few numbers for each case, and is called fold by fold, perhaps in
    other processes. `estimate` makes the score from the marks of all the cases together.
    """

    name: str
    """Its name in options and tables; by default, that of its class."""
    judges: Judges | tuple[Judges, ...] = "classes"
    """What it is for. The marks of a score of `ratings` or `proportions` are always the items' scores, then
    what people gave. One of `choices` also gets each item's trials, and its part of the probability that went
    to no item. A score of ratings suits proportions too, and both suit choices."""
    scale: Literal["any", "percent", "share", "from zero up", "up to one", "correlation"] = "any"
    """Where its values and intervals lie. Both `percent` and `share` run from 0 to 1, and are shown so."""
    span: float = math.inf
    """How far its worst possible value lies from its best."""
    lower_is_better: bool = False
    uses_probabilities: bool = False
    """Whether it reads the votes, so that a baseline rule, which has none, gets no row."""
    counts: bool = False
    """Whether it is the mean of one mark that is 0 or 1, and so gets an exact test."""
    offer: Offer
    """Where it came from. The engine sets this."""

    @property
    def key(self) -> str:
        """Its name in JSON and in data frames."""
        return self.name.replace("-", "_")

    def prepare(self, training: CaseBase, scored: CaseBase) -> None:
        """Note what all folds need, such as the classes; or raise `InputError` if the cases do not suit."""

    def marks(self, judged: Judged) -> Sequence[Floats]:
        """Columns with a number for each case. A case's marks must not depend on the other cases."""
        return [judged.right.astype(np.float64)]

    def estimate(self, *marks: Floats) -> Estimate | float:
        """The score of these columns: by default the mean of one, or the ratio of the sums of two.

        If it gives a plain number, its intervals come from calling it again without each group in turn.
        """
        return Estimate.of_mean(*marks) if len(marks) == 1 else Estimate.of_ratio(*marks)

    def residuals(self, *marks: Floats) -> Floats | None:
        """Numbers whose squares add up to least where the score is best, if there are such.

        With these, a fit to people finds continuous ranges closely, and gives each an interval.
        """
        return None
