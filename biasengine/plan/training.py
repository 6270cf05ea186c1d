"""One training set, and the work that plans on it share."""

from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.core.errors import InputError, without_notices
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan, Stage
from biasengine.plan.relabel import Stored, splits
from biasengine.plugin.tasks import Task

_RELABELLINGS_KEPT = 8
_LARGEST_WEIGHT = 1e100
"""Up to this, the sums of case weights and of their squares are finite."""


def answerable(cases: CaseBase) -> CaseBase:
    """The cases that have a right answer, and so can vote. No class, or a huge weight, is an error."""
    if cases.classes.codes.min(initial=0) < 0:
        first = cases.ids()[int(cases.classes.codes.argmin())]
        raise InputError(f"case {first} has no class", "Every case to learn from needs one.")
    if (weights := cases.classes.weights) is not None and weights.max(initial=0) > _LARGEST_WEIGHT:
        raise InputError(
            f"the weight {weights.max()} of case {cases.ids()[int(weights.argmax())]} is too large to add up",
            f"Scale all the weights down, to {_LARGEST_WEIGHT} at most.",
        )
    return cases if all(cases.classes.labels) else cases.take(cases.classes.answerable)


def storable(cases: CaseBase) -> CaseBase:
    """The `answerable` cases whose weight is not 0."""
    cases = answerable(cases)
    return cases if cases.classes.weights is None else cases.take(cases.classes.weights > 0)


def classes_to_store(cases: CaseBase, task: Task | None) -> Classes:
    """The classes that `task` stores `cases` with, and the cases' weights and groups."""
    classes, weights = cases.classes if task is None else task.stored_classes(cases), cases.classes.weights
    groups = _group_numbers(cases) if "group" in cases.carried else classes.groups
    if weights is None and groups is None:
        return classes
    return replace(
        classes, weights=None if weights is None or (weights == 1).all() else weights, groups=groups
    )


def _group_numbers(cases: CaseBase) -> Ints:
    """Groups in the order of their names. A case that belongs to none is a group with its equals."""
    names, numbers = cases.carried["group"].distinct()
    if names[:1] == [""]:
        own = np.unique(cases.batch.fingerprint, return_inverse=True)[1]
        numbers = np.where(numbers, numbers, len(names) + own)
    return numbers


class TrainingSet:
    """The cases to learn from, without those of weight 0, and what has been fitted on them.

    Plans that start with the same relabel stages share their rows, and all that is fitted on those.
    """

    def __init__(self, cases: CaseBase, seed: int, task: Task | None = None) -> None:
        cases = answerable(cases)
        self.places = np.flatnonzero(cases.classes.weights_or_ones())
        """Where each case stood among the answerable cases that were given."""
        self.cases = cases if len(self.places) == len(cases) else cases.take(self.places)
        self.seed, self.task = seed, task
        self.stored_classes = classes_to_store(self.cases, task)
        self._start = Stored.of(self.cases.batch.replace(seed=seed), self.stored_classes)
        self._relabelled: dict[tuple[Stage, ...], Stored] = {}
        self._chosen: dict[Stage, str] = {}

    def settled(self, plan: Plan) -> Plan:
        """`plan`, with each named plan that depends on the training cases chosen from these, and complete."""
        while plan.tree:
            classes = replace(
                self.cases.classes, groups=self.stored_classes.groups, numeric=self.stored_classes.numeric
            )
            cases = replace(self.cases, batch=self.cases.batch.replace(seed=self.seed), classes=classes)
            for stage in plan.open_choices:
                if stage not in self._chosen:
                    with without_notices():  # which would be about plans that the user never wrote
                        self._chosen[stage] = stage.apply(None, cases)
            plan = compile_plan(plan.tree, plan.registry, quiet=True, chosen=self._chosen)
        return self._with_stage_of_task(plan)

    def _with_stage_of_task(self, plan: Plan) -> Plan:
        """If the task `brings` a stage that `plan` lacks, it follows the last one that needs whole cases."""
        if (brings := getattr(type(self.task), "biasengine_brings", None)) is None:
            return plan
        (own,) = compile_plan(brings(), plan.registry, quiet=True).relabel
        if any(stage.offer.qualified == own.offer.qualified or splits(stage) for stage in plan.relabel):
            return plan
        whole = [n for n, s in enumerate(plan.relabel, 1) if {"words", "constituents"} & {*s.offer.needs}]
        place = max(whole, default=0)
        return replace(
            plan, relabel=(*plan.relabel[:place], replace(own, implied=True), *plan.relabel[place:])
        )

    def stored(self, plan: Plan, stages: int | None = None) -> Stored:
        """The cases after the plan's relabel stages, or after the first few."""
        wanted = self.settled(plan).relabel[:stages]
        done = next((n for n in range(len(wanted), 0, -1) if wanted[:n] in self._relabelled), 0)
        stored = self._start
        if done:  # it goes to the end, as the one that was used last
            stored = self._relabelled[wanted[:done]] = self._relabelled.pop(wanted[:done])
        for count in range(done + 1, len(wanted) + 1):
            stored = self._relabelled[wanted[:count]] = stored.then(wanted[count - 1], plan)
            if len(self._relabelled) > _RELABELLINGS_KEPT:
                del self._relabelled[next(iter(self._relabelled))]
        return stored
