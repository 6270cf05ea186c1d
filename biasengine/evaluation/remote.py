"""Having a model's answers worked out on a cluster."""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.core.errors import notice
from biasengine.data.frames import Cases
from biasengine.data.options import flag
from biasengine.data.reading import Reader
from biasengine.model.model import FileName, Model
from biasengine.model.parts import PartFunction, Result
from biasengine.plan.compile import compile_plan
from biasengine.plugin.formats import Rows
from biasengine.plugin.registry import Registry
from biasengine.workers.pool import Workers


class _Remote(Model):
    """Sends sentences to the workers as they are. Other input is read here, and its cases are sent."""

    def __init__(self, model: Model, workers: Workers[Model]) -> None:
        vars(self).update(vars(model))
        self._workers = workers

    def _spread(
        self, function: PartFunction[Result], reader: Reader, parts: Iterable[Any]
    ) -> Iterator[Result]:
        first = next(parts := iter(parts), None)
        parts = itertools.chain([] if first is None else [first], parts)
        if isinstance(first, Rows) or _needs_own_files(reader):
            return super()._spread(function, reader, parts)
        return self._workers.map(functools.partial(_on_part, function, reader.recorded()), parts)

    def predict(self, cases: Cases | FileName, *, votes: bool = True) -> Answers:
        cases = self._problems(cases).unsolved()
        if not len(cases):
            return super().predict(cases)
        # A tagger needs each sentence whole.
        units = cases.carried["sentence"].codes if "sentence" in cases.carried else np.arange(len(cases))
        worker = units % self._workers.size
        shares = [np.flatnonzero(worker == number) for number in np.unique(worker)]
        predict = functools.partial(Model.predict, votes=votes)
        answers = self._workers.map(predict, [cases.take(share) for share in shares])
        return Answers.gather(list(zip(shares, answers, strict=True)))


def _needs_own_files(reader: Reader) -> bool:
    """Whether the task opens a file that the workers may lack. A pipeline's workers must have its files."""
    flags = [flag(name) for name, value in reader.options.items() if isinstance(value, Path)]
    if not flags or reader.task.steps:
        return False
    notice(f"the sentences are parsed on this machine, which has the file of {' and '.join(flags)}")
    return True


def _on_part(function: PartFunction[Result], options: Mapping[str, Any], model: Model, part: Any) -> Result:
    return function(model, Reader(model.registry, {}, options, model.task_state), part)


@contextlib.contextmanager
def on_cluster(model: Model, address: str | None, registry: Registry) -> Iterator[Model]:
    """`model`, with each worker at `address` holding a copy; without an address, as it is."""
    if address is None:
        yield model
        return
    offers = [stage.offer for stage in compile_plan(model.expression, registry, quiet=True).stages()]
    needed = {offer.plugin for offer in (*offers, Reader(registry, {}, model.options).task_offer)}
    build = functools.partial(Model.from_bytes, model.to_bytes())
    with Workers(model, build, registry, needed, cluster=address) as workers:
        yield _Remote(model, workers)
