"""Dealing cases into folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Hashes, Ints, distinct
from biasengine.cases.casebase import CaseBase
from biasengine.cases.hashing import hash_names, hash_texts, mix
from biasengine.core.errors import InputError

Parts: TypeAlias = tuple[int, ...]


class Trial(NamedTuple):
    """Fit on all parts but some, and score some of those."""

    without: Parts
    on: Parts


@dataclass(frozen=True, eq=False)
class Partition:
    """The cases in parts: the folds themselves, or, for a nested search with two folds, their halves."""

    part_of: Ints
    folds: int
    halved: bool = False

    @classmethod
    def of(cls, cases: CaseBase, groups: Ints, folds: int, seed: int, *, nested: bool) -> "Partition":
        """Deal the cases' `groups` into at most so many `folds`."""
        fold_of = deal(cases, groups, folds, seed)
        if fold_of.max() > 1 or not nested:
            return cls(fold_of, int(fold_of.max()) + 1)
        if groups.max() < 3:
            hint = "Give more of them, or --no-nested."
            raise InputError("there are too few cases or documents for a nested estimate", hint)
        return cls(deal(cases, groups, 4, seed), 2, halved=True)

    def parts_of(self, fold: int) -> Parts:
        """The parts that make up a fold."""
        return (fold, fold + 2) if self.halved else (fold,)

    @property
    def outer(self) -> list[Parts]:
        """The parts of each fold."""
        return [self.parts_of(fold) for fold in range(self.folds)]

    def trials(self, hidden: Parts = ()) -> list[Trial]:
        """Cross-validation of all cases but those of the `hidden` parts, which are never fitted or scored."""
        if not hidden:
            return [Trial(fold, fold) for fold in self.outer]
        others = sorted({part for fold in self.outer for part in fold} - {*hidden})
        return [Trial(tuple(sorted((*hidden, part))), (part,)) for part in others]

    def among(self, parts: Iterable[int]) -> Bools:
        """True for the cases of these parts."""
        return np.isin(self.part_of, list(parts))


def groups_of(cases: CaseBase, least: int) -> tuple[str, Ints]:
    """What is kept together, and each case's group: documents, or sentences, where there are enough."""
    units = [("case", np.arange(len(cases)))]
    for key in filter(cases.carried.__contains__, ("sentence", "document")):
        names, size = cases.carried[key], len(cases.carried[key].vocabulary)
        # A case that belongs to none stays in its smaller group.
        codes = np.where(names.present, names.codes, size + units[-1][1])
        units.append((key, distinct(codes, size + len(cases))[1]))
    enough = {"case": 0, "sentence": 2, "document": least}
    return next((key, groups) for key, groups in reversed(units) if groups.max(initial=-1) + 1 >= enough[key])


def contents(cases: CaseBase) -> Hashes:
    """A hash of each case's features and class."""
    labels = hash_texts("\0".join(label) for label in cases.classes.labels)
    return mix(cases.batch.fingerprint ^ labels[cases.classes.codes])


def deal(cases: CaseBase, groups: Ints, folds: int, seed: int) -> Ints:
    """Each case's fold. Groups are dealt in the order of a seeded hash of their content, not their place."""
    count = int(groups.max(initial=-1)) + 1
    if folds < 2:
        raise InputError("cross-validation needs two folds at least", "Ask for more, or give test cases.")
    if count < 2:
        raise InputError("cross-validation needs two cases at least", "Give more, or use --test.")
    content, names = np.zeros((2, count), np.uint64)
    np.add.at(content, groups, contents(cases))
    np.add.at(names, groups, cases.carry("id").hashes())
    fold = np.empty(count, np.int64)
    fold[np.lexsort((names, mix(content ^ hash_names(("folds",), seed))))] = np.arange(count) % folds
    return fold[groups]


def sample(cases: CaseBase, size: int, salt: object) -> CaseBase:
    """`size` cases drawn by their content, never their place. A larger sample holds every smaller one."""
    content = contents(cases)
    order = np.lexsort((cases.carry("id").hashes(), content))
    # Equal cases are numbered, or they would all be drawn together.
    copy = np.arange(len(cases)) - content[order].searchsorted(content[order])
    draws = mix(mix(content[order] ^ hash_names(("sample",), salt)) + copy.astype(np.uint64))
    return cases.take(np.sort(order[np.argsort(draws)[:size]]))
