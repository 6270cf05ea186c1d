"""How an experiment divides its cases: into folds, one at a time, or into a training set and a test set."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.repeats import Repeats
from biasengine.core.errors import InputError
from biasengine.evaluation.folds import Partition, groups_of, with_repeats_together
from biasengine.evaluation.groups import group_name, lies_within
from biasengine.evaluation.options import FoldOptions
from biasengine.evaluation.people.responses import Responses
from biasengine.plugin.tasks import Task

_FEWEST_DOCUMENTS = 6
"""With fewer, no paired test between documents could reach p < 0.05."""


class Division(NamedTuple):
    """The scored cases in parts; their groups, by which intervals go; and the method in words."""

    partition: Partition
    groups: Ints
    method: str
    joins_repeats: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Design(FoldOptions):
    """The options that decide an experiment's training sets.

    With `ratings`, the `test` cases are those items'. With a `size`, each training set is a sample of so
    many cases. `nested` makes room for a search's inner folds.
    """

    test: CaseBase | None = None
    ratings: Responses | None = None
    leave_one_out: bool = False
    nested: bool = False
    size: int | None = None

    @classmethod
    def of(cls, options: FoldOptions) -> "Design":
        """The design that the options of an evaluation or a search ask for. Its cases are read already."""
        given = {key: value for key, value in vars(options).items() if key in cls.__dataclass_fields__}
        if (items := given.get("ratings")) is not None:
            given["test"] = items.cases
        return cls(**given)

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
            groups = self.ratings.groups if self.ratings else groups_of(self.test, _FEWEST_DOCUMENTS)[1]
            return Division(partition, groups, f"fitted on {len(cases):,} training cases")
        unit, groups = groups_of(cases, min(self.folds if self.deals_folds else math.inf, _FEWEST_DOCUMENTS))
        name = group_name(cases) if unit == "group" else unit
        if unit == "group" and not groups.any():
            hint = "Name a column with two values or more, or give test cases."
            raise InputError(f"all cases have the same `{name}`, so no group can be held out", hint)
        remarks = _remarks_on_unit(cases, task, groups if unit == "group" else None)
        if self.deals_folds or unit == "group":
            held_out, method = groups, f"leave one {name} out"
        elif answers_in_sequence(task) and "sentence" in cases.carried:
            held_out, method = cases.carried["sentence"].distinct()[1], "leave one sentence out"
        else:
            held_out, method = np.arange(len(cases)), "leave-one-out"
        together = held_out
        if not self.split_repeats:
            together = with_repeats_together(held_out, repeats := repeats_of(cases, task))
            groups = together if held_out is groups else with_repeats_together(groups, repeats)
        remarks += ["repeats kept together"] * (together is not held_out)
        if self.deals_folds:
            how = {"nested": self.nested, "stratify": self.stratify}
            partition = Partition.of(cases, groups, self.folds, self.seed, **how)
            method = f"{partition.folds} {'stratified ' * self.stratify}folds by {name}"
        else:
            partition = Partition(together, int(together.max(initial=0)) + 1)
        if unit != "group" and not lies_within(documents := cases.carry("document"), partition.part_of):
            count = len({*documents.distinct()[0]} - {""})
            remarks.append(f"a figure for {f'these {count:,} documents' if count > 1 else 'this document'}")
        method += f" ({'; '.join(remarks)})" * bool(remarks) + f", seed {self.seed}" * self.deals_folds
        return Division(partition, groups, method, together is not held_out)


def repeats_of(cases: CaseBase, task: Task) -> Repeats:
    """The equal rows among a task's cases."""
    return Repeats(cases.batch, cases.classes, cases.carried.get("sentence"), open_classes=task.open_classes)


def answers_in_sequence(task: Task) -> bool:
    """Whether a task's answers depend on its earlier ones, so that it needs its sentences whole."""
    return type(task).solve is not Task.solve


def _remarks_on_unit(cases: CaseBase, task: Task, groups: Ints | None) -> list[str]:
    """Where the task has a unit with several cases, such as the lemma: whether folds keep those together."""
    if task.unit in (None, "sentence", "document"):  # the method names these two already
        return []
    whole = groups is not None and lies_within(cases.carry(str(task.unit)), groups)
    return [f"a {task.unit}'s forms {'kept' if whole else 'not kept'} together"]
