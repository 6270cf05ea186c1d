"""Notices of ways in which the answers to the scored cases may have leaked into the training cases."""

import re
from collections.abc import Iterator

import numpy as np

from biasengine.cases.arrays import Hashes, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.hashing import hash_names, mix
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.design import Design
from biasengine.evaluation.folds import contents
from biasengine.evaluation.groups import from_a_table, group_name, lies_within
from biasengine.evaluation.judging import first_options

_LIKE_A_GROUP = re.compile(
    r"(doc|document|speaker|talker|subj|subject|participant|item|author)s?[ _.-]?(id|no|nr|number)?", re.I
)
_FEWEST_CASES = 10
"""With fewer, a repeat or a telling column may well be chance."""
_ODDS_OF_A_REPEAT = 6
"""Columns that depend on each other, as those of the English datives do, raise the odds up to fourfold."""
_MOST_VALUES_SHUFFLED = 2_000_000
_SHARE_MISSED = 0.02
"""A column gives the class if it misses at most this share of the cases that the commonest class misses."""
_CASES_TRIED_FIRST = 100


def leaks(cases: CaseBase, design: Design, fold_of: Ints) -> Iterator[str]:
    """A message, with its remedy, for each likely leak.

    `cases` are the training cases, and `fold_of` is the fold of each scored case. The features are looked
    at only if the cases are those of a table or a case file: a task answers for the features that it makes.
    """
    is_table = from_a_table(cases)
    if design.test is not None:
        yield from _groups_in_both(cases, design.test)
        is_table &= design.test.batch.refers == cases.batch.refers  # or the fit will refuse them
        parts = np.repeat([-1, 0], [len(cases), len(design.test)])
        everything = CaseBase.concatenate([cases, design.test]) if is_table else cases
    else:
        yield from _split_groups(cases, design, fold_of)
        parts, everything = fold_of, cases
    if is_table and len(everything) >= _FEWEST_CASES:
        yield from _repeated_rows(everything, parts)
    if is_table and not cases.batch.refers:
        yield from _named_like_groups(everything, parts)
        yield from _telling_columns(cases)


def _groups_in_both(cases: CaseBase, test: CaseBase) -> Iterator[str]:
    name = group_name(cases)
    if "group" in cases.carried and not test.carry("group").present.any():
        yield f"the test cases have no `{name}`, so intervals and tests cannot go by it; add that column"
    elif shared := {*cases.carry("group").distinct()[0]} & {*test.carry("group").distinct()[0]} - {""}:
        yield (
            f"the test cases share {len(shared):,} of their values of `{name}` with the training cases; "
            "for a figure on new ones, keep each in one file"
        )


def _split_groups(cases: CaseBase, design: Design, fold_of: Ints) -> Iterator[str]:
    if "group" in cases.carried:
        if lacking := np.count_nonzero(~cases.carried["group"].present):
            yield (
                f"`{group_name(cases)}` is missing in {lacking:,} of {len(cases):,} cases, which are not "
                "kept together; to make one group of them, give them one value"
            )
    elif not lies_within(documents := cases.carry("document"), fold_of):
        count = len({*documents.distinct()[0]} - {""})
        cause = "--loo" if design.leave_one_out else f"having {design.folds} folds"
        yield (
            f"{cause} splits the {count:,} documents, which may flatter the scores; "
            "--group document keeps each whole"
            if count > 1
            else "there is only one document, so it is split; for a figure on new ones, use --test"
        )


def _count_repeats(rows: Hashes, parts: Ints) -> int:
    """How many scored cases, whose parts are not negative, have an equal in another part."""
    found, kind = np.unique(rows, return_inverse=True)
    lowest, highest = np.full(len(found), parts.max()), np.full(len(found), parts.min())
    np.minimum.at(lowest, kind, parts)
    np.maximum.at(highest, kind, parts)
    return int(np.count_nonzero((lowest < highest)[kind] & (parts >= 0)))


