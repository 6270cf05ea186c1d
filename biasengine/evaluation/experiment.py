"""Running plans on the same folds."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError
from biasengine.core.progress import working
from biasengine.evaluation import loo
from biasengine.evaluation.folds import deal, groups_of, sample
from biasengine.evaluation.results import Evaluation, Result
from biasengine.model.consult import leaves_out
from biasengine.model.explain import Explanation, explain
from biasengine.model.fitted import Fitted
from biasengine.model.memory import class_counts, commonest
from biasengine.plan.diagnose import diagnose
from biasengine.plan.naming import pairs
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet, answerable
from biasengine.plugin.tasks import Task

FOLDS = 10
_MOST_SHIFTS = 100

Shift: TypeAlias = tuple[range | None, Sequence[Plan]]


class Answered(NamedTuple):
    parts: list[tuple[Ints, Answers]]
    """Some cases' numbers, with their answers."""
    kept: Counter[str]


@dataclass(frozen=True, eq=False)
class Split:
    """A training set, and the cases that are answered from it, without their classes."""

    bench: TrainingSet
    problems: CaseBase
    numbers: Ints
    """Where the problems stand among the scored cases."""


def judge(task: Task, cases: CaseBase, predictions: Symbols) -> Bools:
    """Which predictions are right."""
    labels, texts = cases.classes.labels, predictions.vocabulary.texts
    found, which = pairs(cases.classes.codes, predictions.codes, len(labels), len(texts))
    refers = cases.batch.refers
    return np.array([task.correct(labels[label], texts[said], refers) for label, said in found], bool)[which]


