"""Trials: a plan is fitted on some training cases, and answers some cases that were held out."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.spellings import Spellings
from biasengine.core.errors import notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation.baselines import baseline_answers
from biasengine.evaluation.design import Design
from biasengine.evaluation.folds import Parts, Trial, deal, sample
from biasengine.evaluation.ladder import Entry
from biasengine.evaluation.leaks import leaks
from biasengine.evaluation.options import FoldOptions
from biasengine.evaluation.people.answering import ItemAnswerer
from biasengine.evaluation.people.reading import without_features
from biasengine.evaluation.people.scoring import ItemScorer
from biasengine.evaluation.scores import MOST_LEFT_OUT, AvailableScores, estimate_of, marks_of
from biasengine.evaluation.statistics import closeness
from biasengine.model.explaining.explain import Explanation, explain
from biasengine.model.fitted import Fitted
from biasengine.model.matching import doubt_features
from biasengine.model.model import all_cores
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet, answerable
from biasengine.plugin.registry import Registry
from biasengine.plugin.scores import Estimate, Judged, Score
from biasengine.plugin.tasks import Task
from biasengine.workers.pool import Workers

_CELLS_KEPT = 50_000_000


class Split(NamedTuple):
    """A training set; the cases that are answered from it, without their classes; and their numbers."""

    training: TrainingSet
    problems: CaseBase
    numbers: Ints


class Experiment:
    """The trials that `options` ask for: folds of `cases`, one case at a time, test cases or rated items.

    If it is to `remember`, it keeps its folds and all that is fitted on them, for the next plan.
    """

    def __init__(
        self, cases: CaseBase, options: FoldOptions, registry: Registry, *, remember: bool = False
    ) -> None:
        design, task = Design.of(options), task_of(cases, registry)
        self.task_offer = Reader(registry, {}, cases.provenance.options).task_offer
        if design.ratings:
            cases = without_features(cases, design.ratings.condition)
        if design.test is not None and task.name == "table":
            design = replace(design, test=Spellings(lambda: cases).of_cases(design.test))
        self.design, self.training, self.task, self.registry = design, cases, task, registry
        self.seed, self.jobs = design.seed, design.jobs or all_cores()
        self.cases = cases if design.test is None else design.test
        """The cases that are scored."""
        answerable(self.cases)
        self.whole = TrainingSet(cases, self.seed, task)
        self.partition, self.groups, self.method, self._joins_repeats = design.divide(cases, task)
        self.folds = self.partition.folds
        self.fold_of: Ints = self.partition.part_of % self.folds
        self.one_at_a_time = design.leave_one_out and "group" not in cases.carried and not self._joins_repeats
        """Whether a fold is a single case, or a tagger's single sentence."""
        kind = design.ratings.kind if design.ratings else None
        self.scores = AvailableScores(registry, task, cases, self.cases, responses=kind)
        if design.ratings:
            responses = replace(design.ratings, cases=self.cases)
            self._item_answerer = ItemAnswerer(responses, self.whole, task, self.jobs)
            self._item_scorer = ItemScorer(responses, registry)
        self.answered: dict[Plan, tuple[Judged, Counter[str]]] = {}
        """The answers of the plans that were evaluated last, which need not be run again."""
        self._remember = remember and not design.leave_one_out
        self._last_variant: Callable[[int, int | None], Experiment] = functools.lru_cache(1)(
            lambda seed, size: Experiment(cases, replace(design, seed=seed, size=size), registry)
        )
        self.forget()

    def forget(self) -> None:
        """Drop the folds that were remembered, and what was fitted on them."""
        cache = functools.lru_cache(None if self._remember else 0)
        self._training_without: Callable[[Parts], TrainingSet] = cache(self._training_set)
        self._problems_in: Callable[[Parts], tuple[CaseBase, Ints]] = cache(self._problems)
        self.cells_fitted = 0
        """About how many values the remembered fits hold."""

    def forget_if_large(self) -> None:
        """The same, once they take much memory."""
        if self.cells_fitted > _CELLS_KEPT:
            self.forget()

    def variant(self, seed: int, size: int | None) -> "Experiment":
        """The same experiment with another seed or training size."""
        return self if (seed, size) == (self.seed, self.design.size) else self._last_variant(seed, size)

    def workers(self, plans: Iterable[Plan], *scores: Score, **how: Any) -> "Workers[Experiment]":
        """Workers that each hold a copy of this experiment, and the plugins of `plans` and `scores`."""
        offers = [self.task_offer, *(stage.offer for plan in plans for stage in plan.stages())]
        needed = {offer.plugin for offer in (*offers, *(score.offer for score in scores))}
        build = functools.partial(_rebuild, self.training, self.design, self._remember)
        return Workers(self, build, self.registry, needed, jobs=self.jobs, **how)

    def _training_set(self, without: Parts) -> TrainingSet:
        training = self.training
        if self.design.test is None:
            training = training.take(~self.partition.among(without))
        if self.design.size is not None:
            training = sample(training, self.design.size, (self.seed, *without))
        return self.whole if training is self.training else TrainingSet(training, self.seed, self.task)

    def _problems(self, parts: Parts) -> tuple[CaseBase, Ints]:
        numbers = np.flatnonzero(self.partition.among(parts))
        problems = (self.cases if self.folds == 1 else self.cases.take(numbers)).unsolved()
        return replace(problems, batch=problems.batch.replace(seed=self.seed)), numbers

    def split(self, trial: Trial | int) -> Split:
        """The training set and the held-out cases of a trial, or of a fold."""
        without, on = trial if isinstance(trial, Trial) else [self.partition.parts_of(trial)] * 2
        return Split(self._training_without(without), *self._problems_in(on))

    def fit_and_answer(self, split: Split, plan: Plan) -> tuple[Fitted, Answers]:
        """Fit a plan on a split's training set, and answer its held-out cases."""
        if self.design.ratings:
            return self._item_answerer.fit_and_answer(plan)
        fitted = Fitted.on(split.training, plan, self.task, self.jobs)
        self.cells_fitted += split.training.stored(plan).rows.codes.size
        return fitted, fitted.predict(split.problems)

    def item_marks(self, plan: Plan, judged: Judged) -> Floats:
        """Items × their score under a plan, and what people gave."""
        scores = self._item_scorer.scores(judged, self.whole.settled(plan))
        return np.column_stack([scores, np.asarray(self._item_scorer.responses.ratings)])

    def closeness(self, answers: Answers) -> Floats | None:
        """How narrowly each answer won, where that bears on a comparison: for classes, in folds."""
        return None if self.folds == 1 or self.cases.classes.numeric else closeness(answers)

    def estimate(self, score: Score, marks: Floats) -> Estimate:
        """The score that these marks of all the scored cases give."""
        return estimate_of(score, marks, lambda: self.blocks)

    @functools.cached_property
    def blocks(self) -> Ints:
        """The groups; very many are joined by their content, so that the order of rows changes nothing."""
        few = self.groups.max() < MOST_LEFT_OUT
        return self.groups if few else deal(self.cases, self.groups, MOST_LEFT_OUT, 0)

    def entry(self, expression: str, scores: Iterable[Score], judged: Judged) -> Entry:
        """Some answers as an entry of a ladder, with these `scores`."""
        marks = {score: marks_of(score, judged) for score in scores}
        estimates = {score.key: self.estimate(score, own) for score, own in marks.items()}
        return Entry(expression, estimates, judged.right, marks={s.key: [own] for s, own in marks.items()})

    @functools.cached_property
    def _leaks(self) -> list[str]:
        joined = "rows repeat far beyond chance, so equal ones share a fold; --split-repeats parts them"
        if self.design.ratings:  # items may well be stored cases too, but they must be described alike
            stored = self.training.batch
            doubt_features(self.cases.batch, stored, tuple(stored.names), self.training.provenance)
            return []
        return [joined] * self._joins_repeats + [*leaks(self.training, self.task, self.design, self.fold_of)]

    def diagnose(self, plans: Iterable[Plan]) -> None:
        """Tell the user of likely leaks, and of anything doubtful in the plans."""
        with working("Fitting"):
            while self._leaks:
                notice(self._leaks.pop(0))
            for plan in plans:
                diagnose(plan, self.whole)

    @property
    def training_sizes(self) -> Ints:
        """How many cases each fold leaves to learn from."""
        return len(self.training) - np.bincount(self.fold_of) * (self.design.test is None)

    def rules(self, scores: Iterable[Score]) -> dict[str, Entry]:
        """The default rule, under the name `default`, and the task's others, with their `scores`."""
        suited = [score for score in self.scores.reported(scores) if not score.uses_probabilities]
        rules = {}
        for name, judged in self._baselines.items():
            shown = "(default rule)" if name == "default" else f"({name})"
            rules[name] = replace(self.entry(shown, suited, judged), is_plan=False)
        return rules

    @functools.cached_property
    def _baselines(self) -> dict[str, Judged]:
        has_rules = type(self.task).baselines is not Task.baselines
        whole = self.whole if self.design.test is None else self.split(0).training
        splits = map(self.split, range(self.folds if has_rules else 0))
        found = baseline_answers(self.task, whole, self.cases, splits)
        return {name: Judged(self.task, self.cases, answers) for name, answers in found.items()}

    def explain(self, plan: Plan, number: int, most_neighbours: int | None = 10) -> Explanation:
        """Explain a scored case as it was answered: from the training set that lacks it."""
        return self.explanations(plan, [number], most_neighbours)[0]

    def explanations(
        self, plan: Plan, numbers: Sequence[int], neighbours: int | None, changed: CaseBase | None = None
    ) -> list[Explanation]:
        """The same for many cases, with one fit for each fold. They may have been `changed` since."""
        found, cases = dict[int, Explanation](), changed or self.cases
        for fold in np.unique(self.fold_of[list(numbers)]).tolist():
            training = self.split(fold).training
            fitted = Fitted.on(training, plan, self.task, self.jobs, self._stored_numbers(fold))
            within = (number for number in numbers if self.fold_of[number] == fold)
            found |= {number: explain(fitted, cases, number, neighbours) for number in within}
        return [found[number] for number in numbers]

    def _stored_numbers(self, fold: int) -> Ints | None:
        """The row numbers, from 1, of the answerable cases that a fold learns from; None for a sample."""
        if self.design.test is not None or self.design.size is not None:
            return None
        return np.flatnonzero((self.fold_of != fold) & self.training.classes.answerable) + 1


def task_of(cases: CaseBase, registry: Registry) -> Task:
    """The task that made these cases."""
    return Reader(registry, {}, cases.provenance.options, cases.provenance.task_state).task


def _rebuild(cases: CaseBase, design: Design, remember: bool, registry: Registry, jobs: int) -> Experiment:
    return Experiment(cases, replace(design, jobs=jobs), registry, remember=remember)
