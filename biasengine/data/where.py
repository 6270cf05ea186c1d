"""Keeping only the cases for which the formula of `--where` holds."""

from dataclasses import replace

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.plugin.functions import read_formula
from biasengine.plugin.registry import Registry


def cases_where(cases: CaseBase, condition: str, registry: Registry, files: str | None = None) -> CaseBase:
    """The `cases` for which a `condition` holds. It may read their class, by its name or as `@class`."""
    formula, batch = read_formula(condition, registry), cases.batch.replace(class_columns=())
    classes = cases.classes.texts()
    formula.check_names([*batch.names, *batch.carried_names, cases.class_name])
    kept = formula.evaluate(batch, {"class": classes}, columns={cases.class_name: classes}).truths()
    if not kept.any():
        raise InputError(f"no case is left where {formula}", "Check the condition.", file=files)
    notice(f"{files + ': ' if files else ''}kept the {kept.sum():,} of {len(cases):,} cases where {formula}")
    cases = cases.take(kept)
    return replace(cases, classes=cases.classes.tidied()) if cases.classes.codes.min() >= 0 else cases
