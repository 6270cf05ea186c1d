"""`run --check`: a script's syntax and names, without its data."""

import contextlib
import copy
import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from biasengine.core.errors import ExpressionError, InputError, choices, without_notices
from biasengine.language.parse import parse
from biasengine.language.spaces import first_choice
from biasengine.operations.session import Session
from biasengine.operations.workspace import WrittenPlan
from biasengine.plan.plan import DEFAULT_WEIGHTS, RECOMMENDED
from biasengine.report.files.export import report_kind
from biasengine.report.files.study import study_kind
from biasengine.script.assertions import evaluated_sides
from biasengine.script.definitions import options_of
from biasengine.script.interpreter import Interpreter
from biasengine.script.syntax import Statement
from biasengine.searching.space import Space

_RUN_AS_USUAL = ("let", "plugin", "include", "quit")
_TAKES_FEATURES = ("ask", "add")
"""The statements in which, without a file or a text, `name=value` gives a feature's value."""


class _Checker(Interpreter):
    """Runs only the statements that define names. Of the others, it checks the options and the plans."""

    def __init__(self, session: Session, arguments: dict[str, str]) -> None:
        session = copy.copy(session)
        session.registry = session.registry.copy()  # the script's plugins must not be there too early
        super().__init__(session, arguments)
        self.named.setdefault(RECOMMENDED, parse(DEFAULT_WEIGHTS))
        self._written: set[Path] = set()
        self._has_task = "task" in self.defaults | self.options

    def execute(self, statement: Statement) -> None:
        word, files = statement.word, {Path(word.path).absolute() for word in statement.words}
        if word == "history":
            self._written |= files
        elif word == "include" and files & self._written:
            self.finished = True  # the names that follow cannot be known before that script is written
        elif word in _RUN_AS_USUAL:
            super().execute(statement)
        elif word not in _TAKES_FEATURES:
            self._check_names_in(options := options_of(statement, self))
            reports = (
                [word.path for word in statement.words] if word == "report" else options.get("report", ())
            )
            for path in reports:  # a study should not fail at its last line
                study_kind(path) if options.get("all") else report_kind(path)
        if word == "assert":
            evaluated_sides(statement, self, self._pretend_to_score)
        for written in statement.plans:
            with contextlib.suppress(InputError):  # a file that a bias reads may be written by then
                tree = written.parsed
                Space(tree, self.registry) if first_choice(tree) else self.compile(tree)

    def _check_names_in(self, options: Mapping[str, Any]) -> None:
        """Look up the tasks, formats and scores that a statement's options name."""
        for kind in ("task", "format"):
            if isinstance(name := self.reading.get(kind), str):
                self.registry.find(name, kind)
        self._has_task |= "task" in self.reading
        for name in (*options.get("score", ()), *filter(None, [options.get("objective")])):
            self._check_score(name)

    def _check_score(self, name: str) -> None:
        """Refuse a misspelt score. A task may have scores of its own, which only its cases show."""
        known = [offer.name.replace("_", "-") for offer in self.registry.offers("score")]
        near = difflib.get_close_matches(written := name.lower().replace("_", "-"), known, cutoff=0.85)
        if near and written not in known and not self._has_task:
            raise ExpressionError(f"there is no score `{name}`", choices(name, known, "scores"))

    def _pretend_to_score(self, name: str, plan: WrittenPlan) -> float:
        self._check_score(name)
        with contextlib.suppress(InputError):
            self.compile(plan.parsed)
        return 0.5


def check_script(session: Session, lines: Sequence[str], file: str, arguments: dict[str, str]) -> None:
    """Raise the first error of a script that can be found without opening any data or model."""
    with without_notices():
        checker = _Checker(session, arguments)
        checker.run_script(lines, file)
    checker.refuse_unused_arguments()
