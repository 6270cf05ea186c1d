"""The model that users hold."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.cases.symbols import Symbols
from biasengine.core.display import Displayed
from biasengine.core.errors import ModelError
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.language.parse import parse
from biasengine.model import saving
from biasengine.model.consult import consult
from biasengine.model.explain import Answer, Explanation, explain, find_case
from biasengine.model.fitted import Fitted
from biasengine.model.intake import Intake
from biasengine.model.vote import tally
from biasengine.plan.compile import compile_plan
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.plan.training import TrainingSet, answerable
from biasengine.plugin.biases import State
from biasengine.plugin.learners import Votes
from biasengine.plugin.registry import Registry

_FEW_CASES = 32


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Model(Displayed):
    """A plan and the cases that it remembers.

    Without an `expression`, it uses its task's, which is called `recommended`. The task and its `options`
    are those that the cases were read with, unless they are given here. `jobs` is the number of threads,
    by default one for each core; it changes no answer.
    """

    def __init__(
        self,
        expression: str | Plan | None = None,
        *,
        seed: int = 0,
        task: str | None = None,
        options: Mapping[str, Any] | None = None,
        jobs: int | None = None,
        registry: Registry | None = None,
    ) -> None:
        self._registry = registry or (
            expression.registry if isinstance(expression, Plan) else Registry.installed()
        )
        self._given = {**(options or {}), "task": task}
        self._written = RECOMMENDED if expression is None else expression
        by_task = isinstance(self._written, str) and RECOMMENDED in self._written
        self._chosen = None if by_task else compile_plan(self._written, self._registry)
        self._fit_again_at: int | None = 1
        """The size at which `add` fits the plan anew; None once `fit` has been called."""
        self._seed, self._jobs = int(seed), jobs or all_cores()
        self._fitted: Fitted | None = None
        self._intake = Intake(self._seed)
        self._adopt(Provenance())

    def _adopt(self, provenance: Provenance) -> None:
        self._reader = Reader(self._registry, self._given, provenance.options)
        task = self._reader.task
        self._plan = self._chosen or compile_plan(
            self._written, self._registry, {RECOMMENDED: parse(task.recommended)}
        )
        self._provenance = Provenance(
            {**provenance.options, **self._reader.recorded()}, provenance.task_state
        )

    def __len__(self) -> int:
        return self._fitted.memory.size if self._fitted else 0

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Model {self.expression!r} of {len(self)} cases>"

    @property
    def expression(self) -> str:
        return str(self._fitted.plan if self._fitted else self._plan)

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def options(self) -> dict[str, Any]:
        """The task and the options for reading files."""
        return dict(self._provenance.options)

    @property
    def task_state(self) -> State:
        return self._provenance.task_state

    @property
    def cases(self) -> CaseBase:
        """The stored cases."""
        cases = self._fitted.memory.whole().cases if self._fitted else CaseBase.of([])
        return replace(cases, provenance=self._provenance)

    @property
    def classes(self) -> list[str]:
        """The answers of the stored cases, sorted."""
        return sorted(self._fitted.memory.counts) if self._fitted else []

    def fit(self, cases: CaseBase | Iterable[Case]) -> Self:
        """Store these cases in place of any others, and fit the plan to them."""
        cases = CaseBase.of(cases)
        if cases.provenance.options:
            self._adopt(cases.provenance)
        bench = TrainingSet(replace(cases, provenance=self._provenance), self._seed, self._reader.task)
        with working("Fitting"):
            diagnose(self._plan, bench)
            self._fitted = Fitted.on(bench, self._plan, self._reader.task, self._jobs) if len(cases) else None
        self._fit_again_at = None if len(cases) else 1
        return self

    def add(self, cases: Case | CaseBase | Iterable[Case]) -> Self:
        """Store solved cases, retrievable at once. What `fit` has learned stays until `refit`.

        A model that was never fitted has learned nothing to keep, so it fits itself as it grows: at every
        case up to 32, and then whenever it has doubled.
        """
        if isinstance(cases, Case):
            cases = CaseBase._around(self._encoded(cases), [cases])
        cases = answerable(CaseBase.of(cases))
        if not len(cases):
            return self
        if self._fitted:
            self._fitted.add(cases)
        elif cases.provenance.options:
            self._adopt(cases.provenance)
        if not self._fitted or (self._fit_again_at and len(self) >= self._fit_again_at):
            # So few cases cannot tell an idle stage, so this fit is not diagnosed.
            bench = TrainingSet(self.cases if self._fitted else cases, self._seed, self._reader.task)
            self._fitted = Fitted.on(bench, self._plan, self._reader.task, self._jobs)
            learns = any(stage.offer.learns for stage in self._plan.stages() if stage != self._plan.learner)
            self._fit_again_at = len(self) * (1 if len(self) < _FEW_CASES else 2) if learns else None
        return self

    def refit(self) -> Self:
        """Fit the plan again, to all the stored cases."""
        return self.fit(self.cases)

    def classify(self, case: Case) -> Answer:
        """The answer to one case. An empty model answers by the task's default rule."""
        batch = self._encoded(case)
        if self._fitted:
            return Answer.of(self._fitted.decide(batch, want_neighbours=True))
        return Answer(self._by_default(batch).predictions[0], {}, True)

    def predict(self, cases: CaseBase | Iterable[Case], *, votes: bool = True) -> Answers:
        """The answers to many cases at once, which is far quicker. Their classes are not looked at."""
        cases = CaseBase.of(cases)
        return self._fitted.predict(cases, votes=votes) if self._fitted else self._by_default(cases.batch)

    def consult(
        self, cases: CaseBase | None = None, *, neighbours: bool = False, votes: bool = True
    ) -> Votes:
        """The learner's own votes, before adaptation and the default rule, with distances.

        A label is a place among the stored classes, sorted; those that `add` brought come last. Without
        `cases`, each stored case gets the votes of all the others.
        """
        return consult(self._fitted, None if cases is None else cases.batch, neighbours, votes)

    def _encoded(self, case: Case) -> Batch:
        return self._intake.batch(case, self._fitted.relabeller.attributes[0] if self._fitted else ())

    def _by_default(self, cases: Batch) -> Answers:
        silence = np.zeros(0, np.int64), Symbols.of([]), np.zeros(0)
        return tally(cases, *silence, lambda rest: self._reader.task.default(rest, ""))

    def explain(
        self, cases: Case | CaseBase, number: int | str = 0, *, neighbours: int | None = 10
    ) -> Explanation:
        """Why a case gets its answer: `cases[number]`, or that with this id; with so many `neighbours`."""
        if not self._fitted:
            raise ModelError(
                "this model holds no cases, so the default rule answers", "Fit it, or add cases."
            )
        cases = CaseBase.of([cases] if isinstance(cases, Case) else cases)
        number = find_case(cases, number, by="id") if isinstance(number, str) else number
        return explain(self._fitted, cases, number, neighbours)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, whole or not at all."""
        contents = saving.Contents(
            self._fitted.plan if self._fitted else self._plan, self._seed, self._provenance, self._fitted
        )
        saving.save(path, contents, self._reader.task_offer)

    def __reduce__(self) -> tuple[Any, ...]:
        """Plugins cannot be pickled or copied, so a model goes as the bytes of its file."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "model"))
            return _unpickle, (path.read_bytes(), self._registry.files, self._jobs)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        jobs: int | None = None,
        registry: Registry | None = None,
        mapped: bool = True,
    ) -> Self:
        """Open a model. Unless `mapped`, it is read into memory and its file is let go."""
        contents = saving.load(path, registry or Registry.installed(), jobs or all_cores(), mapped=mapped)
        model = cls(contents.plan, seed=contents.seed, jobs=jobs)
        model._adopt(contents.provenance)
        model._fitted, model._fit_again_at = contents.fitted, None if contents.fitted else 1
        return model


def loads(content: bytes, registry: Registry, threads: int) -> Model:
    """The model whose file has this content."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(content)
        return Model.load(path, jobs=threads, registry=registry, mapped=False)


def _unpickle(content: bytes, plugins: list[str], threads: int) -> Model:
    return loads(content, Registry(plugins) if plugins else Registry.installed(), threads)
