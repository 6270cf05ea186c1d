"""What statements read and change: the loaded cases, the last plan, the history."""

import abc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.core.model_files import is_model
from biasengine.data.reading import Reader
from biasengine.data.settings import RUN_OPTIONS
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.results import Evaluation
from biasengine.language.nodes import Node
from biasengine.language.print import quoted
from biasengine.model.model import Model
from biasengine.model.session import Session
from biasengine.model.storage.locking import Version
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.report.files.export import check_outputs
from biasengine.report.ratings import RatingResult
from biasengine.script.loaded import LoadedCases
from biasengine.script.syntax import Statement, WrittenPlan, with_label
from biasengine.searching.findings import SearchResult


class ScriptState(abc.ABC):
    """What lasts from one statement to the next."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.loaded: LoadedCases | None = None
        self.last: WrittenPlan | None = None
        """The plan that a statement without one means."""
        self.result: tuple[Evaluation, Experiment] | SearchResult | RatingResult | None = None
        """What `report` writes."""
        self.history: list[str] = []
        self.preamble = _settings_as_statements(session)
        """What a script needs to start as this interpreter did."""
        self.finished = False
        self.scripts: list[str] = []
        """The scripts that are running, the outermost first."""
        self.model_versions: dict[Path, Version] = {}
        """The version of each model file when it was loaded, or saved since."""
        self._compiled: set[Node] = set()

    @abc.abstractmethod
    def run_file(self, name: str) -> None:
        """Run the statements of a script."""

    def require_loaded(self) -> LoadedCases:
        """The loaded cases. It is an error if there are none."""
        if self.loaded is None:
            raise InputError("no cases are loaded", 'Load some first: load "cases.yaml"')
        return self.loaded

    def compile(self, tree: Node) -> Plan:
        """The plan of an expression. Any notice about the order of its stages comes the first time only."""
        plan = self.session.plan(tree, quiet=tree in self._compiled)
        self._compiled.add(tree)
        return plan

    def plans(self, statement: Statement) -> list[tuple[str, Plan]]:
        """The statement's plans; without any, the last one used, or else the task's own."""
        written = statement.plans or [self.last or self._recommended()]
        plans = [(with_label(each.text, each.label), self.compile(each.tree)) for each in written]
        # What `recommended` stands for changes with the task, so it is not kept.
        self.last = None if written[-1].text == RECOMMENDED else replace(written[-1], label=None)
        return plans

    def plan(self, statement: Statement) -> Plan:
        """The plan of a statement that takes one."""
        return self.plans(statement)[0][1]

    def model_for(self, statement: Statement, paths: list[str]) -> Model:
        """The model that the first of several `paths` names, which is taken off them; else the plan's."""
        if not statement.plans and len(paths) > 1 and is_model(paths[0]):
            return self.session.open_model(paths.pop(0))
        return self.require_loaded().model(self.plan(statement))

    def reader_like(
        self, cases: CaseBase, given: dict[str, Any], defaults: dict[str, Any] | None = None
    ) -> Reader:
        """A reader for files like `cases`. Options are as `given`, else theirs, else `defaults`."""
        session = self.session
        inherited = {**session.defaults, **session.options, **(defaults or {}), **cases.provenance.options}
        return Reader(session.registry, given, inherited, cases.provenance.task_state)

    def _recommended(self) -> WrittenPlan:
        self.require_loaded()
        return WrittenPlan(RECOMMENDED, self.session.named[RECOMMENDED])

    def check_outputs(self, paths: Sequence[str], inputs: Sequence[str] = ()) -> None:
        """Refuse `paths` that cannot be written, or are among the scripts, loaded files and `inputs`."""
        loaded = self.loaded.files if self.loaded else ()
        check_outputs((), paths, [*inputs, *self.scripts, *loaded, *self.session.registry.files])


def _settings_as_statements(session: Session) -> list[str]:
    changed = {
        name: session.run[name]
        for name in ("seed", "folds")
        if session.run[name] != RUN_OPTIONS[name].default
    }
    settings = " ".join(f"{name}={quoted(str(value))}" for name, value in (changed | session.options).items())
    return [
        *(f"plugin {quoted(file)}" for file in session.registry.files),
        *[f"set {settings}"] * bool(settings),
    ]
