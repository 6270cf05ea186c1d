"""Scoring many plans on the splits of a nested cross-validation."""

import contextlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import BiasEngineError, InputError, notice, without_notices
from biasengine.data.reading import Reader
from biasengine.evaluation.experiment import judge
from biasengine.evaluation.folds import deal, groups_of
from biasengine.model.fitted import Fitted
from biasengine.plan.compile import compile_plan
from biasengine.plan.needs import UnmetNeedError
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.registry import Registry

Parts: TypeAlias = tuple[int, ...]
Score: TypeAlias = int | BiasEngineError
"""A bit for each scored case, set where the answer is right; or why the plan does not suit."""

_CELLS_KEPT = 50_000_000


class Trial(NamedTuple):
    """Fit on all parts but some, and score some of those."""

    without: Parts
    on: Parts


@dataclass(frozen=True, eq=False)
class Partition:
    """The cases in parts: the folds themselves, or their halves where there are only two."""

    part_of: Ints
    outer: Sequence[Parts]

    @classmethod
    def of(cls, cases: CaseBase, folds: int, seed: int, *, nested: bool) -> "Partition":
        groups = groups_of(cases, folds)[1]
        folds = int(deal(cases, groups, folds, seed).max()) + 1
        if folds > 2 or not nested:
            return cls(deal(cases, groups, folds, seed), [(fold,) for fold in range(folds)])
        if groups.max() < 3:
            hint = "Give more of them, or --no-nested."
            raise InputError("there are too few cases or documents for a nested estimate", hint)
        return cls(deal(cases, groups, 4, seed), [(0, 2), (1, 3)])

    def trials(self, hidden: Parts = ()) -> list[Trial]:
        """Cross-validation of all cases but those of the `hidden` parts, which are never fitted or scored."""
        if not hidden:
            return [Trial(fold, fold) for fold in self.outer]
        others = sorted({part for fold in self.outer for part in fold} - {*hidden})
        return [Trial(tuple(sorted((*hidden, part))), (part,)) for part in others]

    def among(self, parts: Iterable[int]) -> Bools:
        return np.isin(self.part_of, list(parts))

    def right(self, scores: Iterable[int]) -> Bools:
        """One score for each outer fold, as a verdict for each case."""
        right = np.zeros(len(self.part_of), bool)
        for fold, score in zip(self.outer, scores, strict=True):
            cases = np.flatnonzero(self.among(fold))
            packed = np.frombuffer(score.to_bytes(len(cases) // 8 + 1, "little"), np.uint8)
            right[cases] = np.unpackbits(packed, count=len(cases), bitorder="little")
        return right


class Order(NamedTuple):
    """Plans to fit on one training set, by key, each to be scored on the same parts."""

    without: Parts
    on: tuple[Parts, ...]
    keys: Sequence[str]


class Scorer:
    """Keeps its training sets while memory allows, so that plans share what was relabelled and fitted.

    If `lenient`, a plan that fails in any way is passed over, as one that does not suit always is.
    """

    def __init__(
        self,
        cases: CaseBase,
        partition: Partition,
        seed: int,
        lenient: bool,
        registry: Registry,
        threads: int,
        plans: Mapping[str, Plan] | None = None,
    ) -> None:
        self.cases, self.partition, self.seed, self.lenient = cases, partition, seed, lenient
        self.registry, self.threads, self.given = registry, threads, {} if plans is None else plans
        self.task = Reader(registry, {}, cases.provenance.options).task
        self._compiled: dict[str, Plan] = {}
        self._benches: dict[Parts, TrainingSet] = {}
        self._cells = 0

    def score(self, order: Order) -> list[Sequence[Score]]:
        """For each plan, its score on each of `order.on`."""
        if self._cells > _CELLS_KEPT:
            self._benches, self._cells = {}, 0
        if order.without not in self._benches:
            training = self.cases.take(~self.partition.among(order.without))
            self._benches[order.without] = TrainingSet(training, self.seed)
        bench, scored = self._benches[order.without], self.partition.among(itertools.chain(*order.on))
        solved = self.cases.take(scored)
        problems = replace(solved.unsolved(), batch=solved.batch.replace(seed=self.seed))
        shares = [self.partition.among(parts)[scored] for parts in order.on]
        scores: list[Sequence[Score]] = []
        for key in order.keys:
            plan = self._plan(key)
            try:
                # Advice on a plan that the user never wrote would only mislead.
                with without_notices() if self.lenient else contextlib.nullcontext():
                    right = self._right(plan, bench, problems, solved)
            except BiasEngineError as error:
                if not isinstance(error, UnmetNeedError):
                    if not self.lenient:
                        raise
                    notice(f"some plans are passed over: {error.message}")
                scores.append([error.with_traceback(None)] * len(shares))
            else:
                packed = (np.packbits(right[share], bitorder="little").tobytes() for share in shares)
                scores.append([int.from_bytes(bits, "little") for bits in packed])
        return scores

    def _plan(self, key: str) -> Plan:
        if key not in self.given and key not in self._compiled:
            self._compiled[key] = compile_plan(key, self.registry, quiet=True)
        return self.given.get(key) or self._compiled[key]

    def _right(self, plan: Plan, bench: TrainingSet, problems: CaseBase, solved: CaseBase) -> Bools:
        fitted = Fitted.on(bench, plan, self.task, self.threads)
        rows = bench.stored(plan).rows
        self._cells += rows.codes.size  # about what a plan may add to the bench
        answers = fitted.predict(problems)
        if answers.by_default.all() and rows.names and not fitted.weigher(rows).any():
            span = (plan.discard[-1] if plan.discard else plan.weight[-1].stage).span
            raise UnmetNeedError("this plan leaves no case any weight", "Keep a feature.", span=span)
        return judge(self.task, solved, answers.predictions)
