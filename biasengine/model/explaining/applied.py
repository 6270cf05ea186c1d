"""Cases as a plan leaves them, for `apply`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.casebase import CaseBase
from biasengine.data.reading import Reader
from biasengine.model.explaining.weights import display_order, weighted_features
from biasengine.model.fitted import weighted
from biasengine.plan.diagnose import diagnose
from biasengine.plan.naming import classes_of_rows
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller
from biasengine.plan.training import TrainingSet, classes_to_store
from biasengine.plan.weigh import Weigher

_CASES_AT_ONCE = 2000


def applied(
    plan: Plan, training: TrainingSet, cases: CaseBase, numbers: Sequence[int], *, steps: bool = False
) -> Iterator[dict[str, Any]]:
    """The rows of some `cases`, with their features, weights and class, under a plan fitted on `training`.

    Where a formula has a part in the weights, `sources` says who gave each one. With `steps`, that key
    lists the features and weights as they are given, and after each stage.
    """
    diagnose(plan, training)
    plan = training.settled(plan)
    stored, _ = weighted(
        training, plan, training.task or Reader(plan.registry, {}, cases.provenance.options).task
    )
    weigher, ids = Weigher.fit(plan, stored), cases.ids()
    weighing = *(term.stage for term in plan.weight), *plan.discard
    has_formulas = any(part.formulas for stage in weighing for part in (stage, *stage.inner))
    for start in range(0, len(numbers), _CASES_AT_ONCE):
        piece = cases.take(np.array(numbers[start : start + _CASES_AT_ONCE]))
        given = piece.batch.replace(seed=training.seed)
        rows = stored.relabeller.apply(given)
        classes = classes_to_store(piece, training.task)
        if stored.relabeller.splitter is not None and classes.answerable.all():
            split = stored.relabeller.extend(given, classes)
            rows, classes = split.rows, split.classes
        elif rows.kind is not RowKind.PLAIN:
            classes = classes_of_rows(rows, classes)
        elif rows.source is not None:
            classes = classes.take(rows.source)
        weights = weigher(rows)
        sources = weighted_features(rows, weigher, stored.relabeller) if has_formulas else None
        stages = list(_stages(given, rows, weigher, stored.relabeller)) if steps else []
        for row in range(len(rows)):
            case = row if rows.source is None else int(rows.source[row])
            record = {
                "id": ids[numbers[start + case]],
                **({} if rows.answers is None else {"candidate": rows.answers[row]}),
                **_cells(rows, weights, row),
                "class": list(classes[row] or ()),
            }
            if sources:
                record["sources"] = [vars(feature) for feature in sources[row]]
            for text, phase, then, weights_then in stages:
                # Before a case became several rows, such as its candidates, they were all one.
                own = row if len(then) == len(rows) else _first_row(then, case)
                origins = zip(then.names, then.origin[own], strict=True)
                renamed = {name: origin for name, origin in origins if origin and origin != name}
                step = {"after": text, "phase": phase, **_cells(then, weights_then, own), "was": renamed}
                record.setdefault("steps", []).append(step)
            yield record


def _first_row(rows: Batch, case: int) -> int:
    return case if rows.source is None else int(np.searchsorted(rows.source, case))


def _cells(rows: Batch, weights: Floats, row: int) -> dict[str, Any]:
    columns, values, own = display_order(rows, row), rows.values[row].tolist(), weights[row].tolist()
    return {
        "features": {rows.names[column]: values[column] or None for column in columns},
        "weights": {rows.names[column]: own[column] for column in columns},
    }


def _stages(
    given: Batch, rows: Batch, weigher: Weigher, relabeller: Relabeller
) -> Iterator[tuple[str, str, Batch, Floats]]:
    """Each stage's text and phase, with the rows and weights that the plan would give if it ended there."""
    plan = weigher.plan

    def added(count: int, then: Batch) -> Floats:
        return replace(weigher, plan=replace(plan, weight=plan.weight[:count], discard=()))(then)

    names = [("(as given)", "given"), *((stage.text, "relabel") for stage in plan.relabel)]
    for count, (text, phase) in enumerate(names):
        then = rows if count == len(plan.relabel) else relabeller.first(count).apply(given)
        yield text, phase, then, added(0, then)
    for count, term in enumerate(plan.weight, 1):
        yield term.show(), "weight", rows, added(count, rows)
    for stage, weights in weigher.steps(rows):
        if stage:
            yield stage.text, "discard", rows, weights
