"""The fold runner: it fits plans on training folds, and has them answer the cases that were held out."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.spellings import Spellings
from biasengine.core.errors import notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation import loo
from biasengine.evaluation.baselines import baseline_answers
from biasengine.evaluation.design import FOLDS, Design, answers_in_sequence
from biasengine.evaluation.folds import Parts, Trial, sample
from biasengine.evaluation.jobs import Answered, Job, by_plan, fold_ranges
from biasengine.evaluation.judging import Judged
from biasengine.evaluation.leaks import leaks
from biasengine.evaluation.results import Evaluation, result_of
from biasengine.evaluation.scores import AvailableScores, Score, estimates
from biasengine.model.consult import leaves_out
from biasengine.model.explaining.explain import Explanation, explain
from biasengine.model.fitted import Fitted
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet, answerable
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task
from biasengine.workers.pool import Workers


class Split(NamedTuple):
    """A training set; the cases that are answered from it, without their classes; and their numbers."""

    training: TrainingSet
    problems: CaseBase
    numbers: Ints


class Experiment:
    """Cross-validation of `cases`; or their use on a `test` set; or leave-one-out.

    If it is to `remember`, it keeps its folds and all that is fitted on them, for the next plan.
    With a `size`, each training set is a sample of so many cases. To `stratify` is to give each fold its
    share of each class. `nested` makes room for a search's inner folds. Rows that repeat far beyond chance
    share a fold, unless it is to `split_repeats`.
    """

    def __init__(
        self,
        cases: CaseBase,
        task: Task,
        *,
        test: CaseBase | None = None,
        folds: int = FOLDS,
        leave_one_out: bool = False,
        seed: int = 0,
        jobs: int = 1,
        remember: bool = False,
        size: int | None = None,
        stratify: bool = False,
        split_repeats: bool = False,
        nested: bool = False,
    ) -> None:
        if test is not None and task.name == "table":
            test = Spellings(lambda: cases).of_cases(test)
        self.design = Design(test, folds, leave_one_out, stratify, split_repeats, nested, seed, size)
        self.training, self.task, self.seed, self.jobs = cases, task, seed, jobs
        self.cases = cases if test is None else test
        """The cases that are scored."""
        answerable(self.cases)
        self.whole = TrainingSet(cases, seed, task)
        self.partition, self.groups, self.method, self._joins_repeats = self.design.divide(cases, task)
        self.folds = self.partition.folds
        self.fold_of: Ints = self.partition.part_of % self.folds
        self.one_at_a_time = leave_one_out and "group" not in cases.carried and not self._joins_repeats
        """Whether a fold is a single case, or a tagger's single sentence."""
        self._remember = remember and not leave_one_out
        self._last_variant: Experiment | None = None
        self.forget()

    def forget(self) -> None:
        """Drop the folds that were remembered, and what was fitted on them."""
        cache = functools.lru_cache(None if self._remember else 0)
        self._training_without: Callable[[Parts], TrainingSet] = cache(self._training_set)
        self._problems_in: Callable[[Parts], tuple[CaseBase, Ints]] = cache(self._problems)
        self.cells_fitted = 0
        """About how many values the remembered fits hold."""

    def variant(self, seed: int, size: int | None) -> "Experiment":
        """The same experiment with another seed or training size."""
        for known in self, self._last_variant:
            if known and (known.seed, known.design.size) == (seed, size):
                return known
        design = vars(replace(self.design, seed=seed, size=size))
        self._last_variant = Experiment(self.training, self.task, jobs=self.jobs, **design)
        return self._last_variant

    def workers(self, plans: Iterable[Plan], registry: Registry, **how: Any) -> "Workers[Experiment]":
        """Workers that each hold a copy of this experiment, and the plugins of `plans`."""
        task = Reader(registry, {}, self.training.provenance.options).task_offer
        needed = {task.plugin, *(stage.offer.plugin for plan in plans for stage in plan.stages())}
        build = functools.partial(_rebuild, self.training, self.design, self._remember)
        return Workers(self, build, registry, needed, jobs=self.jobs, **how)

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
        fitted = Fitted.on(split.training, plan, self.task, self.jobs)
        self.cells_fitted += split.training.stored(plan).rows.codes.size
        return fitted, fitted.predict(split.problems)

    @functools.cached_property
    def scores(self) -> AvailableScores:
        """The scores that suit the task and the cases."""
        return AvailableScores(self.task, self.training, self.cases)

    def run(
        self,
        plans: Sequence[tuple[str, Plan]],
        *,
        count_features: bool = False,
        scores: str | Iterable[str] | None = None,
    ) -> Evaluation:
        """Score each plan in this process. It comes with its text, which may have a label."""
        chosen = self.scores.choose(scores)
        self.diagnose(plans)
        jobs = self.jobs_for(plans, count_features)
        with working("Evaluating", len(jobs)) as advance:
            return self.evaluation(plans, zip(jobs, map(self.answer, jobs), strict=True), chosen, advance)

    @functools.cached_property
    def _leaks(self) -> list[str]:
        joined = "rows repeat far beyond chance, so equal ones share a fold; --split-repeats parts them"
        return [joined] * self._joins_repeats + [*leaks(self.training, self.task, self.design, self.fold_of)]

    def diagnose(self, plans: Sequence[tuple[str, Plan]]) -> None:
        """Tell the user of likely leaks, and of anything doubtful in the plans."""
        with working("Fitting"):
            while self._leaks:
                notice(self._leaks.pop(0))
            for _, plan in plans:
                diagnose(plan, self.whole)

    def jobs_for(self, named: Sequence[tuple[str, Plan]], count_features: bool) -> list[Job]:
        """The work of scoring some plans, in pieces."""
        plans = list(dict.fromkeys(plan for _, plan in named))
        job = functools.partial(Job, count_features=count_features, seed=self.seed, size=self.design.size)
        if self.design.test is not None:
            return [job([plan], range(1)) for plan in plans]
        quick = self.one_at_a_time and not count_features and not answers_in_sequence(self.task)
        weighted = self.whole.stored_classes.weights is not None
        at_once = [plan for plan in plans if quick and leaves_out(plan, weighted=weighted)]
        rest = [plan for plan in plans if plan not in at_once]
        return [
            *(job([p], None) for p in at_once),
            *(job(rest, folds) for folds in fold_ranges(self.folds) if rest),
        ]

    def answer(self, job: Job) -> list[Answered]:
        """What each of a job's plans answers in its folds."""
        if (job.seed, job.size) != (self.seed, self.design.size):
            return self.variant(job.seed, job.size).answer(job)
        if job.folds is None:
            answers = loo.left_out(job.plans[0], self.cases, self.whole, self.task, self.jobs)
            if answers is not None:
                return [Answered([(np.arange(len(self.cases)), answers)], Counter())]
        found = [Answered([], Counter()) for _ in job.plans]
        for split in map(self.split, job.folds or range(self.folds)):
            for plan, answered in zip(job.plans, found, strict=True):
                fitted, answers = self.fit_and_answer(split, plan)
                answered.parts.append((split.numbers, answers))
                if job.count_features:
                    rows = fitted.relabeller.apply(split.problems.batch)
                    weighted = fitted.weigher(rows).any(axis=0).astype(int).tolist()
                    answered.kept.update(dict(zip(rows.names, weighted, strict=True)))
        return found

    def evaluation(
        self,
        plans: Sequence[tuple[str, Plan]],
        done: Iterable[tuple[Job, Sequence[Answered]]],
        scores: Sequence[Score],
        advance: Callable[[int], None],
    ) -> Evaluation:
        """The jobs' answers, put together and judged. `advance` counts the jobs as they come."""
        whole = by_plan(done, advance)
        results = []
        for text, plan in plans:
            judged = Judged(self.task, self.cases, Answers.gather(whole[plan].parts))
            results.append(result_of(text, plan, judged, whole[plan].kept, scores))
        return Evaluation(
            self.cases,
            results,
            {name: rule.right for name, rule in self.baselines.items()},
            self.groups,
            self.method,
            self.folds,
            training_size=round(float(self.training_sizes.mean())),
            fold_of=self.fold_of,
            scores=scores,
            _baseline_estimates={
                name: estimates(scores, rule, is_rule=True) for name, rule in self.baselines.items()
            },
        )

    @property
    def training_sizes(self) -> Ints:
        """How many cases each fold leaves to learn from."""
        return len(self.training) - np.bincount(self.fold_of) * (self.design.test is None)

    @functools.cached_property
    def baselines(self) -> dict[str, Judged]:
        """The answers of the default rule, under the name `default`, and of the task's other rules."""
        if self.design.test is not None:
            found = baseline_answers(self.task, self.split(0).training, self.cases, [self.split(0)])
        else:
            has_rules = type(self.task).baselines is not Task.baselines
            splits = map(self.split, range(self.folds if has_rules else 0))
            found = baseline_answers(self.task, self.whole, self.cases, splits)
        return {name: Judged(self.task, self.cases, answers) for name, answers in found.items()}

    def explain(self, plan: Plan, number: int, most_neighbours: int | None = 10) -> Explanation:
        """Explain a scored case as it was answered: from the training set that lacks it."""
        return self.explanations(plan, [number], most_neighbours)[0]

    def explanations(
        self, plan: Plan, numbers: Sequence[int], most_neighbours: int | None
    ) -> list[Explanation]:
        """The same for many cases, with one fit for each fold."""
        found: dict[int, Explanation] = {}
        for fold in np.unique(self.fold_of[list(numbers)]).tolist():
            fitted = Fitted.on(
                self.split(fold).training, plan, self.task, self.jobs, self._stored_numbers(fold)
            )
            within = (number for number in numbers if self.fold_of[number] == fold)
            found |= {number: explain(fitted, self.cases, number, most_neighbours) for number in within}
        return [found[number] for number in numbers]

    def _stored_numbers(self, fold: int) -> Ints | None:
        """The row numbers, from 1, of the answerable cases that a fold learns from; None for a sample."""
        if self.design.test is not None or self.design.size is not None:
            return None
        return np.flatnonzero((self.fold_of != fold) & self.training.classes.answerable) + 1


def _rebuild(cases: CaseBase, design: Design, remember: bool, registry: Registry, threads: int) -> Experiment:
    task = Reader(registry, {}, cases.provenance.options).task
    return Experiment(cases, task, jobs=threads, remember=remember, **vars(design))
