"""One training set, and the work that plans on it share."""

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.plan.plan import Plan, Stage
from biasengine.plan.relabel import Stored

_RELABELLINGS_KEPT = 8


def answerable(cases: CaseBase) -> CaseBase:
    """The cases that have a right answer, and so can vote. An unsolved one is an error."""
    if cases.classes.codes.min(initial=0) < 0:
        first = cases.ids()[int(cases.classes.codes.argmin())]
        raise InputError(f"case {first} has no class", "Every case to learn from needs one.")
    return cases if all(cases.classes.labels) else cases.take(cases.classes.answerable)


class TrainingSet:
    """Plans that start with the same relabel stages share their rows, and all that is fitted on those."""

    def __init__(self, cases: CaseBase, seed: int) -> None:
        self.cases = answerable(cases)
        self.seed = seed
        self._start = Stored.of(self.cases.batch.replace(seed=seed), self.cases.classes)
        self._relabelled: dict[tuple[Stage, ...], Stored] = {}

    def stored(self, plan: Plan, stages: int | None = None) -> Stored:
        """The cases after the plan's relabel stages, or after the first few."""
        wanted = plan.relabel[:stages]
        done = next((n for n in range(len(wanted), 0, -1) if wanted[:n] in self._relabelled), 0)
        stored = self._relabelled.pop(wanted[:done]) if done else self._start
        for count in range(done, len(wanted) + 1):
            if count > done:
                stored = stored.then(wanted[count - 1], plan)
            if count:
                self._relabelled[wanted[:count]] = stored
            while len(self._relabelled) > _RELABELLINGS_KEPT:
                del self._relabelled[next(iter(self._relabelled))]
        return stored
