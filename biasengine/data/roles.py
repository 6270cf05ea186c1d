"""The columns that `--group`, `--weight` and `--order` name, in any format and under any task."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.case import composed
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, choices, notice
from biasengine.plugin.formats import Rows


@dataclass(frozen=True)
class Roles:
    """Turns the named columns of one file into groups, case weights and an order."""

    columns: Mapping[str, str]
    """The column's name, by flag."""
    required: bool
    """Whether the file must have the columns, as the first training file must."""
    solved: bool
    """Whether its cases are to be stored or scored. Other cases need no weight and no order."""
    keep_features: bool
    """Whether a named feature stays a feature, as it must where the task depends on it."""

    def assign(self, part: Rows) -> CaseBase:
        """The cases of `part`, with `carried["group"]`, `carried["order"]` and the weights of the classes."""
        cases = part.cases
        classes = cases.classes
        carried = {key: column for key, column in cases.carried.items() if key not in self.columns}
        for flag, name in self.columns.items():
            if flag == "--weight" and name == "weight" and classes.weights is not None:
                continue  # the key of a case file
            column = self._find(part, flag)
            if column is None:
                self._report_absent(part, flag)
            elif flag == "--group":
                carried["group"] = column
            elif flag == "--order" and (self.solved or self.required):
                _numbers(part, column, f"the value of `{name}` for --order", least=-np.inf)
                carried["order"] = column
            elif self.solved or self.required:
                if classes.weights is not None:
                    notice(f"{part.file}: `{name}` replaces the weights that the file gives its cases")
                classes = replace(classes, weights=_numbers(part, column, f"the weight `{name}`", least=0))
        batch = self._without_named_features(part).batch
        batch = batch.replace(group_name=composed(self.columns.get("--group", "group")))
        return replace(cases, batch=batch, classes=classes, carried=carried)

    def _find(self, part: Rows, flag: str) -> Symbols | None:
        cases, name = part.cases, composed(self.columns[flag])
        if flag in cases.carried:
            return cases.carried[flag]
        if name in cases.batch.names:
            return cases.batch.column(name)
        return cases.carried.get(name)

    def _report_absent(self, part: Rows, flag: str) -> None:
        name, cases = self.columns[flag], part.cases
        if self.required:
            known = [*cases.batch.names, *(key for key in cases.carried if key not in self.columns)]
            hint = choices(name, known, "columns besides the class")
            raise InputError(f"there is no column `{name}` for {flag}", hint, file=part.file)
        if self.solved and flag == "--weight":
            notice(f"{part.file} has no column `{name}`, so its cases have the weight 1")

    def _without_named_features(self, part: Rows) -> CaseBase:
        batch, named = part.cases.batch, set(map(composed, self.columns.values()))
        if self.keep_features or named.isdisjoint(batch.names):
            return part.cases
        for flag, name in self.columns.items():
            if composed(name) in batch.names and batch.slots[:, batch.names.index(composed(name))].any():
                hint = "Name a plain feature, or `document`."
                raise InputError(f"`{name}` is a constituent, and cannot be the {flag}", hint, file=part.file)
        return replace(part.cases, batch=batch.with_columns([n for n in batch.names if n not in named]))


def _numbers(part: Rows, column: Symbols, what: str, least: float) -> Floats:
    """A column as finite numbers from `least` up. Any other value is an error that names its line."""
    numbers = column.numbers()
    if len(wrong := np.flatnonzero(~(numbers >= least))):
        row = int(wrong[0])
        raise InputError(
            f"{what} is `{column[row][:40]}`" if column[row] else f"{what} is missing",
            f"Give a finite number{' from 0 up' if least == 0 else ''}, such as 3 or 0.5.",
            file=part.file,
            line=part.lines[row] if part.lines else None,
        )
    return numbers
