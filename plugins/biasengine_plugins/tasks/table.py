"""The task for files that already hold cases."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from biasengine.plugin import CaseBase, Classes, InputError, Predictor, Rows, Symbols, Task, hookimpl, notice
from biasengine_plugins.maths.numbers import has_measurements, numbers_of


@dataclass(eq=False)
class Table(Task):
    """Classify the rows of a table, or the cases of a case file.

    The input comes back with a column `prediction`, and with `--proba` a column `p(CLASS)` for each
    class, which holds its share of the vote. A case with constituents lists just the classes that got some.
    Without an expression, a table with measurements or under `--regress` gets the plan `auto`, and any
    other `base`.
    """

    name = "table"

    regress: Annotated[bool, "The class is a number, such as a rating, and the answer an estimate."] = False

    def recommended_for(self, cases: CaseBase) -> str:
        if self.regress and not cases.batch.refers:
            return "auto"
        if cases.batch.refers or not has_measurements(cases.batch):
            return self.recommended
        notice("this table holds measurements, so its plan is `auto`; `base` would compare them as words")
        return "auto"

    def extract(self, part: Rows, solved: bool) -> CaseBase:
        cases = replace(part.cases, classes=_numeric(part)) if self.regress and solved else part.cases
        known = cases.classes.codes >= 0
        return cases.take(np.flatnonzero(known)) if solved and not known.all() else cases

    def stored_classes(self, cases: CaseBase) -> Classes:
        return _numeric(Rows(cases)) if self.regress else cases.classes

    def write(self, part: Rows, model: Predictor, proba: bool) -> str:
        if part.render is None:
            raise InputError("answers cannot be written back in this format", "Add --json.")
        if proba and self.regress:
            raise InputError("a number has no probabilities", "Leave out --proba.")
        answers = model.predict(part.cases.unsolved(), votes=proba)
        columns = {"prediction": answers.predictions.tolist()}
        if proba:
            # A class that names constituents is adapted to each case, so there is no one list of them.
            refers = part.cases.batch.refers
            classes = sorted({*answers.voted, *answers.predictions}) if refers else model.classes
            for name, shares in zip(classes, answers.shares(classes).T.tolist(), strict=True):
                columns[f"p({name})"] = [f"{share:.6g}" if share or not refers else "" for share in shares]
        return part.render(columns)


def _numeric(part: Rows) -> Classes:
    """The classes of `part`, marked as numbers. One that is none is an error."""
    classes = _with_decimal_points(part.cases.classes)
    wrong = np.append(np.isnan(numbers_of(Symbols.of(classes.names))), False)[classes.codes]
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            f"the class `{classes.names[classes.codes[row]][:40]}` is no number, and --regress needs one",
            "Correct it or delete the row. If another column is the class, name it with --class.",
            file=part.file,
            line=part.lines[row] if len(part.lines) else None,
        )
    return replace(classes, numeric=True)


def _with_decimal_points(classes: Classes) -> Classes:
    """`3,5` as `3.5`, unless every such comma could mark thousands."""
    commas = {name for name in classes.names if re.fullmatch(r"[-+]?[0-9]+,[0-9]+", name)}
    if all(re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", name) for name in commas):
        return classes
    names = Symbols.of([*(name.replace(",", ".") if name in commas else name for name in classes.names), ""])
    return replace(Classes.plain(names[classes.codes]), weights=classes.weights, groups=classes.groups)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Table]
