"""The task for files that already hold cases."""

import numpy as np

from biasengine.plugin import CaseBase, InputError, Predictor, Rows, Task, hookimpl


class Table(Task):
    """Classify the rows of a table, or the cases of a case file.

    The input comes back with a column `prediction`, and with `--proba` a column `p(CLASS)` for each
    class, which holds its share of the vote. A case with constituents lists just the classes that got some.
    """

    name = "table"

    def extract(self, part: Rows, solved: bool) -> CaseBase:
        known = part.cases.classes.codes >= 0
        return part.cases.take(np.flatnonzero(known)) if solved and not known.all() else part.cases

    def write(self, part: Rows, model: Predictor, proba: bool) -> str:
        if part.render is None:
            raise InputError("answers cannot be written back in this format", "Add --json.")
        answers = model.predict(part.cases.unsolved())
        columns = {"prediction": answers.predictions.tolist()}
        if proba:
            # A class that names constituents is adapted to each case, so there is no one list of them.
            refers = part.cases.batch.refers
            classes = sorted({*answers.voted, *answers.predictions}) if refers else model.classes
            for name, shares in zip(classes, answers.shares(classes).T.tolist(), strict=True):
                columns[f"p({name})"] = [f"{share:.6g}" if share or not refers else "" for share in shares]
        return part.render(columns)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Table]