class Experiment:
    """Cross-validation of `cases`; or their use on a `test` set; or leave-one-out.

    If it is to `remember`, it keeps its folds and all that is fitted on them, for the next plan.
    With a `size`, each training set is a sample of so many cases.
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
    ) -> None:
        if test is not None and leave_one_out:
            raise InputError("--test and --loo are two ways to evaluate", "Give one of them.")
        self.training, self.task, self.seed, self.jobs, self.size = cases, task, seed, jobs, size
        self.cases = cases if test is None else test
        """The cases that are scored."""
        answerable(self.cases)
        self.whole = TrainingSet(cases, seed)
        self._tested, self._leave_one_out = test is not None, leave_one_out
        self._splits: dict[int, Split] | None = {} if remember and not leave_one_out else None
        unit, self.groups = groups_of(self.cases, FOLDS if self._tested or leave_one_out else folds)
        if self._tested:
            self.fold_of: Ints = np.zeros(len(self.cases), np.int64)
            self.method = f"fitted on {len(cases):,} training cases"
        elif leave_one_out:
            # A task that answers in sequence needs its sentences whole.
            in_sequence = type(task).solve is not Task.solve and "sentence" in cases.carried
            self.fold_of = cases.carried["sentence"].distinct()[1] if in_sequence else np.arange(len(cases))
            self.method = "leave one sentence out" if in_sequence else "leave-one-out"
        else:
            self.fold_of = deal(cases, self.groups, folds, seed)
            self.method = f"{self.fold_of.max() + 1} folds by {unit}, seed {seed}"
        self.folds = int(self.fold_of.max()) + 1

    def split(self, fold: int) -> Split:
        if self._splits and fold in self._splits:
            return self._splits[fold]
        held_out = self.fold_of == fold
        training = self.training if self._tested else self.training.take(~held_out)
        if self.size is not None:
            training = sample(training, self.size, (self.seed, fold))
        bench = self.whole if training is self.training else TrainingSet(training, self.seed)
        problems = (self.cases if self._tested else self.cases.take(held_out)).unsolved()
        split = Split(
            bench, replace(problems, batch=problems.batch.replace(seed=self.seed)), np.flatnonzero(held_out)
        )
        if self._splits is not None:
            self._splits[fold] = split
        return split

    def splits(self) -> Iterator[Split]:
        return map(self.split, range(self.folds))

    def run(self, plans: Sequence[tuple[str, Plan]], *, count_features: bool = False) -> Evaluation:
        """Score each plan, under the name that comes with it."""
        self.diagnose(plans)
        shifts = self.shifts([plan for _, plan in plans], count_features)
        with working("Evaluating", len(shifts)) as advance:
            done = []
            for shift in shifts:
                done.append(self.answer(*shift, count_features))
                advance(1)
        return self.evaluation(plans, shifts, done)

    def diagnose(self, plans: Sequence[tuple[str, Plan]]) -> None:
        with working("Fitting"):
            for _, plan in plans:
                diagnose(plan, self.whole)

    def shifts(self, plans: Sequence[Plan], count_features: bool) -> list[Shift]:
        """The work of scoring `plans`, in pieces that may be done in any order and any process."""
        plans = list(dict.fromkeys(plans))
        if self._tested:
            return [(range(1), [plan]) for plan in plans]
        quick = self._leave_one_out and not count_features and type(self.task).solve is Task.solve
        at_once = [plan for plan in plans if quick and leaves_out(plan)]
        rest = [plan for plan in plans if plan not in at_once]
        step = -(-self.folds // _MOST_SHIFTS)
        return [
            *((None, [plan]) for plan in at_once),
            *(
                (range(self.folds)[first : first + step], rest)
                for first in range(0, self.folds, step)
                if rest
            ),
        ]

    def answer(self, folds: range | None, plans: Sequence[Plan], count_features: bool) -> list[Answered]:
        """What each plan answers in some folds. None is all of leave-one-out, for one plan, in one fit."""
        if folds is None:
            if (answers := loo.left_out(plans[0], self.cases, self.whole, self.task, self.jobs)) is not None:
                return [Answered([(np.arange(len(self.cases)), answers)], Counter())]
            folds = range(self.folds)
        found = [Answered([], Counter()) for _ in plans]
        for split in map(self.split, folds):
            for plan, answered in zip(plans, found, strict=True):
                fitted = Fitted.on(split.bench, plan, self.task, self.jobs)
                answered.parts.append((split.numbers, fitted.predict(split.problems)))
                if count_features:
                    answered.kept.update(_weighted_features(fitted, split.problems.batch))
        return found

    def evaluation(
        self, plans: Sequence[tuple[str, Plan]], shifts: Sequence[Shift], done: Sequence[Sequence[Answered]]
    ) -> Evaluation:
        """The shifts' answers, put together and judged."""
        whole = {plan: Answered([], Counter()) for _, plan in plans}
        for (_, shifted), found in zip(shifts, done, strict=True):
            for plan, answered in zip(shifted, found, strict=True):
                whole[plan].parts.extend(answered.parts)
                whole[plan].kept.update(answered.kept)
        results = []
        for name, plan in plans:
            answers = Answers.gather(whole[plan].parts)
            right = judge(self.task, self.cases, answers.predictions)
            results.append(Result(name, plan, answers, right, whole[plan].kept))
        size = round(float(self.training_sizes.mean()))
        return Evaluation(
            self.cases, results, self.yardsticks, self.groups, self.method, self.folds, training_size=size
        )

    @property
    def training_sizes(self) -> Ints:
        """How many cases each fold leaves to learn from."""
        return len(self.training) - np.bincount(self.fold_of) * (not self._tested)

    @functools.cached_property
    def yardsticks(self) -> dict[str, Bools]:
        """Which cases the default rule gets right, and each of the task's other rules."""
        right: dict[str, Bools] = {"default": np.zeros(len(self.cases), bool)}
        has_rules = type(self.task).baselines is not Task.baselines
        if self._leave_one_out and not has_rules:
            return {
                "default": judge(
                    self.task, self.cases, loo.default_left_out(self.cases, self.task, self.seed)
                )
            }
        for split in self.splits():
            training, problems = split.bench.cases, split.problems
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
            fitted = Fitted.on(self.split(fold).bench, plan, self.task, self.jobs)
            within = (number for number in numbers if self.fold_of[number] == fold)
            found |= {number: explain(fitted, self.cases, number, most_neighbours) for number in within}
        return [found[number] for number in numbers]


def _weighted_features(fitted: Fitted, problems: Batch) -> dict[str, int]:
    rows = fitted.relabeller.apply(problems)
    return dict(zip(rows.names, fitted.weigher(rows).any(axis=0).astype(int).tolist(), strict=True))
