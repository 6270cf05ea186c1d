"""One bias, fitted on some cases and watched while it works."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from biasengine.cases.arrays import read_only
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.data.reading import Reader
from biasengine.model.storage.state import Packer, Unpacker
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller
from biasengine.plan.training import TrainingSet
from biasengine.plan.weigh import Weigher

Effect = list[tuple[str | None, dict[str, tuple[str, float]]]]
"""What a plan makes of one case: for each of its rows, the candidate, and each feature's value and weight."""


def snapshot(cases: Batch) -> object:
    """All that a bias could alter in a batch."""
    arrays: list[Any] = [cases.values, cases.origin, cases.distance, cases.order, cases.present]
    return cases.names, [a.tolist() for a in (*arrays, *map(cases.attribute, cases.attribute_names))]


class Trial:
    def __init__(self, plan: Plan, training: Sequence[Case], seed: int) -> None:
        self.plan, self.seed = plan, seed
        cases = CaseBase.of(training)
        # Words are stored with their edits for classes, which their task works out.
        task = Reader(plan.registry, {"task": "inflect"}).task if cases.batch.of_words else None
        self.training_set = TrainingSet(cases, seed, task)
        self.input = self.training_set.stored(plan, 0).rows
        self.input_before = snapshot(self.input)
        self.stored = self.training_set.stored(plan)
        self.relabeller, self.weigher = self.stored.relabeller, Weigher.fit(plan, self.stored)

    def batch(self, cases: Sequence[Case]) -> Batch:
        """Problem cases, already normalised, so that the bias is handed this very batch."""
        start = Relabeller((), (), self.relabeller.attributes[:1])
        return start.apply(CaseBase.of(cases).batch.replace(seed=self.seed))

    def effects(self, cases: Batch) -> list[Effect]:
        rows = self.relabeller.apply(cases)
        effects: list[Effect] = [[] for _ in range(len(cases))]
        weights = np.round(self.weigher(rows), 9).tolist()
        attributes = {f".{name}": rows.attribute(name).tolist() for name in rows.attribute_names}
        for row, values in enumerate(rows.values.tolist()):
            features = {
                name + suffix: (value, 0.0 if suffix else weight)
                for suffix, table in {"": None, **attributes}.items()
                for name, value, weight in zip(
                    rows.names, table[row] if table else values, weights[row], strict=True
                )
                if value or (weight and not suffix)
            }
            case = row if rows.source is None else int(rows.source[row])
            effects[case].append((None if rows.answers is None else rows.answers[row], features))
        return effects

    def store_and_open(self) -> None:
        """Put the learned states through what a model file does to them."""
        packer = Packer()
        packed = packer.pack([self.relabeller.states, self.weigher.states, self.weigher.discard_states])
        arrays = [read_only(array.copy()) for array in packer.arrays]
        relabel, weight, discard = Unpacker(packer.objects, arrays).unpack(packed)
        self.relabeller = Relabeller(self.plan.relabel, relabel, self.relabeller.attributes)
        self.weigher = Weigher(self.plan, weight, discard)
