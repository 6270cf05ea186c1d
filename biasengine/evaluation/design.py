"""How an experiment divides its cases: into folds, one at a time, or into a training set and a test set."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.evaluation.folds import Partition, groups_of
from biasengine.evaluation.groups import group_name, lies_within
from biasengine.plugin.tasks import Task

FOLDS = 10


class Division(NamedTuple):
    """The scored cases in parts; their groups, by which intervals go; and the method in words."""

    partition: Partition
    groups: Ints
    method: str


@dataclass(frozen=True, eq=False)
class Design:
    """The keywords of an `Experiment` that decide its training sets."""

    test: CaseBase | None
    folds: int
    leave_one_out: bool
    stratify: bool
    nested: bool
    seed: int
    size: int | None

    def __post_init__(self) -> None:
        if self.test is not None and self.leave_one_out:
            raise InputError("--test and --loo are two ways to evaluate", "Give one of them.")
        if self.test is not None and not len(self.test):
            raise InputError("there is no test case to score", "Give some, or cross-validate.")
        if self.stratify and not self.deals_folds:
            raise InputError("--stratify is for folds", "Leave it out, or leave out --test and --loo.")

    @property
    def deals_folds(self) -> bool:
        """Whether this is plain cross-validation."""
        return self.test is None and not self.leave_one_out

    def divide(self, cases: CaseBase, task: Task) -> Division:
        """Divide the test cases if there are any, and else the training `cases`."""
        if self.test is not None:
            partition = Partition(np.zeros(len(self.test), np.int64), 1)
            method = f"fitted on {len(cases):,} training cases"
            return Division(partition, groups_of(self.test, FOLDS)[1], method)
        unit, groups = groups_of(cases, self.folds if self.deals_folds else FOLDS)
        name = group_name(cases) if unit == "group" else unit
        if unit == "group" and not groups.any():
            hint = "Name a column with two values or more, or give test cases."
            raise InputError(f"all cases have the same `{name}`, so no group can be held out", hint)
        remark = _remark_on_unit(cases, task, groups if unit == "group" else None)
        if self.deals_folds:
            how = {"nested": self.nested, "stratify": self.stratify}
            partition = Partition.of(cases, groups, self.folds, self.seed, **how)
            folds = f"{partition.folds} {'stratified ' * self.stratify}folds"
            return Division(partition, groups, f"{folds} by {name}{remark}, seed {self.seed}")
        if unit == "group":
            part_of, method = groups, f"leave one {name} out"
        elif answers_in_sequence(task) and "sentence" in cases.carried:
            part_of, method = cases.carried["sentence"].distinct()[1], "leave one sentence out"
        else:
            part_of, method = np.arange(len(cases)), "leave-one-out"
        return Division(Partition(part_of, int(part_of.max(initial=0)) + 1), groups, method + remark)


def answers_in_sequence(task: Task) -> bool:
    """Whether a task's answers depend on its earlier ones, so that it needs its sentences whole."""
    return type(task).solve is not Task.solve


def _remark_on_unit(cases: CaseBase, task: Task, groups: Ints | None) -> str:
    """Where the task has a unit with several cases, such as the lemma: whether folds keep those together."""
    if task.unit in (None, "sentence", "document"):  # the method names these two already
        return ""
    whole = groups is not None and lies_within(cases.carry(str(task.unit)), groups)
    return f" (a {task.unit}'s forms {'kept' if whole else 'not kept'} together)"
