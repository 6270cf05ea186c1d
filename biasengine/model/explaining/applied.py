"""Cases as a plan leaves them, for `apply`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from biasengine.cases.batch import RowKind
from biasengine.cases.casebase import CaseBase
from biasengine.data.reading import Reader
from biasengine.model.explaining.explain import display_order
from biasengine.model.fitted import weighted
from biasengine.plan.diagnose import diagnose
from biasengine.plan.naming import classes_of_rows
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet, classes_to_store
from biasengine.plan.weigh import Weigher

_CASES_AT_ONCE = 2000


def applied(
    plan: Plan, training: TrainingSet, cases: CaseBase, numbers: Sequence[int]
) -> Iterator[dict[str, Any]]:
    """The rows of some `cases`, with their features, weights and class, under a plan fitted on `training`."""
    diagnose(plan, training)
    plan = training.settled(plan)
    stored, _ = weighted(
        training, plan, training.task or Reader(plan.registry, {}, cases.provenance.options).task
    )
    weigher, ids = Weigher.fit(plan, stored), cases.ids()
    for start in range(0, len(numbers), _CASES_AT_ONCE):
        piece = cases.take(np.array(numbers[start : start + _CASES_AT_ONCE]))
        rows = stored.relabeller.apply(piece.batch.replace(seed=training.seed))
        classes = classes_to_store(piece, training.task)
        if stored.relabeller.splitter is not None and classes.answerable.all():
            split = stored.relabeller.extend(piece.batch.replace(seed=training.seed), classes)
            rows, classes = split.rows, split.classes
        elif rows.kind is not RowKind.PLAIN:
            classes = classes_of_rows(rows, classes)
        elif rows.source is not None:
            classes = classes.take(rows.source)
        weights = weigher(rows).tolist()
        for row in range(len(rows)):
            columns, values = display_order(rows, row), rows.values[row].tolist()
            yield {
                "id": ids[numbers[start + (row if rows.source is None else int(rows.source[row]))]],
                **({} if rows.answers is None else {"candidate": rows.answers[row]}),
                "features": {rows.names[column]: values[column] or None for column in columns},
                "weights": {rows.names[column]: weights[row][column] for column in columns},
                "class": list(classes[row] or ()),
            }
