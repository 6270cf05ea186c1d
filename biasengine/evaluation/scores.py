"""The scores of `--score` and `--objective`, each defined as in scikit-learn.

A score is worked out in two steps. Its *marks* are a few numbers for each case, which can be made fold by
fold and put together. Its *estimate* is made from the marks of all the cases.
"""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, choices
from biasengine.evaluation import statistics
from biasengine.evaluation.judging import Judged, first_options
from biasengine.evaluation.statistics import Estimate, Interval, total
from biasengine.plugin.tasks import Task

MOST_CLASSES_FOR_AUC = 200
_LEAST_PROBABILITY = float(np.finfo(np.float64).eps)

_TaskScores: TypeAlias = Callable[[CaseBase, CaseBase, Symbols], Mapping[str, tuple[Floats, Floats]]]


@dataclass(frozen=True)
class Score:
    """One way to sum up how good some answers are."""

    key: str
    """Its name in JSON and in data frames."""
    columns: Callable[[Judged], Sequence[Floats]] = field(compare=False, repr=False)
    """Makes the marks: each column has a number for each case."""
    formula: Callable[..., Estimate] = field(compare=False, repr=False)
    """Makes the estimate from those columns."""
    scale: Literal["percent", "share", "from zero up", "up to one"] = "percent"
    lower_is_better: bool = False
    uses_probabilities: bool = False
    span: float = 1.0
    """How far its worst possible value lies from its best."""

    @property
    def name(self) -> str:
        """Its name in options and in tables."""
        return self.key.replace("_", "-")

    def marks(self, judged: Judged) -> Floats:
        """Cases × this score's columns."""
        return np.stack(self.columns(judged), axis=1, dtype=np.float64)

    def estimate(self, marks: Floats) -> Estimate:
        """The score of the cases that have these marks."""
        return self.formula(*marks.T)

    def loss(self, value: float) -> float:
        """A value of this score as a number that is lowest for the best, with no noise of rounding."""
        return float(f"{value if self.lower_is_better else -value:.12g}")

    def interval(self, estimate: Estimate, groups: Ints) -> Interval | None:
        """The 95% interval, which stays within the score's scale; None if the groups are too few."""
        if self.scale in ("percent", "share"):
            return statistics.share_interval(estimate, groups)
        if self.scale == "from zero up":
            return self.clipped(statistics.loss_interval(estimate, groups))
        shortfall = statistics.loss_interval(estimate._replace(value=1 - estimate.value), groups)
        return shortfall and (1 - shortfall[1], 1 - shortfall[0])

    def clipped(self, interval: Interval | None) -> Interval | None:
        """The interval of a loss or a difference, without the part that this score cannot reach."""
        return interval and (max(interval[0], -self.span), min(interval[1], self.span))


def estimates(scores: Iterable[Score], judged: Judged, *, is_rule: bool = False) -> dict[str, Estimate]:
    """Each score's estimate, by its key. A baseline rule gives no probabilities, and so lacks some scores."""
    return {s.key: s.estimate(s.marks(judged)) for s in scores if not (is_rule and s.uses_probabilities)}


def _class_and_answer(judged: Judged) -> list[Floats]:
    """Each as a hash, the same in every fold. Of several right answers, the one given is the class."""
    actual, said = first_options(judged.cases.classes).hashes(), judged.answers.predictions.hashes()
    exact = (hashes >> np.uint64(11) for hashes in (np.where(judged.right, said, actual), said))
    return [hashes.astype(np.float64) for hashes in exact]


def _balanced_accuracy(actual: Floats, said: Floats) -> Estimate:
    _, of_case, sizes = np.unique(actual, return_inverse=True, return_counts=True)
    right, importance = actual == said, 1 / (sizes[of_case] * len(sizes))
    recalls = np.bincount(of_case, right) / sizes
    return Estimate(total(recalls) / len(sizes), (right - recalls[of_case]) * importance, importance)


def _macro_f1(actual: Floats, said: Floats) -> Estimate:
    _, places, sizes = np.unique(np.append(actual, said), return_inverse=True, return_counts=True)
    of_case, of_answer = places.reshape(2, -1)
    right = actual == said
    f1 = 2 * np.bincount(of_case, right, len(sizes)) / sizes
    influence = (2 * right - f1[of_case]) / sizes[of_case] - f1[of_answer] / sizes[of_answer]
    return Estimate(total(f1) / len(f1), influence / len(f1), 1 / sizes[of_case])


def _class_and_probabilities(classes: Sequence[str], judged: Judged) -> list[Floats]:
    """The class's place among `classes`, then each one's probability. Of two, only the second is needed."""
    wanted = Symbols.of(classes[1:] if len(classes) == 2 else classes)
    place = np.full(len(wanted.vocabulary) + 1, -1.0)
    place[wanted.codes] = np.arange(len(wanted))
    actual = place[first_options(judged.cases.classes).codes_in(wanted.vocabulary)]
    return [actual, *judged.answers.shares(wanted.tolist()).T]


def _share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of `others` that are lower. A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (2 * len(others))


def _auc(actual: Floats, *probabilities: Floats) -> Estimate:
    """Each class against the rest, averaged. The cases' influence is that of DeLong et al. (1988)."""
    estimates = []
    for place, probability in enumerate(probabilities):
        if (own := actual == place).any() and not own.all():
            ranked_well = np.empty(len(actual))
            ranked_well[own] = _share_below(probability[own], probability[~own])
            ranked_well[~own] = 1 - _share_below(probability[~own], probability[own])
            value, importance = total(ranked_well[own]) / own.sum(), 1 / np.bincount(own)[own * 1]
            estimates.append(Estimate(float(value), (ranked_well - value) * importance, importance))
    # Only some of a search's inner folds can have a single class.
    return Estimate.average(estimates or [Estimate.of_mean(np.full(len(actual), 0.5))])


