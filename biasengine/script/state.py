"""What statements read and change, besides the workspace that every operation has."""

import abc
from collections.abc import Mapping
from pathlib import Path

from biasengine.core.errors import Span
from biasengine.core.model_files import is_model
from biasengine.data.declared import RUN_OPTIONS
from biasengine.language.print import quoted
from biasengine.model.model import Model
from biasengine.model.storage.locking import Version
from biasengine.operations.session import Session
from biasengine.operations.workspace import Request, Workspace
from biasengine.report.files.study import Finding
from biasengine.report.origin import Origin
from biasengine.script.syntax import Statement

_SCORING = ("compare", "sizes", "search", "errors", "diff")


class ScriptState(Workspace, abc.ABC):
    """What lasts from one statement to the next."""

    is_script = True

    def __init__(self, session: Session, arguments: Mapping[str, str] | None = None) -> None:
        super().__init__(session.registry, session.given, as_json=session.as_json, settings=session.settings)
        self.history: list[str] = []
        self.preamble = _settings_as_statements(session)
        """What a script needs to start as this interpreter did."""
        self.finished = False
        self.scripts: list[str] = []
        """The scripts that are running, the outermost first."""
        self.model_versions: dict[Path, Version] = {}
        """The version of each model file when it was loaded, or saved since."""
        self.arguments = dict(arguments or {})
        """The values that the command line gives for variables."""
        self.overridden: dict[str, Span | None] = {}
        """For each of these, the `let` that it overrides."""
        self.data_names: tuple[str, ...] = ()
        """The loaded files, as the script named them."""
        self.loop_values: tuple[tuple[str, str | float], ...] = ()
        self.findings: list[Finding] = []
        """Every comparison, search and rating so far."""

    def origin(self, statement: Statement) -> Origin:
        """The data that a statement works on, and the values of the loops around it."""
        own = [word.text for name in ("test", "ratings") for word in statement.option_words.get(name, ())]
        own += (word.text for word in statement.words if statement.word in ("rate", "predict"))
        brings_model = len(own) > 1 and statement.word in ("rate", "predict") and is_model(own[0])
        if brings_model or not self.loaded:
            return Origin(tuple(own), self.loop_values)
        where = self.loaded.cases.provenance.options.get("where") or ""
        return Origin((*self.data_names, *own), self.loop_values, str(where))

    def request(self, statement: Statement) -> Request:
        """The request for a statement's plans, whose results will say where they come from."""
        origin = self.origin(statement)
        is_captioned = statement.word in _SCORING or self.loop_values
        keys = {"statement": statement.word, **origin.to_json()}
        return Request(
            statement.plans, json_keys=keys, caption=str(origin) if is_captioned else "", origin=origin
        )

    @abc.abstractmethod
    def run_file(self, name: str) -> None:
        """Run the statements of a script."""

    def model(self, request: Request) -> Model:
        """The model that the first of several words names, which is taken off them; else the plan's."""
        if not request.plans and len(request.words) > 1 and is_model(request.words[0]):
            return super().model(request)
        return self.require_loaded().model(self.plan(request.plans))

    def inputs(self) -> list[str]:
        """The scripts, the loaded files and the plugins' files."""
        return [*self.scripts, *(self.loaded.files if self.loaded else ()), *self.registry.files]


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
