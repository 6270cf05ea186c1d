"""The fold runner: it fits plans on training folds, and has them answer the cases that were held out."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation import loo
from biasengine.evaluation.folds import Partition, Parts, Trial, groups_of, sample
from biasengine.evaluation.results import Evaluation, Result
from biasengine.evaluation.workers import Workers
from biasengine.model.consult import leaves_out
from biasengine.model.explain import Explanation, explain
from biasengine.model.fitted import Fitted
from biasengine.model.memory import class_counts, commonest
from biasengine.plan.diagnose import diagnose
from biasengine.plan.naming import pairs
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet, answerable
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task

FOLDS = 10
_MOST_JOBS = 100


class Job(NamedTuple):
    """Plans to run on some folds. With no `folds`, one plan does all of leave-one-out in a single fit."""

    plans: Sequence[Plan]
    folds: range | None
    count_features: bool
    seed: int
    size: int | None


class Answered(NamedTuple):
    """A plan's answers in some folds, each with its cases' numbers; and how often it kept each feature."""

    parts: list[tuple[Ints, Answers]]
    kept: Counter[str]


class Split(NamedTuple):
    """A training set; the cases that are answered from it, without their classes; and their numbers."""

    training: TrainingSet
    problems: CaseBase
    numbers: Ints


def judge(task: Task, cases: CaseBase, predictions: Symbols) -> Bools:
    """Which predictions are right."""
    labels, texts = cases.classes.labels, predictions.vocabulary.texts
    found, which = pairs(cases.classes.codes, predictions.codes, len(labels), len(texts))
    refers = cases.batch.refers
    return np.array([task.correct(labels[label], texts[said], refers) for label, said in found], bool)[which]


class Experiment:
    """Cross-validation of `cases`; or their use on a `test` set; or leave-one-out.

    If it is to `remember`, it keeps its folds and all that is fitted on them, for the next plan.
    With a `size`, each training set is a sample of so many cases. `nested` makes room for inner folds.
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
        nested: bool = False,
    ) -> None:
        if test is not None and leave_one_out:
            raise InputError("--test and --loo are two ways to evaluate", "Give one of them.")
        self.training, self.task, self.seed, self.jobs, self.size = cases, task, seed, jobs, size
        self.cases = cases if test is None else test
        """The cases that are scored."""
        answerable(self.cases)
        self.whole = TrainingSet(cases, seed)
        self._tested, self.leave_one_out = test is not None, leave_one_out
        self._design: dict[str, Any] = {"test": test, "folds": folds, "leave_one_out": leave_one_out}
        self._design |= {"seed": seed, "remember": remember, "size": size, "nested": nested}
        self._last_variant: Experiment | None = None
        self.forget()
        unit, self.groups = groups_of(self.cases, FOLDS if self._tested or leave_one_out else folds)
        if self._tested:
            self.partition = Partition(np.zeros(len(self.cases), np.int64), 1)
            self.method = f"fitted on {len(cases):,} training cases"
        elif leave_one_out:
            # A task that answers in sequence needs its sentences whole.
            in_sequence = type(task).solve is not Task.solve and "sentence" in cases.carried
            part_of = cases.carried["sentence"].distinct()[1] if in_sequence else np.arange(len(cases))
            self.partition = Partition(part_of, int(part_of.max()) + 1)
            self.method = "leave one sentence out" if in_sequence else "leave-one-out"
        else:
            self.partition = Partition.of(cases, self.groups, folds, seed, nested=nested)
            self.method = f"{self.partition.folds} folds by {unit}, seed {seed}"
        self.folds = self.partition.folds
        self.fold_of: Ints = self.partition.part_of % self.folds

    def forget(self) -> None:
        """Drop the folds that were remembered, and what was fitted on them."""
        cache = functools.lru_cache(None if self._design["remember"] and not self.leave_one_out else 0)
        self._training_without: Callable[[Parts], TrainingSet] = cache(self._training_set)
        self._problems_in: Callable[[Parts], tuple[CaseBase, Ints]] = cache(self._problems)
        self.cells_fitted = 0
        """About how many values the remembered fits hold."""

    def variant(self, seed: int, size: int | None) -> "Experiment":
        """The same experiment with another seed or training size."""
        for known in self, self._last_variant:
            if known and (known.seed, known.size) == (seed, size):
                return known
        design: dict[str, Any] = self._design | {"seed": seed, "size": size}
        self._last_variant = Experiment(self.training, self.task, jobs=self.jobs, **design)
        return self._last_variant

    def workers(self, plans: Iterable[Plan], registry: Registry, **how: Any) -> "Workers[Experiment]":
        """Workers that each hold a copy of this experiment, and the plugins of `plans`."""
        task = Reader(registry, {}, self.training.provenance.options).task_offer
        needed = {task.plugin, *(stage.offer.plugin for plan in plans for stage in plan.stages())}
        build = functools.partial(_rebuild, self.training, self._design)
        return Workers(self, build, registry, needed, jobs=self.jobs, **how)

    def _training_set(self, without: Parts) -> TrainingSet:
        training = self.training if self._tested else self.training.take(~self.partition.among(without))
        if self.size is not None:
            training = sample(training, self.size, (self.seed, *without))
        return self.whole if training is self.training else TrainingSet(training, self.seed)

    def _problems(self, parts: Parts) -> tuple[CaseBase, Ints]:
        numbers = np.flatnonzero(self.partition.among(parts))
        problems = (self.cases if self._tested else self.cases.take(numbers)).unsolved()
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

    def run(self, plans: Sequence[tuple[str, Plan]], *, count_features: bool = False) -> Evaluation:
        """Score each plan in this process, under the name that comes with it."""
        self.diagnose(plans)
        jobs = self.jobs_for(plans, count_features)
        with working("Evaluating", len(jobs)) as advance:
            return self.evaluation(plans, zip(jobs, map(self.answer, jobs), strict=True), advance)

    def diagnose(self, plans: Sequence[tuple[str, Plan]]) -> None:
        """Tell the user of anything doubtful in the plans."""
        with working("Fitting"):
            for _, plan in plans:
                diagnose(plan, self.whole)

    def jobs_for(self, named: Sequence[tuple[str, Plan]], count_features: bool) -> list[Job]:
        """The work of scoring some plans, in pieces that may be done in any order and any process."""
        plans = list(dict.fromkeys(plan for _, plan in named))
        job = functools.partial(Job, count_features=count_features, seed=self.seed, size=self.size)
        if self._tested:
            return [job([plan], range(1)) for plan in plans]
        quick = self.leave_one_out and not count_features and type(self.task).solve is Task.solve
        at_once = [plan for plan in plans if quick and leaves_out(plan)]
        rest = [plan for plan in plans if plan not in at_once]
        folds, step = range(self.folds if rest else 0), -(-self.folds // _MOST_JOBS)
        return [*(job([p], None) for p in at_once), *(job(rest, folds[n : n + step]) for n in folds[::step])]

    def answer(self, job: Job) -> list[Answered]:
        """What each of a job's plans answers in its folds."""
        if (job.seed, job.size) != (self.seed, self.size):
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
        advance: Callable[[int], None],
    ) -> Evaluation:
        """The jobs' answers, put together and judged. `advance` counts the jobs as they come."""
        whole = {plan: Answered([], Counter()) for _, plan in plans}
        for job, found in done:
            for plan, answered in zip(job.plans, found, strict=True):
                whole[plan].parts.extend(answered.parts)
                whole[plan].kept.update(answered.kept)
            advance(1)
        results = []
        for name, plan in plans:
            answers = Answers.gather(whole[plan].parts)
            right = judge(self.task, self.cases, answers.predictions)
            results.append(Result(name, plan, answers, right, whole[plan].kept))
        size = round(float(self.training_sizes.mean()))
        return Evaluation(
            self.cases, results, self.baselines, self.groups, self.method, self.folds, training_size=size
        )

    @property
    def training_sizes(self) -> Ints:
        """How many cases each fold leaves to learn from."""
        return len(self.training) - np.bincount(self.fold_of) * (not self._tested)

    @functools.cached_property
    def baselines(self) -> dict[str, Bools]:
        """Which cases the default rule gets right, and each of the task's other rules."""
        if self.leave_one_out and type(self.task).baselines is Task.baselines:
            default = loo.default_left_out(self.cases, self.task, self.seed)
            return {"default": judge(self.task, self.cases, default)}
        right: dict[str, Bools] = {}
        for split in map(self.split, range(self.folds)):
            training, problems = split.training.cases, split.problems
            default = self.task.default(problems.batch, commonest(class_counts(training.classes), self.seed))
            for name, answers in {"default": default, **self.task.baselines(training, problems)}.items():
                verdicts = judge(self.task, self.cases.take(split.numbers), answers)
                right.setdefault(name, np.zeros(len(self.cases), bool))[split.numbers] = verdicts
        return right

    def explain(self, plan: Plan, number: int, most_neighbours: int | None = 10) -> Explanation:
        """Explain a scored case as it was answered: from the training set that lacks it."""
        return self.explanations(plan, [number], most_neighbours)[0]

    def explanations(
        self, plan: Plan, numbers: Sequence[int], most_neighbours: int | None
    ) -> list[Explanation]:
        """The same for many cases, with one fit for each fold."""
        found: dict[int, Explanation] = {}
        for fold in np.unique(self.fold_of[list(numbers)]).tolist():
            fitted = Fitted.on(self.split(fold).training, plan, self.task, self.jobs)
            within = (number for number in numbers if self.fold_of[number] == fold)
            found |= {number: explain(fitted, self.cases, number, most_neighbours) for number in within}
        return [found[number] for number in numbers]


def _rebuild(cases: CaseBase, design: dict[str, Any], registry: Registry, threads: int) -> Experiment:
    return Experiment(cases, Reader(registry, {}, cases.provenance.options).task, jobs=threads, **design)
