"""The learner's own votes: for problem cases, or for each stored case from all the others."""

import numpy as np

from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.core.errors import ModelError
from biasengine.model.fitted import Fitted
from biasengine.plan.plan import Plan
from biasengine.plan.weigh import add_up, checked_proposal
from biasengine.plugin.learners import Problems, Votes


def leaves_out(plan: Plan) -> bool:
    """Whether one fit can give every case the answer that a fit without it would."""
    learning = [term.stage for term in plan.weight if term.stage.offer.learns]
    return (
        not plan.open_choices
        and plan.learner.instance.leaves_out
        and not any(stage.offer.learns for stage in (*plan.relabel, *plan.discard))
        and all("apply_left_out" in stage.offer.methods for stage in learning)
    )


def left_out(fitted: Fitted, neighbours: bool = False) -> Problems:
    """The stored rows as problems, each with the weights that the others give it."""
    fitted.settle()
    whole, weigher = fitted.memory.whole(), fitted.weigher
    rows, classes = whole.rows, Classes(whole.codes, fitted.memory.labels)
    proposals = (
        checked_proposal(term, term.stage.call("apply_left_out", rows, classes), rows)
        if term.stage.offer.learns
        else checked_proposal(term, term.stage.apply(None, rows), rows)
        for term in fitted.plan.terms
    )
    *_, (_, weights) = weigher.steps(rows, add_up(proposals, rows, fitted.plan))
    return Problems(rows, weights, fitted.jobs, neighbours, np.arange(len(rows)))


def consult(fitted: Fitted | None, cases: Batch | None, neighbours: bool, votes: bool) -> Votes:
    """See `Model.consult`."""
    if fitted is None:
        raise ModelError("this model holds no cases", "Fit it, or add cases.")
    if fitted.memory.parts[0].rows.source is not None:
        raise ModelError("this plan makes several rows of a case", "Use `predict` or `explain`.")
    if cases is not None:
        return fitted.decide(cases, want_neighbours=neighbours, want_votes=votes).votes
    if not leaves_out(fitted.plan):
        raise ModelError(
            "this plan must be fitted again for each case", "Use `evaluate(leave_one_out=True)`."
        )
    return fitted.votes(left_out(fitted, neighbours))