def _shuffled_rows(cases: CaseBase, rows: Hashes) -> Hashes:
    """Hashes of the rows that there would be if each column were shuffled within each class.

    Where the values are very many, only some of the columns are used, which can only add to the repeats.
    """
    classes = first_options(cases.classes).hashes()
    order, total = np.lexsort((rows, classes)), classes.copy()
    names = tuple(sorted(cases.batch.names)[: max(20, _MOST_VALUES_SHUFFLED // len(cases))])
    rank = np.unique(classes[order], return_inverse=True)[1]
    for name, salt in zip(names, hash_names(names, "shuffle"), strict=True):
        draws = mix(np.arange(len(cases), dtype=np.uint64) + salt) / 2**65
        total[order] += mix(cases.batch.column(name).hashes()[order[np.argsort(rank + draws)]] ^ salt)
    return total


def _repeated_rows(cases: CaseBase, parts: Ints) -> Iterator[str]:
    rows, scored = contents(cases), np.count_nonzero(parts >= 0)
    # Clauses repeat more often than rows do: a ninth of the English Web Treebank's relative clauses do.
    least = max(5, scored / (4 if cases.batch.refers else 10))
    if (found := _count_repeats(rows, parts)) < least:
        return
    by_chance = _count_repeats(_shuffled_rows(cases, rows), parts)
    odds, chance_odds = ((count + 0.5) / (scored - count + 0.5) for count in (found, by_chance))
    if odds >= _ODDS_OF_A_REPEAT * chance_odds and found - by_chance >= least:
        yield (
            f"{found / scored:.0%} of the test rows repeat a training row, where chance would give "
            f"{by_chance / scored:.0%}, so the scores may be too high; remove the duplicates, "
            "or keep them in one fold with --group or --weight"
        )


def _named_like_groups(cases: CaseBase, parts: Ints) -> Iterator[str]:
    ignored = {} if "group" in cases.carried else cases.carried
    for name in filter(_LIKE_A_GROUP.fullmatch, [*cases.batch.names, *ignored]):
        is_feature = name in cases.batch.names
        values = cases.batch.column(name) if is_feature else ignored[name]
        if (is_feature or name != "document") and not lies_within(values, parts):
            remedy = f"--group {name}" + f" instead, or --ignore {name}" * ("group" in cases.carried)
            yield (
                f"the {'feature' if is_feature else 'column'} `{name}` is named like a group, and the same "
                f"ones are learned from and tested on; for a figure on new ones, use {remedy}"
            )


def _telling_columns(cases: CaseBase) -> Iterator[str]:
    classes = first_options(cases.classes)
    sizes = np.bincount(classes.codes)
    if len(cases) < _FEWEST_CASES or len(cases) - sizes.max() < _FEWEST_CASES / 2:
        return
    ranges = int(np.count_nonzero(sizes >= _FEWEST_CASES / 2))
    for place, name in enumerate(cases.batch.names):
        values = cases.batch.values[:, place]
        # Reading numbers is slow, so a few of the cases are tried first.
        samples = (slice(None, None, len(cases) // _CASES_TRIED_FIRST + 1), slice(None))
        by_number = all(
            _follows(values[rows], classes[rows], cases.classes.numeric, ranges) for rows in samples
        )
        if by_number or _missed_by_lookup(values, classes) <= _SHARE_MISSED * (len(cases) - sizes.max()):
            yield f"`{name}` alone gives the class; if that is a leak, use --ignore {name}"


def _missed_by_lookup(values: Symbols, classes: Symbols) -> int:
    """How many cases have another class than most with their value, or a value that no other has."""
    size = len(classes.vocabulary)
    cells, counts = np.unique(values.codes.astype(np.int64) * size + classes.codes, return_counts=True)
    most = np.maximum.reduceat(counts, np.flatnonzero(np.diff(cells // size, prepend=-1)))
    return len(values) - int(most[most > 1].sum())


def _follows(values: Symbols, classes: Symbols, numeric: bool, ranges: int) -> bool:
    """Whether `values` are numbers, and the classes at most so many `ranges` of them; or those, rescaled."""
    if np.isnan(numbers := values.numbers()).any():
        return False
    if numeric:
        targets = classes.numbers()
        return bool(np.ptp(numbers) and np.ptp(targets) and abs(np.corrcoef(numbers, targets)[0, 1]) > 0.9999)
    order = np.argsort(numbers)
    changes = np.diff(classes.codes[order]) != 0
    return bool(changes.sum() < ranges and np.diff(numbers[order])[changes].all())
