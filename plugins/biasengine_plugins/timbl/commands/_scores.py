"""TiMBL's tables of scores. Classes are numbered as first seen; one past the last is a class never seen."""

from collections.abc import Iterator, Sequence

import numpy as np

from biasengine.plugin import Ints


def class_scores(names: Sequence[str], gold: Ints, answers: Ints, each: bool) -> Iterator[str]:
    """The averages, after a line for `each` class. Their micro-average weighs a class by its test cases."""
    size = len(names)
    actual, given = np.bincount(gold, minlength=size)[:size], np.bincount(answers, minlength=size)
    hits = np.bincount(gold[gold == answers], minlength=size)
    false_alarms, misses = given - hits, actual - hits
    rejections = len(gold) - given - misses
    with np.errstate(invalid="ignore"):
        precision, recall, fallout = hits / given, hits / actual, false_alarms / (false_alarms + rejections)
        f_score = 2 * precision * recall / (precision + recall)
        area = 0.5 * recall * fallout + recall * (1 - fallout) + 0.5 * (1 - recall) * (1 - fallout)
    if each:
        yield "Scores per Value Class:"
        yield "class  |\tTP\tFP\tTN\tFN\tprecision\trecall(TPR)\tFPR\t\tF-score\t\tAUC"
        for label, name in enumerate(names):
            counts = "   \t".join(str(column[label]) for column in (hits, false_alarms, rejections, misses))
            rates = [column[label] for column in (precision, recall, fallout, f_score, area)]
            shown = " \t".join(" (nan)\t" if np.isnan(rate) else f"{rate:.5f}" for rate in rates)
            yield f"{name:>6} |    \t{counts} \t{shown}"
    for title, scores in ("F-Score beta=1, {}av: ", f_score), ("AUC, {}av: " + " " * 11, area):
        known = ~np.isnan(scores)
        yield f"{title.format('micro')}{scores[known] @ actual[known] / max(1, actual.sum()):f}"
        yield f"{title.format('macro')}{scores[known].sum() / max(1, known.sum()):f}"


def confusion_matrix(names: Sequence[str], gold: Ints, answers: Ints) -> Iterator[str]:
    yield "Confusion Matrix:"
    yield " " * 8 + "".join(f"{name:>6} " for name in names)
    yield " " * 8 + "-" * 7 * len(names)
    for label, name in enumerate([*names, "-*-"]):
        counts = np.bincount(answers[gold == label], minlength=len(names))
        yield f"{name:>6} | " + "".join(f"{count:>6} " for count in counts.tolist())
