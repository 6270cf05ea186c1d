"""Notices of ways in which the answers to the scored cases may have leaked into the training cases."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.design import Design, repeats_of
from biasengine.evaluation.groups import from_a_table, group_name, lies_within
from biasengine.plugin.tasks import Task

_LIKE_A_GROUP = re.compile(
    r"(doc|document|speaker|talker|subj|subject|participant|item|author)s?[ _.-]?(id|no|nr|number)?", re.I
)
_FEWEST_CASES = 10
"""With fewer, a telling column may well be chance."""
_SHARE_MISSED = 0.02
"""A column gives the class if it misses at most this share of the cases that the commonest class misses."""
_CASES_TRIED_FIRST = 100


def leaks(cases: CaseBase, task: Task, design: Design, fold_of: Ints) -> Iterator[str]:
    """A message, with its remedy, for each likely leak.

    `cases` are the training cases, and `fold_of` is the fold of each scored case. Single columns are
    looked at only if the cases are those of a table or a case file: a task answers for its own features.
    """
    is_table = from_a_table(cases)
    if design.test is not None:
        yield from _groups_in_both(cases, design.test)
        if design.test.batch.refers != cases.batch.refers:  # the fit will refuse them
            return
        parts, everything = np.repeat([-1, 0], [len(cases), len(design.test)]), _together(cases, design.test)
        if found := repeats_of(everything, task).beyond_chance(parts):
            yield (
                f"{found:,} of the {len(design.test):,} test cases are training cases too; "
                "for a figure on new ones, take them out of one file"
            )
    else:
        if "group" in cases.carried and (lacking := np.count_nonzero(~cases.carried["group"].present)):
            yield (
                f"`{group_name(cases)}` is missing in {lacking:,} of {len(cases):,} cases, which are not "
                "kept together; to make one group of them, give them one value"
            )
        parts, everything = fold_of, cases
        if not design.split_repeats and (found := repeats_of(cases, task).beyond_chance(parts)):
            yield (
                f"{found:,} of {len(cases):,} cases are repeated in other groups or documents, too widely to "
                "share a fold; for a figure on new ones, remove the repeats, or --group by what is repeated"
            )
    if is_table and not cases.batch.refers:
        yield from _named_like_groups(everything, parts)
        yield from _telling_columns(cases)


def _together(cases: CaseBase, test: CaseBase) -> CaseBase:
    """Training and test cases as one. Their sentences stay apart, though both may be numbered from 1."""
    if "sentence" in test.carried:
        sentences = test.carried["sentence"].map(lambda name: name and f"test {name}")
        test = replace(test, carried={**test.carried, "sentence": sentences})
    return CaseBase.concatenate([cases, test])


def _groups_in_both(cases: CaseBase, test: CaseBase) -> Iterator[str]:
    name = group_name(cases)
    if "group" in cases.carried and not test.carry("group").present.any():
        yield f"the test cases have no `{name}`, so intervals and tests cannot go by it; add that column"
    elif shared := {*cases.carry("group").distinct()[0]} & {*test.carry("group").distinct()[0]} - {""}:
        yield (
            f"the test cases share {len(shared):,} of their values of `{name}` with the training cases; "
            "for a figure on new ones, keep each in one file"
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
    classes = cases.classes.first_options()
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
