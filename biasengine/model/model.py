"""The model that users hold."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case, composed
from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.cases.symbols import Symbols
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError, ModelError
from biasengine.core.progress import working
from biasengine.data.frames import CLASS_TYPE, Cases, DataFrame, index_of, is_frame
from biasengine.data.reading import Reader, as_cases, read_cases
from biasengine.formula.scope import column_names
from biasengine.model import matching
from biasengine.model.consult import consult, nearest
from biasengine.model.default import class_counts
from biasengine.model.explaining.explain import Answer, Explanation, explain, find_case
from biasengine.model.fitted import Fitted
from biasengine.model.intake import Intake
from biasengine.model.storage import container, saving
from biasengine.model.storage.changes import changes_in, kind_of
from biasengine.model.storage.locking import locked
from biasengine.model.vote import tally
from biasengine.plan.compile import compile_plan, for_cases, recommendation
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.plan.training import TrainingSet, answerable, storable
from biasengine.plugin.biases import State
from biasengine.plugin.expanding import written_out
from biasengine.plugin.hooks import LEARNER_KINDS
from biasengine.plugin.learners import Neighbours, Votes
from biasengine.plugin.registry import Registry
from biasengine.store.ids import (
    first_numbers,
    ids_of,
    next_numbers,
    without_made_up_ids,
    without_repeated_ids,
)

FileName: TypeAlias = str | os.PathLike[str]
_FEW_CASES = 32


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Model(Displayed):
    """A plan and the cases that it remembers. Threads may share one.

    Parameters
    ----------
    expression
        The plan; by default the task's own, which is called `recommended`.
    seed
        The seed of every tie.
    task, options
        The task and the options for reading files; by default, those that the cases were read with.
    jobs
        The number of threads, by default one for each core. It changes no answer.
    registry
        The plugins; by default, those that are installed.

    Examples
    --------
    >>> model = Model("base").fit(Case(features={"end": e}, class_=c) for e, c in [("t", "s"), ("x", "es")])
    >>> model.classify(Case(features={"end": "x"})).prediction
    'es'
    >>> model.remove("2").classify(Case(features={"end": "x"})).prediction
    's'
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
        self._as_given = written = RECOMMENDED if expression is None else expression
        if isinstance(written, str) and RECOMMENDED in written:
            self._written: str | Plan = written_out(written, self._registry)
        else:
            self._written = compile_plan(written, self._registry)
        self._fit_again_at: int | None = 1
        """The size at which `add` fits the plan anew; None once `fit` has been called."""
        self._seed, self._jobs = int(seed), jobs or all_cores()
        self._fitted: Fitted | None = None
        self._last_number = 0
        """The greatest number that a case has had as its id."""
        self._read: tuple[int, list[str]] = 0, []
        """How many bytes of its file were sound, and the kinds of change that followed the model there."""
        self._lock = threading.RLock()
        """Held for every use, since even a search changes a model, by filling its caches."""
        self._intake = Intake(self._seed)
        self._adopt(Provenance())

    def _adopt(self, provenance: Provenance) -> None:
        self._reader = Reader(self._registry, self._given, provenance.options)
        named = {RECOMMENDED: recommendation(self._reader.task, self._registry)}
        self._plan = compile_plan(self._written, self._registry, named)
        if isinstance(self._written, str):
            self._plan = replace(self._plan, on_recommended=self._written)
        self._provenance = Provenance(
            {**provenance.options, **self._reader.recorded()}, provenance.task_state
        )

    def __len__(self) -> int:
        with self._lock:
            return len(self._fitted.store) if self._fitted else 0

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Model {self.expression!r} of {len(self)} cases>"

    @property
    def expression(self) -> str:
        """The plan as text; for `auto` and its like, the plan that was chosen."""
        return str(self._fitted.plan if self._fitted else self._plan)

    @property
    def seed(self) -> int:
        """The seed of every tie."""
        return self._seed

    @property
    def jobs(self) -> int:
        """The number of threads that it may use."""
        return self._jobs

    @property
    def registry(self) -> Registry:
        """The plugins that the plan was bound to."""
        return self._registry

    @property
    def options(self) -> dict[str, Any]:
        """The task and the options for reading files."""
        return dict(self._provenance.options)

    @property
    def task_state(self) -> State:
        """What the task learned of the training files, beside their cases."""
        return self._provenance.task_state

    @property
    def steps(self) -> Mapping[str, "Model"]:
        """For a pipeline, the model of each of its steps, by name. Other models have none."""
        if not self._reader.task.steps or (state := self.task_state) is None:
            return {}
        if "_cache" not in state:
            state["_cache"] = {
                step: Model.from_bytes(content, jobs=self._jobs, registry=self._registry)
                for step, content in state["models"].items()
            }
        return dict(state["_cache"])

    @property
    def cases(self) -> CaseBase:
        """The stored cases. `cases.ids()` are their ids."""
        with self._lock:
            cases = self._fitted.store.compacted().whole().named() if self._fitted else CaseBase.of([])
            return replace(cases, provenance=self._provenance)

    @property
    def sample(self) -> CaseBase:
        """One case with all the stored cases' features and options: a cheap `like=` for `read_cases`."""
        with self._lock:
            if not self._fitted:
                return self.cases
            first = self._fitted.store.first.cases.take(slice(1))
            added = [name for name in self._fitted.features if name not in first.batch.names]
            batch = first.batch.with_columns([*first.batch.names, *added])
            return replace(first, batch=batch, provenance=self._provenance)

    @property
    def rows(self) -> Batch:
        """The stored cases as the relabel biases left them."""
        with self._lock:
            return self._fitted.store.compacted().whole().rows if self._fitted else self.cases.batch

    @property
    def classes(self) -> list[str]:
        """The answers of the stored cases, sorted."""
        return sorted(class_counts(self._stored()[0].classes))

    def _stored(self) -> tuple[CaseBase, Ints]:
        with self._lock:
            if not self._fitted:
                return CaseBase.of([]), np.zeros(0, np.int64)
            whole = self._fitted.store.compacted().whole()
            return whole.cases, whole.numbers

    def fit(self, cases: Cases) -> Self:
        """Store solved `cases` in place of any others, fit the plan to them, and return this model.

        A case without an id goes by its number among them, from 1. A data frame is read as a table is,
        under the model's `options`: its last column is the class, unless the option `class` names another.
        """
        cases = as_cases(cases, registry=self._registry, **self._given)
        if isinstance(self._as_given, str):  # only now can a defined name turn out to be a column's too
            written_out(self._as_given, self._registry, column_names(cases.batch))
        with self._lock:
            if cases.provenance.options:
                self._adopt(cases.provenance)
            cases = without_repeated_ids(cases)
            numbers, last = first_numbers(answerable(cases))
            self._fit(cases, numbers)
            self._last_number = last
        return self

    def _fit(self, cases: CaseBase, numbers: Ints, *, diagnosed: bool = True, again: bool = False) -> None:
        task = self._reader.task
        self._plan = for_cases(self._plan, task, cases)
        training = TrainingSet(replace(cases, provenance=self._provenance), self._seed, task)
        with working("Fitting"):
            if diagnosed:
                diagnose(self._plan, training, fitted_before=again)
            self._fitted = Fitted.on(training, self._plan, task, self._jobs, numbers) if len(cases) else None
        self._fit_again_at = None if len(cases) else 1

    def _fit_as_it_grows(self, cases: CaseBase, numbers: Ints) -> None:
        self._fit(cases, numbers, diagnosed=False)  # so few cases cannot tell an idle stage
        offers = [stage.offer for stage in self._plan.stages()]
        learns = any(offer.chooses or (offer.learns and offer.kind not in LEARNER_KINDS) for offer in offers)
        if learns or self._plan.on_recommended:
            self._fit_again_at = len(self) * (1 if len(self) < _FEW_CASES else 2)

    def add(self, cases: Case | Cases) -> Self:
        """Store more solved `cases`, retrievable at once, and return this model.

        What `fit` has learned stays until `refit`. A model that was never fitted has learned nothing to
        keep, so it fits itself as it grows: at every case up to 32, and then whenever it has doubled.
        """
        self.insert(cases)
        return self

    def insert(self, cases: Case | Cases) -> list[str]:
        """Do as `add` does, and return the ids of the cases that were stored.

        A case without an id gets a number that no case of this model has had. So does one whose id only
        counts through its file, such as a token's `1:1`. Any other id that is already stored raises
        `InputError`, as does a feature that the model's table lacks, and then nothing is added.
        """
        with self._lock:
            if isinstance(cases, Case):
                cases = CaseBase._around(self._encoded(cases), [cases])
            return self._store(self._admitted(cases))

    def _admitted(self, given: Cases) -> CaseBase:
        """Those of more cases that can be stored, with the ids that they keep."""
        cases = storable(self._like_stored(given, solved=True))
        if self._last_number:
            cases = without_made_up_ids(cases, of_text=self._reader.task.reads != "cases")
        cases = without_repeated_ids(cases)
        if self._fitted:
            matching.refuse_new_features(cases.batch, self._fitted, self._provenance)
            cases = self._fitted.spellings.of_cases(cases) if self._reader.reads_tables else cases
            for name in filter(None, cases.carried.get("id", ())):
                if name in self._fitted.store.ids:
                    hint = "Nothing was added. Give the new case another id, or remove the stored one first."
                    raise InputError(f"a stored case already has the id `{name}`", hint)
        return cases

    def _store(self, cases: CaseBase) -> list[str]:
        if not len(cases := storable(cases)):
            return []
        numbers, last = next_numbers(cases, self._last_number)
        if self._fitted:
            self._fitted.add(cases, numbers)
            self._last_number = last
            if self._fit_again_at and len(self) >= self._fit_again_at:
                self._fit_as_it_grows(*self._stored())
        else:
            if cases.provenance.options:
                self._adopt(cases.provenance)
            self._fit_as_it_grows(cases, numbers)
            self._last_number = last
        return ids_of(cases, numbers)

    def remove(self, ids: str | int | Iterable[str | int]) -> Self:
        """Remove every stored case that has one of these `ids`, at once, and return this model.

        What `fit` has learned stays until `refit`, and the other cases keep their ids. An unknown id raises
        `InputError`, and then nothing is removed.
        """
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        if not (names := [composed(str(name)) for name in listed]):
            return self
        with self._lock:
            if not self._fitted:
                raise InputError(f"no stored case has the id `{names[0]}`", "This model holds no cases.")
            self._fitted.remove(names)
            if not len(self):
                self._fitted, self._fit_again_at = None, 1
            elif self._fit_again_at and len(self) < _FEW_CASES:
                self._fit_as_it_grows(*self._stored())
        return self

    def refit(self, more: Cases | None = None) -> Self:
        """Fit the plan again to the stored cases, and to any `more`, and return this model.

        The cases keep their ids, and no text of a removed case stays behind.
        """
        with self._lock:
            (cases, numbers), last = self._stored(), self._last_number
            if last > len(cases) > 0 or "id" in cases.carried:  # some may have been removed
                cases = cases.trimmed()
            if more is not None:
                more = self._admitted(more)
                if more.provenance.task_state is not None:
                    self._adopt(replace(self._provenance, task_state=more.provenance.task_state))
                theirs, last = next_numbers(more, last)
                cases, numbers = CaseBase.concatenate([cases, more]), np.concatenate([numbers, theirs])
            self._fit(cases, numbers, again=True)
            self._last_number = last
        return self

    def classify(self, case: Case | DataFrame) -> Answer:
        """The `Answer` to one `case`, or to a frame of one row.

        An empty model answers by the task's default rule. One of a table refuses a feature that it lacks.
        """
        rows = self._like_stored(case) if is_frame(case) else None
        if rows is not None and len(rows) == 1:
            case = rows[0]
        if not isinstance(case, Case):
            hint = 'Write Case(features={"name": "value", …}). `predict` takes many, or a file or a frame.'
            raise InputError(f"`classify` takes one Case, not this {type(case).__name__}", hint)
        matching.refuse_pipeline(self._reader)
        with self._lock:
            batch = self._encoded(case)
            if rows or case.document:
                given = rows or CaseBase.of([case])
                batch = batch.replace(carried=given.carried, group_name=given.batch.group_name)
            if self._fitted:
                if not self._fit_again_at:
                    matching.check_features(batch, self._fitted, self._provenance)
                return Answer.of(self._fitted.decide(self._respelt(batch), want_neighbours=True))
            return Answer(self._by_default(batch).predictions[0], {}, True)

    def predict(self, cases: Cases | FileName, *, votes: bool = True) -> Answers:
        """The `Answers` to many `cases` at once, which is far quicker. Their classes are not looked at.

        A file or a data frame is read as the stored cases were. With `votes=False`, a learner may leave out
        the votes that cannot win, to save memory.
        """
        index, cases = index_of(cases), self._problems(cases)
        with self._lock:
            fitted = self._fitted
            class_type = self._provenance.options.get("notes", {}).get(CLASS_TYPE, "str")
            answers = fitted.predict(cases, votes=votes) if fitted else self._by_default(cases.batch)
        return replace(answers, index=index, class_type=class_type)

    def consult(self, cases: Cases | None = None, *, neighbours: bool = False, votes: bool = True) -> Votes:
        """The learner's own `Votes`, before adaptation and the default rule, with distances.

        A label is a place among the stored classes, sorted; those that `add` brought come last. Without
        `cases`, each stored case gets the votes of all the others. `neighbours` lists them too, and `votes`
        is as for `predict`.
        """
        with self._lock:
            batch = None if cases is None else self._like_stored(cases).batch
            if batch is not None and (is_frame(cases) or getattr(cases, "provenance", Provenance()).options):
                batch = self._respelt(batch)  # a program that makes its own cases gets just their votes
            return consult(self._fitted, batch, neighbours, votes)

    def nearest(self, cases: Cases, count: int | None = None) -> Neighbours:
        """The `count` nearest stored cases of each of `cases`, by default k; of those that tie, the earlier.

        Each counts once, whatever its weight, and `stored` is its place in `Model.cases`.
        """
        with self._lock:
            return nearest(self._fitted, self._respelt(self._like_stored(cases).batch), count)

    @property
    def learned(self) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        """What the learner found, as tables of records: `coefficients` or `importances`, if it has any."""
        with self._lock:
            if not self._fitted:
                return {}
            learner = self._fitted.learner
            names = [" or ".join(label) for label in learner.labels]
            return dict(learner.stage.call("learned", learner.state, names))

    def _spread(self, function: Callable[..., Any], reader: Reader, parts: Iterable[Any]) -> Iterator[Any]:
        """The result for each of the `parts`, in order. A model with workers has them do the work."""
        return (function(self, reader, part) for part in parts)

    def _like_stored(self, cases: Cases | FileName, *, solved: bool = False) -> CaseBase:
        """`cases` as a case base. The columns of a file or a frame are matched to the stored cases'."""
        matching.refuse_pipeline(self._reader)
        if isinstance(cases, str | os.PathLike) or is_frame(cases):
            options = {"like": self.sample} if self._fitted else self._given
            return read_cases(cases, solved=solved, registry=self._registry, **options)
        cases = CaseBase.of(cases)
        if self._fitted:
            matching.refuse_other_options(cases, self._reader)
        return cases

    def _problems(self, cases: Cases | FileName) -> CaseBase:
        """The same for cases that are to be answered, with a notice if they lack what the stored have."""
        problems = self._like_stored(cases)
        with self._lock:
            if self._fitted:
                stored, known = self._fitted.store.first.cases.batch, self._fitted.features
                problems = matching.with_last_feature(problems, known)
                matching.doubt_features(problems.batch, stored, known, self._provenance)
            return replace(problems, batch=self._respelt(problems.batch))

    def _respelt(self, cases: Batch) -> Batch:
        """The rows of a table, with their numbers, truth values and dates spelt as the stored ones are."""
        return (
            self._fitted.spellings.of_features(cases) if self._fitted and self._reader.reads_tables else cases
        )

    def _encoded(self, case: Case) -> Batch:
        return self._intake.batch(case, self._fitted.features if self._fitted else ())

    def _by_default(self, cases: Batch) -> Answers:
        silence = np.zeros(0, np.int64), Symbols.of([]), np.zeros(0)
        return tally(cases, *silence, lambda rest: self._reader.task.default(rest, ""))

    def explain(
        self, cases: Case | Cases | FileName, number: int | str = 0, *, neighbours: int | None = 10
    ) -> Explanation:
        """The `Explanation` of `cases[number]`, or of the case with this id, with so many `neighbours`."""
        cases = self._problems([cases] if isinstance(cases, Case) else cases)
        with self._lock:
            if not self._fitted:
                hint = "Fit it, or add cases."
                raise ModelError("this model holds no cases, so the default rule answers", hint)
            number = find_case(cases, number, by="id") if isinstance(number, str) else number
            return explain(self._fitted, cases, number, neighbours)

    def _pieces(self) -> Iterator[Any]:
        contents = saving.Contents(self._plan, self._seed, self._provenance, self._fitted, self._last_number)
        return saving.pack_model(contents, self._reader.task_offer)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to `path` as one file, whole or not at all, once no other program changes it."""
        with locked(path), self._lock:
            container.write(path, self._pieces())

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        with self._lock:
            return b"".join(self._pieces())

    def __reduce__(self) -> tuple[Any, ...]:
        """Plugins cannot be pickled or copied, so a model goes as the bytes of its file."""
        return _unpickle, (self.to_bytes(), self._registry.files, self._jobs)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        jobs: int | None = None,
        registry: Registry | None = None,
        mapped: bool = True,
        refit: bool = False,
    ) -> Self:
        """The model at `path`. Unless `mapped`, it is read into memory and its file is let go.

        A model is refused if a plugin of its plan now computes something else, and reads no text with a
        lexicon or tagger that has changed. `refit` fits it again with them as they are now.
        `jobs` and `registry` are as for a new model.
        """
        content = container.read(path, mapped=mapped)
        return cls.from_bytes(content, jobs=jobs, registry=registry, name=os.fspath(path), refit=refit)

    @classmethod
    def from_bytes(
        cls,
        content: Any,
        *,
        jobs: int | None = None,
        registry: Registry | None = None,
        name: str = "the model",
        refit: bool = False,
    ) -> Self:
        """The model in `content`: bytes or an array of them, which is not copied.

        Errors call it `name`. The other parameters are as for `load`.
        """
        registry = registry or Registry.installed()
        data, jobs = memoryview(content), jobs or all_cores()
        contents, size = saving.unpack_model(data, name, registry, jobs, to_refit=refit)
        model = cls(contents.plan, seed=contents.seed, jobs=jobs)
        model._adopt(contents.provenance)
        model._fitted, model._fit_again_at = contents.fitted, None if contents.fitted else 1
        model._last_number = contents.last_number
        changes = list(changes_in(data[size:], name))
        if refit and changes:  # new cases cannot join those that another version of a plugin relabelled
            model.refit()
        for change, _ in changes:
            model._store(change) if isinstance(change, CaseBase) else model.remove(change)
        model._read = size + sum(length for _, length in changes), [kind_of(c) for c, _ in changes]
        if refit:
            remade = model._reader.remade(model.cases)
            model.refit() if remade is None else model.fit(remade)
        return model

    @classmethod
    @contextlib.contextmanager
    def changing(
        cls,
        path: str | os.PathLike[str],
        *,
        jobs: int | None = None,
        registry: Registry | None = None,
        refit: bool = False,
    ) -> Iterator[Self]:
        """In a `with` statement: the model at `path`, which is saved at the end unless there was an error.

        Other programs that change the same file wait until then, so that no change is lost. The other
        parameters are as for `load`.
        """
        with locked(path):
            model = cls.load(path, jobs=jobs, registry=registry, mapped=False, refit=refit)
            yield model
            model.save(path)


def _unpickle(content: bytes, plugins: list[str], threads: int) -> Model:
    return Model.from_bytes(content, jobs=threads, registry=Registry(plugins) if plugins else None)
