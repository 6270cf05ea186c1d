"""The rules that a bias on the stored cases must keep."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.data.reading import Reader
from biasengine.model.case_biases import case_weights
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet

DETERMINISTIC = "is deterministic"
ORDERLESS = "reads the order of storing only if it says so"


def _outcome(plan: Plan, cases: Sequence[Case], seed: int) -> list[tuple[str, float]]:
    """Each case's content with its final weight, sorted, since equal cases may stand in for each other."""
    training = TrainingSet(CaseBase.of(cases), seed)
    given, task = training.stored_classes.weights_or_ones(), Reader(plan.registry, {}).task
    weights: Floats = np.round(case_weights(plan, training.stored(plan), given, task, 1)[-1], 9)
    return sorted(zip(map(repr, (case for case in cases if case.weight)), weights.tolist(), strict=True))


def first_breach(plan: Plan, cases: Sequence[Case], rng: random.Random) -> tuple[str, str] | None:
    """The first rule that the plan's one bias on stored cases breaks, and the evidence."""
    if all(case.weight == 1 for case in cases):
        cases = [replace(case, weight=rng.choice((1, 1, 1, 0.5, 2, 40))) for case in cases]
    cases = list({repr(replace(case, weight=1, id="", text="")): case for case in cases}.values())
    seed = rng.randrange(1000)
    outcome = _outcome(plan, cases, seed)
    if outcome != _outcome(plan, cases, seed):
        return DETERMINISTIC, "Two runs on the same cases differed. For chance, use `cases.tiebreak()`."
    shuffled = rng.sample(cases, len(cases))
    if not plan.case_biases[0].offer.reads_order and outcome != _outcome(plan, shuffled, seed):
        hint = 'Break ties with `cases.tiebreak()`, or declare @needs("order").'
        return ORDERLESS, f"The result changed with the order of the cases. {hint}"
    return None
