"""The default rule, which answers where nothing votes."""

import math
from collections import Counter

import numpy as np

from biasengine.cases.answers import estimate_text
from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.hashing import hash_names
from biasengine.cases.symbols import Symbols
from biasengine.plugin.tasks import Task


def class_counts(classes: Classes) -> Counter[str]:
    """How many cases have each answer as their first, whatever their weights."""
    counts: Counter[str] = Counter()
    for label, count in zip(classes.labels, classes.counts().tolist(), strict=True):
        if label and count:
            counts[label[0]] += count
    return counts


def default_answers(task: Task, cases: Batch, classes: Classes, totals: Floats, seed: int) -> Symbols:
    """The default rule's answers to `cases`, where the labels of the stored `classes` have these `totals`.

    Numeric classes give their mean. Where the task adapts classes, the commonest class that can vote in a
    case answers it.
    """
    if classes.numeric:
        numbers = Symbols.of(label[0] for label in classes.labels).numbers()
        mean = math.fsum(numbers[totals > 0] * totals[totals > 0]) / math.fsum(totals)
        return Symbols.of([estimate_text(mean)])[np.zeros(len(cases), np.intp)]
    by_answer: dict[str, float] = {}
    for label, total in zip(classes.labels, totals.tolist(), strict=True):
        if label and total > 0:
            by_answer[label[0]] = by_answer.get(label[0], 0) + total
    most = max(by_answer.values(), default=0)
    # Rounding keeps the order in which weights were added from settling a tie.
    shares = {name: round(total / most, 12) for name, total in by_answer.items()}
    names = tuple(sorted(name for name, share in shares.items() if share == 1 or task.adapts))
    ranked = np.lexsort((hash_names(names, seed), -np.array([shares[name] for name in names]))).tolist()
    answers = task.default(cases, names[ranked[0]] if names else "")
    if not task.adapts:
        return answers
    codes, waiting, stored = answers.codes.copy(), np.arange(len(cases)), Symbols.of(names)
    for place in ranked:
        adapted = task.adapt(cases, waiting, stored[np.full(len(waiting), place)])
        codes[waiting[adapted.present]] = adapted[adapted.present].codes_in(answers.vocabulary, add=True)
        if not len(waiting := waiting[~adapted.present]):
            break
    return Symbols(codes, answers.vocabulary)
