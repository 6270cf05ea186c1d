"""Fitting a plan below `Model`, for the property tests."""

from biasengine import CaseBase, Registry
from biasengine.data.reading import Reader
from biasengine.model.fitted import Fitted
from biasengine.plan.compile import compile_plan
from biasengine.plan.training import TrainingSet
from biasengine.plan.weigh import Weigher

TASK = Reader(Registry.installed(), {}).task


def fit(plan, cases, registry=None):
    return Fitted.on(TrainingSet(CaseBase.of(cases), 0), compile_plan(plan, registry, quiet=True), TASK)


def outcome(fitted, cases):
    answers = fitted.predict(CaseBase.of(cases))
    return [(answers.predictions[i], answers.votes(i)) for i in range(len(cases))]


def weights(plan, cases):
    compiled = compile_plan(plan, quiet=True)
    stored = TrainingSet(CaseBase.of(cases), 0).stored(compiled)
    return Weigher.fit(compiled, stored)(stored.rows)
