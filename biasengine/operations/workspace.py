"""What an operation is asked to do, and the cases that it works on."""

import functools
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from biasengine.cases.casebase import CaseBase
from biasengine.core import limits
from biasengine.core.errors import ExpressionError, InputError, notice
from biasengine.data.reading import Reader, expected_by
from biasengine.evaluation.options import DivisionOptions
from biasengine.formula.scope import column_names
from biasengine.language import spaces
from biasengine.language.nodes import Node
from biasengine.language.parse import parse, split_label
from biasengine.language.print import show
from biasengine.model.model import Model
from biasengine.operations.loaded import LoadedCases
from biasengine.operations.output import Output
from biasengine.operations.session import Session
from biasengine.plan.compile import for_cases
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.report.origin import Origin
from biasengine.searching.space import grid_of

_Division = TypeVar("_Division", bound=DivisionOptions)


@dataclass(frozen=True)
class WrittenPlan:
    """An expression as the user wrote it, with its tree if it has been parsed, and any label."""

    text: str
    tree: Node | None = None
    label: str | None = None

    @classmethod
    def of(cls, written: str) -> "WrittenPlan":
        """The plan of a text that may start with a label, as `near=r2l | recency` does."""
        label, text = split_label(written)
        return cls(text, None, label)

    @property
    def parsed(self) -> Node:
        """Its tree."""
        return self.tree or parse(self.text)


@dataclass
class Request:
    """What was written after an operation's name, besides its options."""

    plans: Sequence[WrittenPlan] = ()
    words: list[str] = field(default_factory=list)
    """The names of files, or ids."""
    cases: Sequence[tuple[str, Literal["id", "number"] | None]] = ()
    """The cases that were named, each with what its name is, if that is known."""
    json_keys: Mapping[str, Any] = field(default_factory=dict)
    """What each line of JSON starts with."""
    caption: str = ""
    """A line that goes above the first result."""
    origin: Origin | None = None
    """What a script's reports say of where the results come from."""