def _log_loss(judged: Judged) -> list[Floats]:
    losses: Floats = -np.log(judged.probabilities[0].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    return [losses]


def _brier(halved: bool, judged: Judged) -> list[Floats]:
    right, wrong_squares = judged.probabilities
    errors = ((1 - right) ** 2 + wrong_squares) / (2 if halved else 1)
    return [errors.astype(np.float64)]


def _number_and_answer(judged: Judged) -> list[Floats]:
    said = judged.answers.predictions.numbers()
    if np.isnan(said).any():
        answer = judged.answers.predictions[int(np.isnan(said).argmax())]
        raise InputError(f"the answer `{answer}` is no number", "Use a learner that can estimate numbers.")
    return [first_options(judged.cases.classes).numbers(), said]


def _rmse(actual: Floats, said: Floats) -> Estimate:
    mean = Estimate.of_mean((actual - said) ** 2)
    return Estimate(root := math.sqrt(mean.value), mean.influence / (2 * root or 1), mean.importance)


def _r2(actual: Floats, said: Floats) -> Estimate:
    errors, deviations = (actual - said) ** 2, (actual - total(actual) / len(actual)) ** 2
    if not np.ptp(actual):
        return Estimate.of_mean(np.full(len(actual), float(not errors.any())))
    unexplained = Estimate.of_ratio(errors, deviations)
    return Estimate(1 - unexplained.value, -unexplained.influence, np.ones(len(actual)))


ACCURACY = Score("accuracy", lambda judged: [judged.right.astype(np.float64)], Estimate.of_mean)
_OF_NUMBERS = (
    Score("rmse", _number_and_answer, _rmse, "from zero up", lower_is_better=True, span=math.inf),
    Score("r2", _number_and_answer, _r2, "up to one", span=math.inf),
)


def _of_classes(classes: Sequence[str]) -> list[Score]:
    halved = len(classes) <= 2
    loss = functools.partial(
        Score, formula=Estimate.of_mean, scale="from zero up", lower_is_better=True, uses_probabilities=True
    )
    return [
        ACCURACY,
        Score("balanced_accuracy", _class_and_answer, _balanced_accuracy),
        Score("macro_f1", _class_and_answer, _macro_f1),
        Score(
            "auc",
            functools.partial(_class_and_probabilities, classes),
            _auc,
            "share",
            uses_probabilities=True,
        ),
        loss("log_loss", _log_loss, span=-math.log(_LEAST_PROBABILITY)),
        loss("brier", functools.partial(_brier, halved), span=1 if halved else 2),
    ]


def _of_task(method: _TaskScores, training: CaseBase, *, lower_is_better: bool) -> list[Score]:
    def columns(key: str, judged: Judged) -> Sequence[Floats]:
        return method(training, judged.cases, judged.answers.predictions)[key]

    first = training.take(slice(1))
    return [
        Score(key, functools.partial(columns, key), Estimate.of_ratio, lower_is_better=lower_is_better)
        for key in method(training, first, first_options(first.classes))
    ]


class AvailableScores:
    """The scores that a task's answers to the `scored` cases can have, after learning from `training`."""

    def __init__(self, task: Task, training: CaseBase, scored: CaseBase) -> None:
        self._scored = scored
        self._classes = sorted({n for cases in (training, scored) for n in _class_names(cases)})
        own = _of_task(task.scores, training, lower_is_better=False)
        self._error_rates = _of_task(task.error_rates, training, lower_is_better=True)
        self._usual = [*(_OF_NUMBERS if training.classes.numeric else [ACCURACY]), *own]
        general = [] if training.classes.numeric else _of_classes(self._classes)
        self._by_name = {score.name: score for score in (*general, *self._usual, *self._error_rates)}

    def choose(self, names: str | Iterable[str] | None, *, with_error_rates: bool = False) -> list[Score]:
        """The scores of these names, which commas may part. With none, the usual ones for the task."""
        given = [names] if isinstance(names, str) else list(names or ())
        if not given:
            return [*self._usual, *self._error_rates * with_error_rates]
        return list(dict.fromkeys(self._named(name) for text in given for name in str(text).split(",")))

    def _named(self, given: str) -> Score:
        name, numeric = given.strip().lower().replace("_", "-"), self._scored.classes.numeric
        if name not in self._by_name:
            hint = choices(name, self._by_name, "scores")
            if name in [score.name for score in (_of_classes([]) if numeric else _OF_NUMBERS)]:
                raise InputError(f"`{name}` {'cannot go with' if numeric else 'needs'} --regress", hint)
            raise InputError(f"there is no score `{given}`", hint)
        if name == "auc" and len(self._classes) > MOST_CLASSES_FOR_AUC:
            message = (
                f"`auc` takes {MOST_CLASSES_FOR_AUC} classes at most, and there are {len(self._classes):,}"
            )
            raise InputError(message, "Use log-loss or brier.")
        if name == "auc" and len(_class_names(self._scored)) < 2:
            raise InputError("`auc` needs scored cases of two classes", "Give more, or use another score.")
        return self._by_name[name]


def _class_names(cases: CaseBase) -> set[str]:
    found = zip(cases.classes.labels, cases.classes.counts().tolist(), strict=True)
    return {label[0] for label, count in found if label and count}
