"""Dealing cases into folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Hashes, Ints, distinct
from biasengine.cases.casebase import CaseBase
from biasengine.cases.hashing import hash_names, hash_texts, mix
from biasengine.cases.repeats import Repeats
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
    def of(
        cls, cases: CaseBase, groups: Ints, folds: int, seed: int, *, nested: bool, stratify: bool
    ) -> "Partition":
        """Deal the cases' `groups` into at most so many `folds`."""
        part_of = deal(cases, groups, folds, seed, stratify=stratify)
        if part_of.max() > 1 or not nested:
            return cls(part_of, int(part_of.max()) + 1)
        for fold in (part_of == 0, part_of == 1):
            own = np.unique(groups[fold], return_inverse=True)[1]
            if not own.any():
                hint = "Give more of them, or --no-nested."
                raise InputError("there are too few cases, documents or groups for a nested estimate", hint)
            part_of[fold] += 2 * deal(cases.take(fold), own, 2, seed, stratify=stratify)
        return cls(part_of, 2, halved=True)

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


def groups_of(cases: CaseBase, least: float) -> tuple[str, Ints]:
    """What is kept together, and each case's group, numbered from 0.

    That is `group`, if the cases have one; else `document`, if there are at `least` so many; else
    `sentence`, or `case`.
    """
    units = [("case", np.arange(len(cases)))]
    for key in filter(cases.carried.__contains__, ("sentence", "document", "group")):
        names, size = cases.carried[key], len(cases.carried[key].vocabulary)
        # Groups become folds under leave-one-out, so they go by their names and not by the order of the rows.
        codes = names.distinct()[1] if key == "group" else names.codes
        # A case that belongs to none stays in its smaller group.
        codes = np.where(names.present, codes, size + units[-1][1])
        units.append((key, distinct(codes, size + len(cases))[1]))
    enough = {"case": 0, "sentence": 2, "document": least, "group": 0}
    return next((key, groups) for key, groups in reversed(units) if groups.max(initial=-1) + 1 >= enough[key])


def with_repeats_together(groups: Ints, repeats: Repeats) -> Ints:
    """`groups`, with those joined that share rows, if rows repeat far beyond chance; else `groups` itself.

    Where that would chain most cases into one group, only groups that are wholly equal are joined.
    """
    if not (repeats.has_variants or repeats.beyond_chance(groups)):
        return groups
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    wholes, count = np.zeros(groups.max() + 1, np.uint64), len(groups)
    np.add.at(wholes, groups, repeats.contents)
    for hashes in repeats.features, wholes[groups]:
        _, kinds, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
        links = coo_array((np.ones(count), (kinds, len(sizes) + groups)), [len(sizes) + len(wholes)] * 2)
        joined: Ints = connected_components(links, directed=False)[1][kinds].astype(np.int64)
        if 0 < joined.max() < groups.max() and np.bincount(joined).max() <= max(count / 2, sizes.max()):
            return joined
    return groups


def contents(cases: CaseBase) -> Hashes:
    """A hash of each case's features and class."""
    labels = hash_texts("\0".join(label) for label in cases.classes.labels)
    return mix(cases.batch.fingerprint ^ labels[cases.classes.codes])


def deal(cases: CaseBase, groups: Ints, folds: int, seed: int, *, stratify: bool = False) -> Ints:
    """Each case's fold. Groups are dealt in the order of a seeded hash of their content, not their place.

    To `stratify` is to give each fold its share of each class, as nearly as the groups allow.
    """
    count = int(groups.max(initial=-1)) + 1
    if not isinstance(folds, int | np.integer):
        raise InputError(f"`folds` cannot be {folds!r}", "Give a whole number, or `leave_one_out=True`.")
    if folds < 2:
        raise InputError("cross-validation needs two folds at least", "Ask for more, or give test cases.")
    if count < 2:
        raise InputError("cross-validation needs two cases at least", "Give more, or use --test.")
    content, names = np.zeros((2, count), np.uint64)
    np.add.at(content, groups, contents(cases))
    np.add.at(names, groups, cases.carry("id").hashes())
    order = np.lexsort((names, mix(content ^ hash_names(("folds",), seed))))
    if stratify and count < len(cases):
        return _deal_evenly(groups, _strata(cases), order, min(folds, count))[groups]
    if stratify:
        order = order[np.argsort(_strata(cases)[np.argsort(groups)][order], kind="stable")]
    fold = np.empty(count, np.int64)
    fold[order] = np.arange(count) % folds
    return fold[groups]


def _strata(cases: CaseBase) -> Ints:
    """Each case's class as a number; where the classes are numbers, the tenth of them that it lies in."""
    classes = cases.classes.first_options()
    if not cases.classes.numeric:
        return classes.distinct()[1]
    numbers = classes.numbers()
    return np.sort(numbers).searchsorted(numbers) * 10 // len(numbers)


def _deal_evenly(groups: Ints, strata: Ints, order: Ints, folds: int) -> Ints:
    """Each group's fold. The largest come first, and each goes to the fold that has least of its classes."""
    sizes, totals = np.bincount(groups), np.bincount(strata)
    members = np.split(strata[np.argsort(groups)], np.cumsum(sizes)[:-1])
    dealt, fold_sizes = np.zeros((len(totals), folds), np.int32), np.zeros(folds, np.int64)
    fold = np.empty(len(sizes), np.int64)
    for group in order[np.argsort(-sizes[order], kind="stable")].tolist():
        own, counts = np.unique(members[group], return_counts=True)
        crowding = (dealt[own] * (counts / totals[own])[:, None]).sum(axis=0)
        fold[group] = chosen = np.lexsort((fold_sizes, crowding.round(9)))[0]
        dealt[own, chosen] += counts
        fold_sizes[chosen] += sizes[group]
    return fold


def sample(cases: CaseBase, size: int, salt: object) -> CaseBase:
    """`size` cases drawn by their content, never their place. A larger sample holds every smaller one.

    Under `--order`, those with the highest numbers come first. Under `--group`, one group is used up
    before the next is begun.
    """
    content, seed = contents(cases), hash_names(("sample",), salt)
    order = np.lexsort((cases.carry("id").hashes(), content))
    # Equal cases are numbered, or they would all be drawn together.
    copy = np.arange(len(cases)) - content[order].searchsorted(content[order])
    keys: list[Hashes | Floats] = [draws := mix(mix(content[order] ^ seed) + copy.astype(np.uint64))]
    if "group" in cases.carried:
        names = cases.carried["group"][order]
        keys.append(np.where(names.present, mix(names.hashes() ^ seed), draws))
    if "order" in cases.carried:
        keys.append(-cases.carried["order"].numbers()[order])
    if cases.classes.weights is not None:  # a case of weight 0 is absent, so it takes no place
        keys.append(1.0 * (cases.classes.weights[order] == 0))
    return cases.take(np.sort(order[np.lexsort(keys)[:size]]))
