"""The numbers that stored cases go by where they have no id of their own."""

import re

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase

_NUMBER = re.compile(r"[1-9][0-9]{0,14}")


def as_number(name: str) -> int | None:
    """The number that is written exactly as `name`, if there is one."""
    return int(name) if _NUMBER.fullmatch(name) else None


def greatest_id(cases: CaseBase) -> int:
    """The greatest number that a case has as its own id; 0 if none has one. Later numbers start above it."""
    if "id" not in cases.carried:
        return 0
    return max((as_number(name) or 0 for name in cases.carried["id"]), default=0)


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
