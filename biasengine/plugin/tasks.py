"""What a task is."""

import abc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.case import NONE, parts
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes, Label
from biasengine.cases.symbols import Symbols
from biasengine.plugin.biases import State
from biasengine.plugin.formats import TableColumns
from biasengine.plugin.pipelines import AnnotatedSentence


class Predictor(Protocol):
    """What a task may use of a fitted model."""

    @property
    def task_state(self) -> State:
        """What the task's `learn` gave for the training files."""

    @property
    def classes(self) -> Sequence[str]:
        """The answers of the stored cases, sorted."""

    @property
    def steps(self) -> Mapping[str, "Predictor"]:
        """The model of each step, if the task has steps."""

    def predict(self, cases: CaseBase, *, votes: bool = True) -> Answers:
        """The answers to `cases`. Unless `votes`, their votes may be incomplete, which can save memory."""


class Task(abc.ABC):
    """Finds the cases in an input and writes the answers back.

    The constructor's parameters are options of the commands, as a `Format`'s are. A model records them.
    """

    name: ClassVar[str]
    reads: ClassVar[str] = "cases"
    """What a format must hold for this task: `cases` or `sentences`."""
    table_columns: TableColumns | None = None
    """The columns that it reads from a table, if it makes features of its own from them."""
    open_classes: ClassVar[bool] = False
    """Whether answers are made, not chosen from a fixed list, so that reports have no table of classes."""
    shows_error_rates: ClassVar[bool] = False
    """Whether `eval` shows its `error_rates` always, and not only with learning curves."""
    unit: ClassVar[str | None] = None
    """A carried column whose cases belong together. Reports say whether the folds keep them together."""
    steps: ClassVar[tuple[str, ...]] = ()
    """The tasks that it joins, in order, if it is a pipeline. It then has no cases of its own."""
    state: State = None
    """What `learn` gave, while this task reads cases for a model."""

    @property
    def recommended(self) -> str:
        """The expression to use where none is given."""
        return "base"

    def recommended_for(self, cases: CaseBase) -> str:
        """The same, where the training `cases` are known. It must not look at their classes."""
        return self.recommended

    def summary_of(self, option: str) -> str | None:
        """All that this task takes from the file that an `option` names, as text.

        A model refuses the file once this has changed. With None, it does so once any byte has.
        """
        return None

    def options_for(self, part: Any) -> Mapping[str, str]:
        """Values for this task's options that suit the first `part` of the training files.

        They hold where the user gave none. A model records them, and so reads all later files alike.
        """
        return {}

    @abc.abstractmethod
    def extract(self, part: Any, solved: bool) -> CaseBase:
        """The cases in one `part` of a file. If `solved`, those that can be scored, with their classes."""

    @abc.abstractmethod
    def write(self, part: Any, model: Predictor, proba: bool) -> str:
        """One `part` of a file as text, with the answers of `model` in it; with `proba`, their shares too."""

    def gather(self, cases: CaseBase) -> CaseBase:
        """The solved `cases` of all the files, with any joined that are one, as a word's lines are."""
        return cases

    def check(self, training: CaseBase) -> None:  # noqa: B027 (it is optional)
        """Raise `InputError` if the cases of all the training files together cannot teach this task."""

    def learn(self, parts: Iterable[Any], state: State) -> State:
        """What `write` needs of the training files' `parts`, besides their cases.

        `state` is what this gave for earlier files.
        """
        return state

    def solve(self, cases: CaseBase, classify: Callable[[Batch], Answers]) -> Answers:
        """Answer unsolved cases. A tagger calls `classify` word by word, and feeds in its own answers."""
        return classify(cases.batch)

    def stored_classes(self, cases: CaseBase) -> Classes:
        """The classes that solved `cases` are stored with: for a word, the edit that gives its form."""
        return cases.classes

    def adapt(self, cases: Batch, case: Ints, classes: Symbols) -> Symbols:
        """What each of some stored `classes` votes for in a problem case; nil where it cannot vote.

        `case` gives, for each class, a row of `cases`, which are not relabelled. Where nothing votes, the
        commonest stored class that can vote answers, and failing that `default`.
        """
        return classes

    @property
    def adapts(self) -> bool:
        """Whether this task has its own `adapt`."""
        return type(self).adapt is not Task.adapt

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The default rule: the most recent phrase, or else the commonest class of the training cases."""
        if not cases.refers:
            return Symbols.of([commonest] * len(cases))
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        order = np.where(cases.type.isin(("np", "pp")), cases.order, -1)
        nearest = cases.origin.where(order >= 0)[np.arange(len(cases)), order.argmax(axis=1)]
        return Symbols.of([name or NONE for name in nearest])

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        """The answers to the unsolved `problems` of further baselines, learned from `training`, by name."""
        return {}

    def scores(
        self, training: CaseBase, cases: CaseBase, predictions: Symbols
    ) -> Mapping[str, tuple[Floats, Floats]]:
        """The task's own scores, which `eval` shows beside the accuracy. Higher is better.

        Parameters
        ----------
        training
            All the cases to learn from. The names in the result may depend on these alone.
        cases, predictions
            Some solved cases, in their order, and the answer that each was given.

        Returns
        -------
        For each score's name, two numbers for each case. The score is the sum of the first over the sum of
        the second, and lies between 0 and 1.
        """
        return {}

    def error_rates(
        self, training: CaseBase, cases: CaseBase, predictions: Symbols
    ) -> Mapping[str, tuple[Floats, Floats]]:
        """Rates of kinds of error among the `predictions` for `cases`, in the form that `scores` has.

        `training` are the cases that were learned. `eval` shows the rates with learning curves.
        """
        return {}

    def correct(self, label: Label, prediction: str, refers: bool) -> bool:
        """Whether `prediction` is right for a case with the class `label`.

        `refers` says that the class names constituents.
        """
        if refers:
            return any(set(parts(option)) == set(parts(prediction)) for option in label)
        return prediction in label

    def fit_steps(self, parts: Sequence[Any], new_model: Callable[..., Any]) -> Mapping[str, Any]:
        """A fitted `Model` for each of the `steps` that the `parts` of the training files can teach.

        `new_model` is `Model`, with the seed, the jobs and the plugins already given.
        """
        return {}

    def step_cases(self, part: Any, model: Predictor) -> Iterator[tuple[str, CaseBase]]:
        """Each step's name and the cases behind its answers in `part`. They have the ids of the records."""
        return iter(())

    def step_records(self, part: Any, model: Predictor) -> list[dict[str, Any]]:
        """Each step's answers in `part`, word by word: their `id`, `task`, `prediction` and `votes`."""
        return []

    def annotate(self, part: Any, model: Predictor) -> list[AnnotatedSentence]:
        """The sentences of `part`, with the answers of the steps of `model`."""
        return []
