"""The learner's own votes: for problem cases, or for each stored case from all the others."""

from dataclasses import replace

import numpy as np

from biasengine.cases.batch import Batch
from biasengine.core.errors import ModelError
from biasengine.model.fitted import Decision, Fitted
from biasengine.plan.plan import Plan
from biasengine.plugin.learners import Neighbours, Problems, Votes


def leaves_out(plan: Plan, *, weighted: bool = False) -> bool:
    """Whether one fit can give every case the answer that a fit without it would.

    Where the cases are `weighted`, that holds only if nothing but `knn` itself learns from them.
    """
    learning = [term.stage for term in plan.weight if term.stage.learns]
    metrics = [stage.instance for stage in plan.learner.inner if stage.offer.kind == "metric"]
    if weighted and (
        learning or any(metric.defines("fit") for metric in metrics) or not plan.learner.uses_case_weights
    ):
        return False
    return (
        not (plan.open_choices or plan.case_biases or plan.answer_stages)
        and plan.learner.instance.leaves_out
        and not any(formula.learns for stage in plan.stages() for formula in stage.formulas)
        and not any(stage.learns for stage in (*plan.relabel, *plan.discard))
        and all("apply_left_out" in stage.offer.methods for stage in learning)
    )


def left_out(fitted: Fitted, neighbours: bool = False) -> Decision:
    """Each stored case's answer from all the others, for a plan that `leaves_out`."""
    fitted.compact()
    whole = fitted.store.whole()
    rows, weights = whole.rows, replace(fitted.weigher, left_out=whole.classes)(whole.rows)
    problems = Problems(rows, weights, fitted.jobs, neighbours, np.arange(len(rows)))
    return fitted.solve(whole.cases.batch.replace(seed=fitted.seed), problems)


def _with_one_row_a_case(fitted: Fitted | None) -> Fitted:
    if fitted is None:
        raise ModelError("this model holds no cases", "Fit it, or add cases.")
    if fitted.store.first.rows.source is not None:
        raise ModelError("this plan makes several rows of a case", "Use `predict` or `explain`.")
    fitted.compact()
    return fitted


def nearest(fitted: Fitted | None, cases: Batch, count: int | None) -> Neighbours:
    """See `Model.nearest`."""
    fitted = _with_one_row_a_case(fitted)
    learner, rows = fitted.learner, fitted.relabeller.apply(cases.replace(seed=fitted.seed))
    problems = Problems(rows, fitted.weigher(rows), fitted.jobs, labels=learner.labels)
    found: Neighbours | None = learner.stage.call("nearest", learner.state, problems, count)
    if found is None:
        raise ModelError(f"`{learner.stage.text}` has no neighbours", "Use a plan with `knn`.")
    return found if learner.places is None else replace(found, stored=learner.places[found.stored])


def consult(fitted: Fitted | None, cases: Batch | None, neighbours: bool, votes: bool) -> Votes:
    """See `Model.consult`."""
    fitted = _with_one_row_a_case(fitted)
    if cases is not None:
        decision = fitted.decide(cases, want_neighbours=neighbours, want_votes=votes)
        if (found := decision.votes.neighbours) and decision.places is not None:
            return replace(decision.votes, neighbours=replace(found, stored=decision.places[found.stored]))
        return decision.votes
    if not leaves_out(fitted.plan, weighted=fitted.store.whole().classes.weights is not None):
        hint = "Use `evaluate(leave_one_out=True)`."
        raise ModelError("this plan must be fitted again for each case", hint)
    return left_out(fitted, neighbours).votes
