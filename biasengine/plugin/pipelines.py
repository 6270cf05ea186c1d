"""What a pipeline is: a task whose model holds a model for each of several other tasks."""

import abc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.plugin.biases import State
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Predictor, Task

LONGEST_LINK = 200
"""A link leads at most so many sentences back."""


@dataclass(frozen=True, slots=True)
class Target:
    """The phrase that a link leads to."""

    back: int
    """How many sentences before the link it stands."""
    head: int
    """The id of its head word."""
    first: int
    """The id of its first word."""
    last: int
    """The id of its last word."""


@dataclass(frozen=True, slots=True)
class Link:
    """An answer that leads from a word to an earlier phrase."""

    task: str
    target: Target | None
    """None where the word has no antecedent."""
    share: float
    """The answer's share of the vote."""
    corefers: bool
    """Whether both stand for the same thing, which puts them in one chain."""


@dataclass(slots=True)
class AnnotatedWord:
    """A word with its answers. `start` and `end` count characters in its document."""

    id: int
    text: str
    start: int
    end: int
    labels: Mapping[str, str]
    """Such as `upos`, `lemma` and `semclass`."""
    links: Sequence[Link] = ()


@dataclass(slots=True)
class AnnotatedSentence:
    """A sentence with its answers. `text` has the white space before it, and begins at `start`."""

    id: str
    text: str
    start: int | None
    """None if the input has no running text. The words' offsets then count from the start of `text`."""
    words: list[AnnotatedWord]
    document: str | None = None
    """The name of the document that it begins, where a file marks documents."""


@dataclass(frozen=True)
class Step:
    """The unsolved cases that one of a pipeline's models finds in a part of a file."""

    task: str
    model: Any
    """The `Model` that answers them, and can explain its answers."""
    cases: CaseBase = field(repr=False)


class PipelineTask(Task):
    """A task that has no cases of its own. Its state holds the models of its steps."""

    reads = "sentences"

    def extract(self, part: Any, solved: bool) -> CaseBase:
        """Refuse, since each step has cases of another kind."""
        raise InputError(
            f"the task `{self.name}` joins several others, and has no cases of its own",
            "It works with `fit`, `predict` and `annotate`, and in Python with `fit_pipeline`."
            " For anything else, name one of the other tasks.",
        )

    @abc.abstractmethod
    def fit_steps(self, parts: Iterable[Any], *, seed: int, jobs: int, registry: Registry) -> State:
        """Fit every step that the `parts` of the training files can teach, and return the task's state."""

    @abc.abstractmethod
    def sizes(self, model: Predictor) -> Mapping[str, int]:
        """The number of stored cases for each step of `model`."""

    @abc.abstractmethod
    def records(self, part: Any, model: Predictor) -> list[dict[str, Any]]:
        """Each answer in `part`, word by word: its `id`, `task`, `prediction` and `votes`."""

    @abc.abstractmethod
    def steps(self, part: Any, model: Predictor) -> Iterator[Step]:
        """The cases behind the answers in `part`, for explaining them. They have the ids of the records."""

    @abc.abstractmethod
    def annotate(self, part: Any, model: Predictor) -> list[AnnotatedSentence]:
        """The sentences of `part`, with the answers of `model`."""
