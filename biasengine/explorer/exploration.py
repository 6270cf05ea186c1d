"""The cases that a page explores. Statements load them, so that a script can give the same figures."""

import copy
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core import limits
from biasengine.core.errors import InputError, without_notices
from biasengine.data.declared import RUN_OPTIONS, options_in
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.options import DivisionOptions, EvalOptions
from biasengine.evaluation.subsets import columns_of
from biasengine.language.print import quoted, show
from biasengine.operations.loaded import LoadedCases
from biasengine.operations.scoring import evaluated
from biasengine.operations.session import Session
from biasengine.operations.workspace import WrittenPlan
from biasengine.plan.compile import for_cases
from biasengine.plan.plan import DEFAULT_WEIGHTS, RECOMMENDED, Plan
from biasengine.script.interpreter import Interpreter

SAMPLE_SIZE, MOST_WITHOUT_A_SAMPLE = 2000, 5000


@dataclass(frozen=True, eq=False)
class Scored:
    """What `compare` gave for the pinned plans and then the current one."""

    result: Any
    sample: Ints | None = None
    """If just a sample was scored, its places among all the scored cases."""


class Exploration:
    """The `data`, with the `options` of `eval`. The last of `plans` is edited first, and the rest pinned."""

    def __init__(
        self, session: Session, data: Sequence[str], options: EvalOptions, plans: Sequence[str]
    ) -> None:
        self.state = state = Interpreter(session)
        division, self._written = _as_written(options)
        self._load = " ".join(["load", *map(quoted, data), *division])
        with without_notices() as self.notices:
            state.run_lines([self._load], None)
            self.loaded = state.require_loaded()
            self.task = state.task_of(self.loaded.cases)
            if self.task.steps:
                raise InputError("a pipeline has no cases of its own", "Explore each task on its treebank.")
            self.options = replace(options, **state.defaults_for({}))
            self.judged_by_people = options.people_file is not None
            if not self.judged_by_people:
                self.experiment.diagnose([])
        own = state.last.text if state.last else str(self.compile(RECOMMENDED))
        *pinned, last = plans or [own]
        self.first_pinned = pinned or [str(self.compile(DEFAULT_WEIGHTS))]
        self.first_plan = WrittenPlan.of(last).text
        for text in plans:
            self.compile(WrittenPlan.of(text).text)

    @property
    def experiment(self) -> Experiment:
        """The folds, or the test cases."""
        return self.loaded.experiment(self.options)

    @property
    def columns(self) -> list[str]:
        """The columns by which the score can be split."""
        columns = {} if self.judged_by_people else columns_of(self.loaded.scored)
        most = min(limits.VALUES_OF_BY, len(self.loaded.scored) // 2)
        return [name for name, column in columns.items() if 1 < len(column.distinct()[0]) <= most]

    def compile(self, text: str) -> Plan:
        """The plan of an expression."""
        return for_cases(self.state.compile(text), self.task, self.loaded.cases)

    def _parsed(self, text: str) -> WrittenPlan:
        """A plan with any label. Its text is put on one line, as a script has it."""
        written = WrittenPlan.of(text)
        return replace(written, text=show(tree := written.parsed), tree=self.state.expand(tree))

    def scores(self, plans: Sequence[str], by: str | None) -> Iterator[Scored]:
        """Compare plans: first on a sample, if the cases are many, and then on them all."""
        written, options = [*map(self._parsed, plans)], replace(self.options, by=by)
        if not self.judged_by_people:
            self.experiment.forget_if_large()
        if self._sample:
            state, places = self._sample
            with without_notices():  # which might not be true of all the cases
                result = evaluated(state, written, replace(options, sizes=(), **state.defaults_for({})))
            yield Scored(result, places)
        yield Scored(evaluated(self.state, written, options))

    @functools.cached_property
    def _sample(self) -> tuple[Interpreter, Ints] | None:
        loaded, state = self.loaded, copy.copy(self.state)
        if self.judged_by_people or max(len(loaded.cases), len(loaded.scored)) <= MOST_WITHOUT_A_SAMPLE:
            return None
        training, scored = _sampled(loaded.cases, state.seed), _sampled(loaded.scored, state.seed)
        test = {"test": loaded.scored.take(scored)} if "test" in loaded.division else {}
        state.loaded = LoadedCases(state, loaded.cases.take(training), loaded.files, loaded.division | test)
        return state, scored

    def script(self, plans: Sequence[str], by: str | None, number: int | None) -> str:
        """Statements that compare these plans as the page does, and explain the case with this `number`."""
        written = [*map(self._parsed, plans)]
        labelled = (f"{quoted(each.label)}={each.text}" if each.label else each.text for each in written)
        options = [*self._written, *[f"by={quoted(by or '')}"] * bool(by)]
        lines = [
            "# Run this in the folder in which the explorer was started: biasengine run explored.bias",
            *self.state.preamble,
            self._load,
            " ".join(["compare", ", ".join(labelled), *options]),
            *[f"explain {number} {written[-1].text}"] * bool(number),
        ]
        return "".join(f"{line}\n" for line in lines)


def _as_written(options: EvalOptions) -> tuple[list[str], list[str]]:
    """The options that are not at their defaults: those of `load`, and those of `compare` but `by`."""
    written: Mapping[bool, list[str]] = {True: [], False: []}
    for option in options_in(EvalOptions):
        value = getattr(options, option.keyword)
        if option.name not in (*RUN_OPTIONS, "by") and value != getattr(EvalOptions, option.keyword):
            values = value if isinstance(value, tuple | list) else [value]
            text = ",".join(str(one).lower() if isinstance(one, bool) else quoted(str(one)) for one in values)
            written[option.keyword in DivisionOptions.__dataclass_fields__].append(f"{option.name}={text}")
    return written[True], written[False]


def _sampled(cases: CaseBase, seed: int) -> Ints:
    """The places of a sample of the cases. It takes sentences whole, but for the last."""
    units = cases.carried["sentence"].codes if "sentence" in cases.carried else np.arange(len(cases))
    turn = np.random.RandomState(seed % 2**32).permutation(int(units.max()) + 1)
    return np.sort(np.argsort(turn[units], kind="stable")[:SAMPLE_SIZE])
