"""What a stage on answers receives."""

import functools
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.plugin.learners import Training
from biasengine.plugin.tasks import Task

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Memory:
    """The cases that are stored now, without any that the plan gives no weight."""

    cases: CaseBase
    """The cases before relabelling, with their right answers and their final weights."""
    training: Training
    """The same cases as the learner gets them."""
    task: Task

    def shared(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        """The result of `compute`, which is kept under `key` until the stored cases change."""
        result: _Result = self.training.shared(key, compute)
        return result


@dataclass(frozen=True, eq=False)
class Poll:
    """Some problem cases, and the votes for their answers so far."""

    cases: Batch
    """The problem cases before relabelling."""
    votes: list[dict[str, float]]
    """For each case, the vote for each answer, as the learner and the earlier stages left it."""
    rows: Batch
    """The cases after relabelling. Where a case became several rows, `rows.source` gives each one's case."""
    memory: Memory
    ask: Callable[[Batch], list[dict[str, float]]]
    """`ask(cases)` gives the `votes` that this stage would get for other cases."""
    explaining: bool
    """Whether what is given to `note` will be shown."""
    _row_votes: Callable[[], list[dict[str, float]]]
    _details: dict[str, list[Mapping[str, Any]]] = field(default_factory=dict)

    @functools.cached_property
    def row_votes(self) -> list[dict[str, float]]:
        """For each of `rows`, the learner's vote for each class, before the task adapts it to the case."""
        return self._row_votes()

    def note(self, case: int, title: str, /, **record: object) -> None:
        """Add a `record` about one `case` to the table that `explain` shows under `title`."""
        if self.explaining:
            self._details.setdefault(title, []).append({"row": case, **record})
