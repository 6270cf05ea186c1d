"""The ids of stored cases, and the numbers that they go by where they have none of their own."""

import re
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols

_NUMBER = re.compile(r"[1-9][0-9]{0,14}")
_PLACE_OF_A_WORD = re.compile(r"[0-9]+:[0-9]+")


def as_number(name: str) -> int | None:
    """The number that is written exactly as `name`, if there is one."""
    return int(name) if _NUMBER.fullmatch(name) else None


def greatest_id(cases: CaseBase) -> int:
    """The greatest number that a case has as its own id; 0 if none has one. Later numbers start above it."""
    if "id" not in cases.carried:
        return 0
    return max((as_number(name) or 0 for name in cases.carried["id"]), default=0)


def without_repeated_ids(cases: CaseBase) -> CaseBase:
    """`cases` in which only the first keeps an id that several have, if they were read from files."""
    if "id" not in cases.carried or not cases.provenance.options:  # two files may number theirs alike
        return cases
    first = np.zeros(len(cases), bool)
    first[np.unique(cases.carried["id"].codes, return_index=True)[1]] = True
    return replace(cases, carried={**cases.carried, "id": cases.carried["id"].where(first)})


def without_made_up_ids(cases: CaseBase, *, of_text: bool) -> CaseBase:
    """`cases` without the ids that only count through their file, and so start again in every other.

    Those are the places of words if the cases are `of_text`, and the row numbers of R and pandas.
    """
    numbered = cases.provenance.options.get("notes", {}).get("row_names")
    if "id" not in cases.carried or not (of_text or numbered):
        return cases
    made_up = _PLACE_OF_A_WORD.fullmatch if of_text else str.isdecimal
    ids = Symbols.of("" if made_up(name) else name for name in cases.carried["id"])
    return replace(cases, carried={**cases.carried, "id": ids})


def first_numbers(cases: CaseBase) -> tuple[Ints, int]:
    """Numbers for a model's first `cases`, and the last one that is taken then.

    They are their places, from 1, except where another case has that number as its id.
    """
    numbers, last = np.arange(1, len(cases) + 1), max(len(cases), greatest_id(cases))
    if "id" in cases.carried and not (ids := cases.carried["id"]).present.all():
        taken = ~ids.present & np.isin(numbers, [as_number(name) or 0 for name in ids])
        numbers[taken] = last + 1 + np.arange(taken.sum())
        last += int(taken.sum())
    return numbers, last


def next_numbers(cases: CaseBase, last: int) -> tuple[Ints, int]:
    """Numbers for more `cases`, above the `last` one that was taken; and the last one that is taken then."""
    last = max(last, greatest_id(cases))
    if "id" in cases.carried and cases.carried["id"].present.all():
        return np.zeros(len(cases), np.int64), last
    return np.arange(last + 1, last + len(cases) + 1), last + len(cases)


def ids_of(cases: CaseBase, numbers: Ints) -> list[str]:
    """Each case's own id, or else its number."""
    given = cases.carried["id"] if "id" in cases.carried else [""] * len(cases)
    return [name or str(number) for name, number in zip(given, numbers.tolist(), strict=True)]