class Workspace(Session):
    """A session with its cases. A command names their files as `data`, which are read when needed."""

    is_script = False
    """Whether more operations may follow on the same cases."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.data: Sequence[str] = ()
        self.loaded: LoadedCases | None = None
        self.last: WrittenPlan | None = None
        """The plan that a request without one means."""
        self.result: Any = None
        """The last evaluation, search or ratings."""
        self.compared: Sequence[WrittenPlan] = ()
        """The plans of the last evaluation."""
        self._compiled: set[Node | str] = set()

    @functools.cached_property
    def reader(self) -> Reader:
        """The reader of `data`."""
        return self.reader_for(self.data)

    @property
    def columns(self) -> Container[str]:
        """The names of the loaded cases' features and carried columns."""
        return column_names(self.loaded.cases.batch) if self.loaded else ()

    def reader_like(self, cases: CaseBase, given: Mapping[str, Any] | None = None) -> Reader:
        """A reader for files that will meet `cases`, with the options `given`; by default, the request's."""
        options = self.defaults | self.options
        inherited = {name: value for name, value in options.items() if self.is_script or name == "encoding"}
        given, provenance = self.reading if given is None else given, cases.provenance
        return Reader(self.registry, given, {**inherited, **provenance.options}, provenance.task_state)

    def require_loaded(self) -> LoadedCases:
        """The loaded cases. It is an error if there are none."""
        if self.loaded is None:
            if not self.data:
                raise InputError("no cases are loaded", 'Load some first: load "cases.yaml"')
            self.loaded = LoadedCases(self, self.reader.read(self.data))
            self.recommend(self.reader.task, self.loaded.cases)
        return self.loaded

    def show(self, output: Output, keys: Mapping[str, Any], caption: str = "") -> None:
        """Give the user a result."""
        output.show(self.as_json, keys, caption)

    def inputs(self) -> list[str]:
        """The files that no output may replace."""
        return self.reader.inputs(self.data) if self.data else []

    def defaults_for(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values of options that were not `given`: the session's, and how the cases were loaded."""
        divided = self.loaded.division if self.loaded and "ratings" not in given else {}
        return {**self.run, "jobs": self.jobs, **divided}

    def with_test_read(self, options: _Division) -> _Division:
        """`options`, with the cases of any test files in place of their names."""
        if not isinstance(options.test, tuple):
            return options
        for name in set(self.data) & set(options.test):
            notice(f"{name} is both learned from and tested on, so each of its cases finds itself")
        cases = self.require_loaded().cases
        test = self.reader_like(cases, {}).read(map(str, options.test), expected_by(cases, solved=True))
        return replace(options, test=test)

    def compile_written(self, written: WrittenPlan) -> Plan:
        """The plan of an expression. Any notice about the order of its stages comes the first time only."""
        if self.data and self.loaded is None:
            self.recommend(self.reader.task)
        expression = written.tree or written.text
        plan = self.compile(expression, quiet=expression in self._compiled)
        self._compiled.add(expression)
        return plan

    def plans(self, written: Sequence[WrittenPlan]) -> list[tuple[str, Plan]]:
        """Each plan for the loaded cases, with its text and label; without any, the last, or the task's."""
        if not self.data:
            self.require_loaded()
        written, labels = written or [self.last or WrittenPlan(RECOMMENDED)], [w.label for w in written]
        if twice := [label for label in labels if label and labels.count(label) > 1]:
            raise InputError(f"two plans have the label `{twice[0]}`", "Give each its own.")
        compiled = [*map(self.compile_written, written)]  # a mistake in one should not wait for the reading
        task = self.task_of(cases := self.require_loaded().cases)
        for each in written if self.data else ():
            self.expand(each.parsed)  # only now can a name turn out to be a column's too
        self.remember(written[-1])
        return [
            (f'"{each.label}"={each.text}' if each.label else each.text, for_cases(plan, task, cases))
            for each, plan in zip(written, compiled, strict=True)
        ]

    def each_choice(self, written: Sequence[WrittenPlan]) -> list[WrittenPlan]:
        """The same plans, with each that has choices replaced by all the plans that it stands for."""
        listed: list[WrittenPlan] = []
        for each in written:
            if not spaces.first_choice(tree := each.tree or self.expand(each.parsed)):
                listed.append(each)
                continue
            if ranges := spaces.intervals(tree):
                hint = "List numbers, as in {0.5, 1, 2}; or give the range to `search`."
                raise ExpressionError("the plans of this range cannot be listed", hint, span=ranges[0].span)
            if len(listed) + grid_of(tree, self.registry).size > limits.PLANS_COMPARED:
                message = f"these are more plans to compare than the limit of {limits.PLANS_COMPARED:,}"
                raise ExpressionError(message, "Give the choices to `search`.", span=each.parsed.span)
            found: dict[Plan, WrittenPlan] = {}
            for plan in self._settled(each.text):
                found.setdefault(self.compile(plan.parsed, quiet=True), plan)
            for number, plan in enumerate(found.values(), 1):
                listed.append(replace(plan, label=each.label and f"{each.label} {number}"))
        return listed

    def _settled(self, text: str) -> Iterator[WrittenPlan]:
        """Each way to settle an expression's choices. Defined names are kept, unless they hide a choice."""
        if self.data and self.loaded is None:
            self.recommend(self.reader.task)
        outer = grid_of(parse(text), self.registry)
        for short in map(outer.tree, range(outer.size)):
            inner = grid_of(tree := self.expand(short), self.registry)
            if not spaces.first_choice(tree):
                yield WrittenPlan(show(short), tree)
            else:
                yield from (WrittenPlan(show(one), one) for one in map(inner.tree, range(inner.size)))

    def plan(self, written: Sequence[WrittenPlan]) -> Plan:
        """The plan of a request that takes one."""
        return self.plans(written)[0][1]

    def remember(self, written: WrittenPlan) -> None:
        """Make a plan the last one; but not `recommended`, whose meaning changes with the task."""
        self.last = None if written.text == RECOMMENDED else replace(written, label=None)

    def model(self, request: Request) -> Model:
        """The model that a request's first word names, which is taken off its words."""
        return self.open_model(request.words.pop(0))
