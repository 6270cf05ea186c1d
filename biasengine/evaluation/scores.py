"""Choosing among the scores that plugins and tasks offer, and running their code."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, choices
from biasengine.data.reading import Reader
from biasengine.plugin.registry import Registry
from biasengine.plugin.scores import Estimate, Judged, Judges, Score
from biasengine.plugin.tasks import Task

MOST_LEFT_OUT = 200
"""More groups than this are left out several at a time, which bounds the work."""
_USUAL = {"classes": ["accuracy"], "numbers": ["rmse", "r2"], "ratings": ["pearson", "spearman"]}
_USUAL |= {
    "proportions": ["rmse", *_USUAL["ratings"]],
    "choices": ["log-likelihood", "rmse", *_USUAL["ratings"]],
}
_ALSO_SUITED = {"proportions": {"ratings"}, "choices": {"ratings", "proportions"}}
_FLAGS = {
    "numbers": "--regress",
    "ratings": "--ratings",
    "proportions": "proportions",
    "choices": "--responses",
}

_TaskMethod = Callable[[CaseBase, CaseBase, Symbols], Mapping[str, tuple[Floats, Floats]]]


def marks_of(score: Score, judged: Judged) -> Floats:
    """Cases × the score's columns."""
    with score.offer.guard():
        columns = [np.asarray(column, np.float64) for column in score.marks(judged)]
    if {column.shape for column in columns} != {(len(judged.cases),)}:
        raise score.offer.fault("must give as its marks a list of columns, with a number for each case")
    return np.stack(columns, axis=1)


def value_of(score: Score, marks: Floats) -> float:
    """The score of the cases that have these marks; NaN if they have none."""
    with score.offer.guard():
        found = score.estimate(*marks.T)
        return float(found.value if isinstance(found, Estimate) else found)


def estimate_of(score: Score, marks: Floats, groups: Callable[[], Ints]) -> Estimate:
    """The same, with what intervals and tests need. `groups` is called only if they must be left out."""
    with score.offer.guard():
        found = score.estimate(*marks.T)
        if not isinstance(found, Estimate):
            blocks = np.unique(groups(), return_inverse=True)[1] % MOST_LEFT_OUT
            rest = (marks[blocks != block] for block in range(blocks.max() + 1))
            without = np.array([value_of(score, kept) if len(kept) else math.nan for kept in rest])
            found = Estimate(float(found), without - found, np.zeros(0))
    low = 0 if score.scale in ("percent", "share", "from zero up") else -math.inf
    high = 1 if score.scale in ("percent", "share", "up to one") else math.inf
    if not (math.isfinite(found.value) and low <= found.value <= high) and score.judges != "ratings":
        raise score.offer.fault(f"gave {found.value}, which is not on its scale `{score.scale}`")
    return found


def loss_of(score: Score, value: float) -> float:
    """A score's value as a number that is lowest for the best, with no noise of rounding."""
    if math.isnan(value):
        return 0.0 if score.scale == "correlation" else math.inf
    return float(f"{value if score.lower_is_better else -value:.12g}")


class _TaskScore(Score):
    """One of the ratios that a task's method `scores` or `error_rates` gives."""

    scale, span = "percent", 1

    def __init__(self, key: str, method: _TaskMethod, training: CaseBase, lower_is_better: bool) -> None:
        self.name, self._key, self.lower_is_better = key.replace("_", "-"), key, lower_is_better
        self._method = functools.partial(method, training)

    @property
    def key(self) -> str:
        return self._key

    def marks(self, judged: Judged) -> Sequence[Floats]:
        return self._method(judged.cases, judged.answers.predictions)[self._key]


class AvailableScores:
    """The scores that answers to the `scored` cases can have; or those of a kind of `responses`."""

    def __init__(
        self,
        registry: Registry,
        task: Task,
        training: CaseBase,
        scored: CaseBase,
        *,
        responses: Judges | None = None,
    ) -> None:
        self._registry, self._task, self._training, self._scored = registry, task, training, scored
        self._judges = responses or ("numbers" if training.classes.numeric else "classes")
        first = training.take(slice(1))
        methods = [] if responses else [(task.scores, False), (task.error_rates, True)]
        self._of_task: list[Score] = [
            _TaskScore(key, method, training, lower_is_better)
            for method, lower_is_better in methods
            for key in method(training, first, first.classes.first_options())
        ]
        for score in self._of_task:
            score.offer = Reader(registry, {}, training.provenance.options).task_offer
        self._known = {_as_written(score.name): score for score in self._of_task}

    def choose(self, names: str | Iterable[str] | None, *, with_error_rates: bool = False) -> list[Score]:
        """The scores of these names, which commas may part. With none, the usual ones for the task."""
        if given := [names] if isinstance(names, str) else list(names or ()):
            return list(dict.fromkeys(self._named(name) for text in given for name in str(text).split(",")))
        with_error_rates |= self._task.shows_error_rates
        own = (score for score in self._of_task if with_error_rates or not score.lower_is_better)
        return list(dict.fromkeys([*self.choose(_USUAL[self._judges]), *own]))

    def reported(self, chosen: Iterable[Score]) -> list[Score]:
        """The scores that JSON always has, such as the accuracy, and then the `chosen` ones."""
        always = [] if self._judges == "numbers" else self.choose(_USUAL[self._judges])
        return list(dict.fromkeys([*always, *chosen]))

    def _suits(self, score: type[Score]) -> bool:
        return not {self._judges, *_ALSO_SUITED.get(self._judges, ())}.isdisjoint(_judged_by(score))

    def _named(self, given: str) -> Score:
        package, dot, own = given.strip().rpartition(".")
        name = package + dot + _as_written(own)
        if name not in self._known:
            offers = {_as_written(offer.name): offer for offer in self._registry.offers("score")}
            suited = (other for other, offer in offers.items() if self._suits(offer.target))
            hint = choices(name, [*suited, *(score.name for score in self._of_task)], "scores")
            if _as_written(own) not in offers:
                raise InputError(f"there is no score `{given}`", hint)
            offer = self._registry.find(package + dot + offers[_as_written(own)].name, "score")
            if not self._suits(offer.target):
                judges = _judged_by(offer.target)[0]
                lacks = judges in ("ratings", "choices") or self._judges == "classes"
                flag = _FLAGS[judges if lacks else self._judges] + " with choices" * (judges == "choices")
                raise InputError(f"`{name}` {'needs' if lacks else 'cannot go with'} {flag}", hint)
            with offer.guard():
                score = offer.target()
                score.name, score.offer = name, offer
                score.prepare(self._training, self._scored)
            self._known[name] = score
        return self._known[name]


def _judged_by(score: type[Score]) -> tuple[Judges, ...]:
    return (score.judges,) if isinstance(score.judges, str) else score.judges


def _as_written(name: str) -> str:
    return name.lower().replace("_", "-")
