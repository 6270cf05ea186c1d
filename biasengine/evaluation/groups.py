"""The groups of `--group` and `groups=`: cases, such as a speaker's, that no fold may part."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.cells import cell_text
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, choices

Groups: TypeAlias = str | Iterable[object] | None
"""The name of a column, or each case's group."""


def group_name(cases: CaseBase) -> str:
    """The name of the column that the cases' groups came from."""
    return str(cases.provenance.options.get("group") or "group")


def from_a_table(cases: CaseBase) -> bool:
    """Whether the cases were given as they are, and not made by a task from some other input."""
    return str(cases.provenance.options.get("task") or "table").rpartition(".")[2] == "table"


def lies_within(values: Symbols, parts: Ints) -> bool:
    """Whether the cases that share a value, nil aside, always share their part too."""
    codes, parts = values.codes[values.present], parts[values.present]
    some_part = np.zeros(len(values.vocabulary), parts.dtype)
    some_part[codes] = parts
    return bool((some_part[codes] == parts).all())


def with_groups(cases: CaseBase, test: CaseBase | None, groups: Groups) -> tuple[CaseBase, CaseBase | None]:
    """Training and test cases with their `groups`. A feature that holds just these is a feature no longer."""
    if groups is None:
        return cases, test
    if isinstance(groups, str):
        column = _column(cases, groups)
        if column is None:
            hint = choices(groups, [*cases.batch.names, *cases.carried], "columns besides the class")
            raise InputError(f"there is no column `{groups}` for groups=", hint)
        return _grouped(cases, column, groups), test and _grouped(test, _column(test, groups), groups)
    if not isinstance(groups, Iterable):
        raise InputError(f"groups= cannot be {groups!r}", "Give a column's name, or a value for each case.")
    values, count = Symbols.of([cell_text(value).strip() for value in groups]), len(cases)
    if len(values) != count + len(test or ()):
        needed = f"{count:,} cases" + (f" and then {len(test):,} test cases" if test else "")
        hint = "Give one for each case, or the name of a column."
        raise InputError(f"groups= has {len(values):,} values, for {needed}", hint)
    name = next((n for n in cases.batch.names if (cases.batch.column(n) == values[:count]).all()), None)
    return _grouped(cases, values[:count], name), test and _grouped(test, values[count:], name)


def _column(cases: CaseBase, name: str) -> Symbols | None:
    if name in cases.batch.names:
        return cases.batch.column(name)
    return cases.carried.get("group" if name == group_name(cases) else name)


def _grouped(cases: CaseBase, column: Symbols | None, name: str | None) -> CaseBase:
    options = {key: value for key, value in cases.provenance.options.items() if key != "group"}
    is_table = from_a_table(cases) and not cases.batch.refers  # a task depends on each feature that it makes
    return replace(
        cases,
        batch=cases.batch.with_columns([n for n in cases.batch.names if n != name or not is_table]),
        carried={**cases.carried, **({} if column is None else {"group": column})},
        provenance=replace(cases.provenance, options=options | ({"group": name} if name else {})),
    )
