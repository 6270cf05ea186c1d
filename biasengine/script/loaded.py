"""The loaded cases, and everything that has been worked out from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.results import Evaluation, renamed
from biasengine.model.model import Model
from biasengine.model.session import Session
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet

_EVALUATIONS_KEPT = 64


@dataclass(eq=False)
class LoadedCases:
    """The cases that `load` read from `files`, with its options for scoring them."""

    session: Session
    cases: CaseBase
    files: Sequence[str]
    test: CaseBase | None = None
    leave_one_out: bool = False
    stratify: bool = False
    split_repeats: bool = False
    fitted: tuple[Plan, Model] | None = None
    """The model of all the cases that was last fitted, loaded or changed, and its plan."""

    def __post_init__(self) -> None:
        self.features = dict.fromkeys(self.cases.batch.names)
        """The features' names, with those that plans have made, for completion."""
        self.clear_results()

    def clear_results(self) -> None:
        """Drop the folds and the scores, since a plugin or a setting has changed."""
        self._experiment: Experiment | None = None
        self._evaluations: dict[tuple[Plan, tuple[str, ...]], Evaluation] = {}

    @property
    def scored(self) -> CaseBase:
        """The cases that statements number."""
        return self.cases if self.test is None else self.test

    @property
    def experiment(self) -> Experiment:
        """The folds, which remember what has been fitted on them."""
        if self._experiment is None:
            session = self.session
            self._experiment = Experiment(
                self.cases,
                session.task_of(self.cases),
                test=self.test,
                folds=session.folds,
                leave_one_out=self.leave_one_out,
                stratify=self.stratify,
                split_repeats=self.split_repeats,
                seed=session.seed,
                jobs=session.jobs,
                remember=True,
            )
        return self._experiment

    @property
    def training_set(self) -> TrainingSet:
        """All the loaded cases as a training set. One case is enough for this, though not for folds."""
        if self._experiment is None:
            return TrainingSet(self.cases, self.session.seed, self.session.task_of(self.cases))
        return self._experiment.whole

    def evaluate(self, plans: Sequence[tuple[str, Plan]], scores: tuple[str, ...] = ()) -> Evaluation:
        """Score plans, each under its text; one that has these `scores` already is not run again."""
        while len(self._evaluations) > _EVALUATIONS_KEPT:
            del self._evaluations[next(iter(self._evaluations))]
        for text, plan in plans:
            if (plan, scores) not in self._evaluations:
                self._evaluations[plan, scores] = self.experiment.run([(text, plan)], scores=scores)
                self.features |= dict.fromkeys(self.experiment.whole.stored(plan).rows.names)
        results = [renamed(self._evaluations[plan, scores].results[0], text) for text, plan in plans]
        return replace(self._evaluations[plans[0][1], scores], results=results)

    def model(self, plan: Plan) -> Model:
        """The plan fitted on all the loaded cases."""
        wanted = plan, plan.on_recommended, self.session.seed
        if not self.fitted or (self.fitted[0], self.fitted[0].on_recommended, self.fitted[1].seed) != wanted:
            self.fitted = plan, Model(plan, seed=self.session.seed, jobs=self.session.jobs).fit(self.cases)
        return self.fitted[1]
