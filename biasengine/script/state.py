"""What statements read and change: the loaded cases, the last plan, the history."""

import abc

from biasengine.core.errors import InputError
from biasengine.core.files import refuse_overwrite
from biasengine.data.settings import RUN_OPTIONS
from biasengine.language.parse import parse
from biasengine.language.print import quoted
from biasengine.model.session import Session
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.script.loaded import LoadedCases
from biasengine.script.syntax import Statement, WrittenPlan


class ScriptState(abc.ABC):
    def __init__(self, session: Session) -> None:
        self.session = session
        self.loaded: LoadedCases | None = None
        self.last: WrittenPlan | None = None
        self.history: list[str] = []
        self.preamble = _settings_as_statements(session)
        """What a script needs to start as this interpreter did."""
        self.finished = False
        self.scripts: list[str] = []

    @abc.abstractmethod
    def run_file(self, name: str) -> None: ...

    def require_loaded(self) -> LoadedCases:
        if self.loaded is None:
            raise InputError("no cases are loaded", 'Load some first: load "cases.yaml"')
        return self.loaded

    def plans(self, statement: Statement) -> list[tuple[str, Plan]]:
        """The statement's plans; without any, the last one used, or else the task's own."""
        written = statement.plans or [self.last or self._recommended()]
        plans = [(each.text, self.session.plan(each.tree)) for each in written]
        self.last = None if written[-1].text == RECOMMENDED else written[-1]  # which changes with the task
        return plans

    def _recommended(self) -> WrittenPlan:
        task = self.session.task_of(self.require_loaded().cases)
        return WrittenPlan(RECOMMENDED, self.session.named.get(RECOMMENDED) or parse(task.recommended))

    def refuse_overwrite(self, path: str) -> None:
        refuse_overwrite(
            path, [*self.scripts, *(self.loaded.files if self.loaded else ()), *self.session.registry.files]
        )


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
