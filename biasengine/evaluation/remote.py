"""Having a model's answers worked out on a cluster."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.data.reading import Reader
from biasengine.evaluation.workers import Workers
from biasengine.model.model import Model, loads
from biasengine.plan.compile import compile_plan
from biasengine.plugin.registry import Registry


class _Remote(Model):
    def __init__(self, model: Model, workers: Workers[Model]) -> None:
        vars(self).update(vars(model))
        self._workers = workers

    def predict(self, cases: CaseBase | Iterable[Case]) -> Answers:
        cases = CaseBase.of(cases).unsolved()
        if not len(cases):
            return super().predict(cases)
        # A tagger needs each sentence whole.
        units = cases.carried["sentence"].codes if "sentence" in cases.carried else np.arange(len(cases))
        worker = units % self._workers.size
        shares = [np.flatnonzero(worker == number) for number in np.unique(worker)]
        answers = self._workers.map(Model.predict, [cases.take(share) for share in shares])
        return Answers.gather(list(zip(shares, answers, strict=True)))


@contextlib.contextmanager
def on_cluster(model: Model, path: str, address: str | None, registry: Registry) -> Iterator[Model]:
    """`model`, read from `path`, with each worker at `address` holding a copy; without one, as it is."""
    if address is None:
        yield model
        return
    offers = [stage.offer for stage in compile_plan(model.expression, registry, quiet=True).stages()]
    needed = {offer.plugin for offer in (*offers, Reader(registry, {}, model.options).task_offer)}
    build = functools.partial(loads, Path(path).read_bytes())
    with Workers(model, build, registry, needed, cluster=address) as workers:
        yield _Remote(model, workers)
