"""Answers beside the right classes: which are right, and how probable each class was held to be."""

import functools
from dataclasses import dataclass

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.plan.naming import pairs
from biasengine.plugin.tasks import Task


def judge(task: Task, cases: CaseBase, predictions: Symbols, case: Ints | None = None) -> Bools:
    """Which predictions are right. There is one for each case, unless `case` says whose each one is."""
    labels, texts = cases.classes.labels, predictions.vocabulary.texts
    codes = cases.classes.codes if case is None else cases.classes.codes[case]
    found, which = pairs(codes, predictions.codes, len(labels), len(texts))
    refers = cases.batch.refers
    return np.array([task.correct(labels[label], texts[said], refers) for label, said in found], bool)[which]


def first_options(classes: Classes) -> Symbols:
    """Each case's class, or the first of its right answers; nil where it has none."""
    return Symbols.of([label[0] if label else "" for label in classes.labels])[classes.codes]


def without_votes(predictions: Symbols) -> Answers:
    """A rule's predictions as answers."""
    count, no_votes = len(predictions), predictions[:0]
    return Answers(predictions, np.ones(count, bool), np.zeros(count + 1, np.int64), no_votes, np.zeros(0))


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


def leads(answers: Answers) -> Floats:
    """Each winner's lead over the runner-up, as a share of the votes of both; 1 where there is none."""
    count, amounts = len(answers), answers.amounts
    case, (first, second) = np.repeat(np.arange(count), np.diff(answers.starts)), np.zeros((2, count))
    np.maximum.at(first, case, amounts)
    wins = amounts == first[case]
    np.maximum.at(second, case, amounts * (~wins | (np.bincount(case, wins, count) > 1)[case]))
    shares: Floats = np.divide(first - second, first + second, out=np.ones(count), where=first > 0)
    return shares


@dataclass(frozen=True, eq=False)
class Judged:
    """Solved cases and their answers, with all that a score may ask of the two."""

    task: Task
    cases: CaseBase
    answers: Answers

    @functools.cached_property
    def right(self) -> Bools:
        """Which cases were answered rightly."""
        return judge(self.task, self.cases, self.answers.predictions)

    @functools.cached_property
    def probabilities(self) -> tuple[Floats, Floats]:
        """For each case: the probability of a right answer, and the sum of the wrong ones' squares."""
        case, voted, shares = vote_shares(self.answers)
        right, count = judge(self.task, self.cases, voted, case), len(self.cases)
        return (
            np.bincount(case, shares * right, count).astype(np.float64),
            np.bincount(case, shares**2 * ~right, count).astype(np.float64),
        )
