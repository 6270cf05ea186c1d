"""The loaded cases, and everything that has been worked out from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.options import DivisionOptions
from biasengine.model.model import Model
from biasengine.operations.session import Session
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet

if TYPE_CHECKING:
    from biasengine.evaluation.experiment import Experiment


@dataclass(eq=False)
class LoadedCases:
    """The cases that were read from `files`."""

    session: Session
    cases: CaseBase
    files: Sequence[str] = ()
    division: dict[str, Any] = field(default_factory=dict)
    """The keywords of `DivisionOptions` that they were loaded with, any `test` as its cases."""
    fitted: tuple[Plan, Model] | None = None
    """The model of all the cases that was last fitted, loaded or changed, and its plan."""

    def __post_init__(self) -> None:
        self.features = dict.fromkeys(self.cases.batch.names)
        """The features' names, with those that plans have made, for completion."""
        self.clear_results()

    def clear_results(self) -> None:
        """Drop the folds and the scores, since a plugin or a setting has changed."""
        self._last: tuple[dict[str, Any], Experiment] | None = None

    @property
    def scored(self) -> CaseBase:
        """The cases that statements number."""
        return self.division.get("test") or self.cases

    def experiment(self, options: DivisionOptions) -> "Experiment":
        """The folds that `options` ask for. Until others are asked for, they remember what was fitted."""
        from biasengine.evaluation.experiment import Experiment  # `predict` should not wait for it

        division = {name: getattr(options, name) for name in DivisionOptions.__dataclass_fields__}
        if self._last is None or self._last[0] != division:
            made = Experiment(self.cases, DivisionOptions(**division), self.session.registry, remember=True)
            self._last = division, made
        return self._last[1]

    @property
    def training_set(self) -> TrainingSet:
        """All the cases as a training set. One case is enough for this, though not for folds."""
        if self._last and self._last[1].seed == self.session.seed:
            return self._last[1].whole
        return TrainingSet(self.cases, self.session.seed, self.session.task_of(self.cases))

    def model(self, plan: Plan) -> Model:
        """The plan fitted on all the loaded cases."""
        wanted = plan, plan.on_recommended, self.session.seed
        if not self.fitted or (self.fitted[0], self.fitted[0].on_recommended, self.fitted[1].seed) != wanted:
            self.fitted = plan, Model(plan, seed=self.session.seed, jobs=self.session.jobs).fit(self.cases)
        return self.fitted[1]
