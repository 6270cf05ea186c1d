"""The stored cases and their relabelled rows, which come and go by id."""

import bisect
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biasengine.cases import encoding
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError
from biasengine.store.ids import as_number, ids_of

_MOST_PARTS_TO_SEARCH = 64


@dataclass(frozen=True, eq=False)
class Part:
    """Cases that were stored together."""

    cases: CaseBase
    numbers: Ints
    """Each case's number, which is its id if it has no other."""
    rows: Batch
    classes: Classes
    """Those of the rows."""

    @property
    def case_of_row(self) -> Ints:
        return np.arange(len(self.rows)) if self.rows.source is None else self.rows.source

    def take(self, kept: Bools) -> "Part":
        """The part with just the cases that are `kept`."""
        rows, of_rows = take_cases(self.rows, kept)
        return Part(self.cases.take(kept), self.numbers[kept], rows, self.classes.take(of_rows))

    def named(self) -> CaseBase:
        """The cases, with their numbers as ids wherever those no longer follow from their places."""
        given = self.cases.carry("id")
        if np.array_equal(self.numbers, np.arange(1, len(given) + 1)) or given.present.all():
            return self.cases
        ids = Symbols.of(ids_of(self.cases, self.numbers))
        return replace(self.cases, carried={**self.cases.carried, "id": ids})


def take_cases(rows: Batch, kept: Bools) -> tuple[Batch, Bools]:
    """The rows of the cases that are `kept`, with those cases numbered afresh; and which rows they are."""
    if rows.source is None:
        return rows.take(kept), kept
    of_rows = kept[rows.source]
    return rows.take(of_rows).replace(source=(kept.cumsum() - 1)[rows.source[of_rows]]), of_rows


class CaseStore:
    """Cases and rows keep their places for as long as this store lasts, also when they are removed.

    So an answer can look up its neighbours long after it was given. `compacted` makes a new store.
    """

    def __init__(self, first: Part) -> None:
        # One list, replaced as a whole, since answers read it without the model's lock.
        self._parts = [(0, 0, first)]
        """The parts, each after the place of its first case and of its first row."""
        self.removed: Ints = np.zeros(0, np.int64)
        """The places of the cases that were removed."""
        self.refers, self.of_words = first.rows.refers, first.cases.batch.of_words
        self.numeric = first.classes.numeric

    @property
    def ends(self) -> tuple[int, int]:
        """How many cases and how many rows have a place."""
        case, row, last = self._parts[-1]
        return case + len(last.cases), row + len(last.rows)

    def __len__(self) -> int:
        return self.ends[0] - len(self.removed)

    @functools.cached_property
    def ids(self) -> set[str]:
        """The ids of the remaining cases."""
        whole = self.whole()
        return set(itertools.compress(ids_of(whole.cases, whole.numbers), self.remaining))

    def append(self, part: Part) -> None:
        """Store more cases. The columns of their rows start with those of the earlier ones."""
        self._parts.append((*self.ends, part))
        if "ids" in vars(self):
            self.ids.update(ids_of(part.cases, part.numbers))

    def remove(self, ids: Sequence[str]) -> tuple[Ints, set[str]]:
        """Remove every case with one of `ids`. An unknown id is an error, and then nothing is removed.

        Gives the places of the cases' rows, and the features that no case has any more.
        """
        if len(self._parts) > _MOST_PARTS_TO_SEARCH:
            self.whole()
        numbers, found = [number for name in ids if (number := as_number(name))], set[str]()
        places, rows, features = [], [], set[str]()
        for first_case, first_row, part in self._parts:
            given = part.cases.carry("id")
            hit = np.where(given.present, given.isin(ids), np.isin(part.numbers, numbers))
            hit &= self._remaining(first_case, len(hit))
            found.update(
                name or str(n) for name, n in zip(given[hit], part.numbers[hit].tolist(), strict=True)
            )
            places.append(np.flatnonzero(hit) + first_case)
            own = np.flatnonzero(hit[part.case_of_row])
            rows.append(own + first_row)
            features.update(np.compress(part.rows.codes[own].any(axis=0), part.rows.names).tolist())
        if unknown := [name for name in ids if name not in found]:
            hint = "Nothing was removed. A case without an id of its own goes by its number, from 1."
            raise InputError(f"no stored case has the id `{unknown[0]}`", hint)
        self.removed = np.concatenate([self.removed, *places])
        if "ids" in vars(self):
            self.ids.difference_update(ids)
        for first_case, _, part in self._parts:
            kept = np.flatnonzero(self._remaining(first_case, len(part.cases))[part.case_of_row])
            for some in (kept[:_MOST_PARTS_TO_SEARCH], kept):  # the first few rows nearly always settle it
                features = {name for name in features if not part.rows.column(name).codes[some].any()}
        return np.concatenate(rows), features

    def _remaining(self, first: int, count: int) -> Bools:
        kept = np.ones(count, bool)
        kept[self.removed[(self.removed >= first) & (self.removed < first + count)] - first] = False
        return kept

    @property
    def remaining(self) -> Bools:
        """For each place, whether its case is still stored."""
        return self._remaining(0, self.ends[0])

    @property
    def first(self) -> Part:
        """The earliest part, which shows what the cases are like without the cost of `whole`."""
        return self._parts[0][2]

    def find(self, row: int) -> tuple[Case, int, Part, int]:
        """The case behind a row, with its id, and its place; then the row's part, and its place in that."""
        parts = self._parts
        first_case, first_row, part = parts[bisect.bisect_right(parts, row, key=lambda entry: entry[1]) - 1]
        within = row - first_row
        place = within if part.rows.source is None else int(part.rows.source[within])
        case = part.cases[place]
        case = case if case.id else replace(case, id=str(part.numbers[place]))
        return case, first_case + place, part, within

    def whole(self) -> Part:
        """Everything as one part, the removed cases too."""
        if len(self._parts) > 1:
            parts = [part for _, _, part in self._parts]
            rows = encoding.concatenate([part.rows for part in parts]).with_columns(parts[-1].rows.names)
            if rows.source is not None:
                source = np.concatenate([part.case_of_row + first for first, _, part in self._parts])
                rows = rows.replace(source=source)
            cases = CaseBase.concatenate([part.cases for part in parts])
            numbers = np.concatenate([part.numbers for part in parts])
            classes = Classes.concatenate([part.classes for part in parts])
            self._parts = [(0, 0, Part(cases, numbers, rows, classes))]
        return self.first

    def compacted(self) -> "CaseStore":
        """A store of the remaining cases alone; this one, if none was removed."""
        return CaseStore(self.whole().take(self.remaining)) if len(self.removed) else self
