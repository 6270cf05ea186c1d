"""The loaded cases, and everything that has been worked out from them."""

from collections.abc import Sequence
from dataclasses import replace

from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.results import Evaluation
from biasengine.model.model import Model
from biasengine.model.session import Session
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet

_EVALUATIONS_KEPT = 64


class LoadedCases:
    def __init__(
        self,
        session: Session,
        cases: CaseBase,
        test: CaseBase | None,
        leave_one_out: bool,
        files: Sequence[str],
    ) -> None:
        self.session, self.cases, self.test = session, cases, test
        self.leave_one_out, self.files = leave_one_out, files
        self.features = dict.fromkeys(cases.batch.names)
        """The features' names, with those that plans have made, for completion."""
        self.clear_results()

    def clear_results(self) -> None:
        """Drop what was worked out, since a plugin or a setting has changed."""
        self._experiment: Experiment | None = None
        self._evaluations: dict[Plan, Evaluation] = {}
        self._model: tuple[Plan, Model] | None = None

    @property
    def scored(self) -> CaseBase:
        """The cases that statements number."""
        return self.cases if self.test is None else self.test

    @property
    def experiment(self) -> Experiment:
        if self._experiment is None:
            session = self.session
            self._experiment = Experiment(
                self.cases,
                session.task_of(self.cases),
                test=self.test,
                folds=session.folds,
                leave_one_out=self.leave_one_out,
                seed=session.seed,
                jobs=session.jobs,
                remember=True,
            )
        return self._experiment

    @property
    def training_set(self) -> TrainingSet:
        """All the loaded cases as a training set. One case is enough for this, though not for folds."""
        return self.experiment.whole if len(self.cases) > 1 else TrainingSet(self.cases, self.session.seed)

    def evaluate(self, plans: Sequence[tuple[str, Plan]]) -> Evaluation:
        """Score plans; one that has been scored is not run again."""
        while len(self._evaluations) > _EVALUATIONS_KEPT:
            del self._evaluations[next(iter(self._evaluations))]
        for name, plan in plans:
            if plan not in self._evaluations:
                self._evaluations[plan] = self.experiment.run([(name, plan)])
                self.features |= dict.fromkeys(self.experiment.whole.stored(plan).rows.names)
        results = [replace(self._evaluations[plan].results[0], expression=name) for name, plan in plans]
        return replace(self._evaluations[plans[0][1]], results=results)

    def model(self, plan: Plan) -> Model:
        """The plan fitted on all the loaded cases."""
        if self._model is None or self._model[0] != plan:
            self._model = plan, Model(plan, seed=self.session.seed, jobs=self.session.jobs).fit(self.cases)
        return self._model[1]
