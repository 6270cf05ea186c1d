"""Running the biases that weigh and discard the stored cases."""

import functools
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats, read_only
from biasengine.core.errors import ExpressionError
from biasengine.model.learner import FittedLearner
from biasengine.plan.naming import pairs
from biasengine.plan.needs import UnmetNeedError, require
from biasengine.plan.plan import DEFAULT_LEARNER, Plan, Stage
from biasengine.plan.relabel import Stored
from biasengine.plan.weigh import Weigher
from biasengine.plugin.learners import Problems
from biasengine.plugin.stored import StoredCases
from biasengine.plugin.tasks import Task
from biasengine.retrieval.search import TIE


def case_weights(plan: Plan, stored: Stored, given: Floats, task: Task, jobs: int) -> list[Floats]:
    """Each case's `given` weight, and then its weight after each of the plan's biases on stored cases."""
    steps = [given]
    for stage in plan.case_biases:
        present, weights = steps[-1] > 0, np.zeros(len(given))
        if present.any():
            rest = stored.with_weights(steps[-1])
            require(stage, rest.rows, plan.registry)
            outvoted = functools.partial(_outvoted, plan, rest, task, jobs)
            ordered = stage.offer.reads_order
            cases = StoredCases(
                read_only(steps[-1][present]), rest.case_classes, rest.rows, ordered, outvoted
            )
            weights[present] = _checked(stage, stage.apply(None, cases), cases.weights)
        steps.append(weights)
    return steps


def _checked(stage: Stage, result: object, before: Floats) -> Floats:
    after = np.asarray(result)
    if after.dtype.kind not in "biuf" or after.shape not in ((), before.shape):
        raise stage.offer.fault("did not return one number or truth value for each stored case", stage.span)
    if after.dtype == bool:
        return np.where(after, before, 0.0)
    with np.errstate(over="ignore"):
        if (after < 0).any() or not np.isfinite(after.sum()):
            hint = "Choose milder parameters, or scale the cases' weights down."
            raise stage.offer.fault("gave weights that are negative or not finite", stage.span, hint)
    return np.asarray(after, np.float64)


def _outvoted(plan: Plan, stored: Stored, task: Task, jobs: int, k: int) -> Bools:
    rows, classes = stored.rows, stored.case_classes
    if rows.source is not None or classes.numeric:
        raise UnmetNeedError(
            "a stored case can be put to the vote only if it is one row, and its class no number",
            "Leave out this bias, or `candidates` or --regress.",
        )
    if len(rows) < 2 or not rows.names:
        return np.zeros(len(rows), bool)
    offer = plan.registry.find(DEFAULT_LEARNER, "learner")
    keywords = {"k": k, "metric": plan.learner.keywords.get("metric", ())}
    weigher = Weigher.fit(plan, stored)
    learner = FittedLearner.fit(
        replace(plan.learner, offer=offer, arguments=(), keywords=keywords), stored, weigher, jobs
    )
    votes = learner.votes(Problems(rows, weigher(rows), jobs, leave_out=np.arange(len(rows))))
    answers = learner.answers_given(
        rows, rows, votes, None, lambda rest: learner.first_options[np.zeros(len(rest), int)]
    )
    case = np.arange(len(rows)).repeat(np.diff(answers.starts))
    texts = answers.voted.vocabulary.texts
    found, which = pairs(classes.codes[case], answers.voted.codes, len(classes.labels), len(texts))
    right = np.array(
        [task.correct(classes.labels[own], texts[said], rows.refers) for own, said in found], bool
    )
    most = np.zeros((len(rows), 2))
    np.maximum.at(most, (case, right[which].astype(np.intp)), answers.amounts)
    return most[:, 0] > most[:, 1] * (1 + TIE)


def refuse_empty(plan: Plan, weights: Floats) -> None:
    """Raise if the plan's biases have left no stored case."""
    if not weights.any():
        hint = "Give more cases, or leave out a bias that discards them."
        raise ExpressionError("this plan leaves no stored case", hint, span=plan.case_biases[-1].span)
