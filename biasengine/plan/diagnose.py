"""What a user should hear about a plan on the data at hand: typos, idle stages, no weight left."""

import difflib
import itertools
import string
from collections.abc import Container

import numpy as np

from biasengine.cases.batch import Batch, select
from biasengine.core.errors import ExpressionError, InputError, choices, notice
from biasengine.data.reading_options import NOTES
from biasengine.formula.values import FormulaError
from biasengine.plan.plan import DEFAULT_WEIGHTS, Plan, Stage
from biasengine.plan.training import TrainingSet
from biasengine.plan.weigh import Weigher, baseline

_CELLS_AT_ONCE = 1 << 16
_NEVER_IDLE = (DEFAULT_WEIGHTS, "biasengine.uniform")
"""Whoever writes these means the plain weights, and need not be told that they are plain."""


def diagnose(plan: Plan, training: TrainingSet, *, fitted_before: bool = False) -> None:
    """Give a notice for each stage that changes nothing, and refuse a plan that leaves no weight.

    A misspelt column of a table is refused too, unless a stored model was `fitted_before` with this plan.
    """
    try:
        if len(training.cases):
            _diagnose(plan, training, fitted_before)
    except FormulaError as error:
        rows = error.cases
        if rows is not None and rows.source is None and len(rows) == len(training.cases):
            error.name_case(training.cases.carry("id")[error.row] or str(training.places[error.row] + 1))
        raise


def _diagnose(plan: Plan, training: TrainingSet, fitted_before: bool) -> None:
    if not fitted_before:
        _check_formulas(training.settled(plan), training)
    if plan.tree:
        notice(f"on these cases, `{plan}` is: {training.settled(plan)}")
        return
    plan, cases = training.settled(plan), training.cases
    is_table = NOTES in cases.provenance.options and not (cases.batch.refers or cases.batch.of_words)
    refusing = is_table and not fitted_before
    misspelt: set[Stage] = set()
    idle: list[Stage] = []
    rows = training.stored(plan, 0).rows
    for count, stage in enumerate(plan.relabel, 1):
        before, rows = rows, training.stored(plan, count).rows
        names = (*before.names, *before.attribute_names, *rows.names)
        if _names_nothing(stage, names, refusing, cases.carried):
            misspelt.add(stage)
        if _same(before, rows):
            idle.append(stage)
    for stage in dict.fromkeys(stage for stage in plan.stages() if stage not in plan.relabel):
        if _names_nothing(stage, rows.names, refusing, cases.carried):
            misspelt.add(stage)
    stored = training.stored(plan)
    weigher, labels = Weigher.fit(plan, stored), stored.classes.labels
    all_learned = plan.weight and all(term.stage.learns for term in plan.weight)
    if len(labels) == 1 and all_learned and rows.codes.size and not weigher(rows).any():
        raise InputError(
            f"every case has the class `{labels[0][0]}`, so no weight can be learned",
            "Give cases of two classes at least. If another column is the class, name it with --class.",
        )
    idle += _idle_weights(weigher, rows)
    for stage in idle:
        if stage not in misspelt and not stage.implied:
            notice(f"{_called(stage)} changes nothing on these cases")


def _called(stage: Stage) -> str:
    """A stage as a notice calls it, with the name of the plan that it was written in."""
    return f"`{stage.text}`" + (
        f" in `{stage.span.definition}`" if stage.span and stage.span.definition else ""
    )


def _check_formulas(plan: Plan, training: TrainingSet) -> None:
    """Check the names in each stage's formulas, before that stage is run."""
    for count, stage in enumerate(plan.relabel):
        if stage.formulas:
            _check_names(stage, training.stored(plan, count).rows, training)
    for stage in dict.fromkeys(plan.stages()):
        if stage.formulas and stage not in plan.relabel:
            _check_names(stage, training.stored(plan).rows, training)


def _check_names(stage: Stage, rows: Batch, training: TrainingSet) -> None:
    """Refuse a formula that reads a column that a table lacks, and doubt the values that it names."""
    cases, classes = training.cases, rows.class_columns
    known = [*rows.names, *rows.carried_names, *classes[:1] * (stage.offer.kind == "case")]
    known += itertools.compress(cases.batch.names, np.count_nonzero(cases.batch.codes, axis=0) == 0)
    made = {id(value): name for name, value in stage.keywords.items() if stage.offer.kind == "relabel"}
    for formula in stage.formulas:
        if formula.supplied & {"value", "stored"}:
            chosen = stage.features and not stage.inner_biases
            formula.check_values(rows.values[:, rows.select(*stage.features)] if chosen else rows.values)
        if not (rows.refers or rows.of_words):
            formula.check_names(known, classes)
        if id(formula) in made:  # a later formula of `derive` may read this one's feature
            known.append(made[id(formula)])


def _is_misspelt(name: str, names: tuple[str, ...]) -> bool:
    """Whether one of `names` is nearly `name`. One with another number, as `f9` has for `f1`, is not."""
    stem = name.lower().rstrip(string.digits)
    others = {other.lower().rstrip(string.digits) for other in names}
    if stem in others:
        return name.lower() in map(str.lower, names)
    return bool(difflib.get_close_matches(stem[:100], others, cutoff=0.8))


def _names_nothing(stage: Stage, names: tuple[str, ...], refusing: bool, carried: Container[str]) -> bool:
    unknown = [pattern for pattern in stage.features if not select(names, (pattern,)).any()]
    for pattern in unknown:
        message = f"{_called(stage)}: no feature is called `{pattern}`"
        hint = choices(pattern, names, "features")
        written_out = not stage.implied and pattern not in carried and not set(pattern) & set("*?[")
        if refusing and written_out and _is_misspelt(pattern, names):
            raise ExpressionError(message, hint, span=stage.span)
        notice(f"{message}. {hint}")
    return bool(unknown)


def _same(before: Batch, after: Batch) -> bool:
    return (
        before.shape == after.shape
        and sorted(before.names) == sorted(after.names)
        and before.numeric == after.numeric
        and before.attribute_names == after.attribute_names
        and (before.answers is None) == (after.answers is None)
        and bool((before.values == after.with_columns(before.names).values).all())
        and np.array_equal(before.distance, after.with_columns(before.names).distance)
    )


def _idle_weights(weigher: Weigher, rows: Batch) -> list[Stage]:
    plan = weigher.plan
    stages = [*(term.stage for term in plan.weight), *plan.discard]
    waiting = dict.fromkeys(stage for stage in stages if stage.key not in _NEVER_IDLE)
    weighty = False
    step = max(1, _CELLS_AT_ONCE // max(1, len(rows.names)))
    for start in range(0, len(rows), step):
        piece = rows.take(slice(start, start + step))
        proposers = sum(where.astype(np.int32) for _, _, where in weigher.proposals(piece))
        for term, part, where in weigher.proposals(piece):
            without = np.where(proposers == 1, baseline(piece), 0.0)
            if (where & (part != without)).any():
                waiting.pop(term.stage, None)
        last = None
        for stage, weights in weigher.steps(piece):
            if stage and (weights != last).any():
                waiting.pop(stage, None)
            last = weights
        weighty |= bool(weights.any())
        if weighty and not waiting:
            break
    if not weighty and rows.names:
        culprit = plan.discard[-1] if plan.discard else plan.weight[-1].stage
        raise ExpressionError(
            "this plan leaves no case any weight, so no neighbour could be found",
            f"Keep at least one feature. {choices('', rows.names, 'features')}",
            span=culprit.span,
        )
    return list(waiting)
