"""What a command or a script works within: plugins, settings, named plans."""

import contextlib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import notice
from biasengine.data.declared import RUN_OPTIONS
from biasengine.data.reading import Reader
from biasengine.data.settings import Settings, load_settings
from biasengine.language.nodes import Call, Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.model.model import Model, all_cores
from biasengine.plan.compile import compile_plan, recommendation
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.plugin.expanding import expand
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task


class Session:
    """`options` are those given outright, by name; they override the folder's settings file."""

    def __init__(
        self,
        registry: Registry,
        options: Mapping[str, Any],
        *,
        as_json: bool = False,
        settings: Settings | None = None,
    ) -> None:
        self.settings = settings = settings or load_settings(registry)
        self.given = options
        given = {name: value for name, value in options.items() if value is not None}
        self.registry, self.as_json, self._seed_given = registry, as_json, "seed" in given
        self.named: dict[str, Node] = dict(settings.plans)
        self._recommended: Node | None = None
        self.run = {
            name: given.pop(name, settings.run.get(name, p.default)) for name, p in RUN_OPTIONS.items()
        }
        self.options, self.defaults = given, settings.reading
        self.reading: Mapping[str, Any] = given
        """The options for reading files that came with the command, or with the running statement."""

    @property
    def seed(self) -> int:
        return int(self.run["seed"])

    @property
    def jobs(self) -> int:
        return int(self.run["jobs"] or all_cores())

    @property
    def columns(self) -> Container[str]:
        """The names of the loaded cases' features."""
        return ()

    def expand(self, tree: Node) -> Node:
        """A plan's tree with every defined name written out."""
        return expand(tree, self.registry, self.named, self.columns)

    def compile(self, expression: str | Node, *, quiet: bool = False) -> Plan:
        """The plan of an expression, which may use the named plans."""
        tree = self.expand(parse(expression)) if isinstance(expression, str) else expression
        plan = compile_plan(tree, self.registry, self.named, quiet=quiet)
        if any(node is self._recommended for node, _ in tree.walk()):
            return replace(plan, on_recommended=show(self._with_name(tree)))
        return plan

    def _with_name(self, node: Node) -> Node:
        """`node`, with the name `recommended` in place of what it stood for."""
        return Call(name=RECOMMENDED) if node is self._recommended else node.map(self._with_name)

    def reader_for(self, paths: Sequence[str]) -> Reader:
        """A reader for new training data."""
        given, defaults = self.reading, self.defaults | self.options
        reader = Reader(self.registry, given, defaults)
        if "task" in defaults and "task" not in given:
            # A folder's default task is meant for its treebanks, not for a table beside them.
            holds = {reader.format_for(source)[0].target.holds for source in reader.sources(paths)}
            if reader.task.reads not in holds:
                reader = Reader(self.registry, given, {k: v for k, v in defaults.items() if k != "task"})
        return reader

    def recommend(self, task: Task, cases: CaseBase | None = None) -> None:
        """Let `recommended` stand for the task's plan for `cases`, unless the user has taken that name."""
        if self.named.get(RECOMMENDED) is self._recommended:
            self.named[RECOMMENDED] = self._recommended = recommendation(task, self.registry, cases)

    def open_model(self, path: str, *, mapped: bool = True, refit: bool = False) -> Model:
        model = Model.load(path, jobs=self.jobs, registry=self.registry, mapped=mapped, refit=refit)
        return self._seed_checked(model)

    @contextlib.contextmanager
    def changing_model(self, path: str, *, refit: bool = False) -> Iterator[Model]:
        """The model at `path`, which is saved afterwards. Other writers wait until then."""
        with Model.changing(path, jobs=self.jobs, registry=self.registry, refit=refit) as model:
            yield self._seed_checked(model)

    def _seed_checked(self, model: Model) -> Model:
        if self._seed_given and self.seed != model.seed:
            notice(f"the model keeps the seed {model.seed} that it was fitted with; --seed is not used")
        return model

    def task_of(self, cases: CaseBase) -> Task:
        return Reader(self.registry, {}, cases.provenance.options).task
