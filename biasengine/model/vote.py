"""From the votes for answers to each case's answer."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints, distinct
from biasengine.cases.batch import Batch
from biasengine.cases.hashing import hash_names, mix
from biasengine.cases.symbols import Symbols

_TIE = 1e-9
_MANY = 20_000
"""From so many cells on, it is quicker to hash just the cases that tie."""


def tally(
    cases: Batch, case: Ints, voted: Symbols, amounts: Floats, default: Callable[[Batch], Symbols]
) -> Answers:
    """Add up each case's votes. The largest wins, a tie goes by hash, and silence to the `default` rule."""
    vocabulary, size = voted.vocabulary, len(voted.vocabulary)
    counted = (amounts > 0) & voted.present
    keys, places = distinct(case[counted].astype(np.int64) * size + voted.codes[counted], len(cases) * size)
    case, codes = np.divmod(keys, size)
    amounts = np.asarray(np.bincount(places, amounts[counted], len(keys)), np.float64)
    starts = case.searchsorted(np.arange(len(cases) + 1))
    heard = starts[1:] > starts[:-1]
    best = np.zeros(len(cases))
    best[heard] = np.maximum.reduceat(amounts, starts[:-1][heard])
    leading = (amounts >= best[case] * (1 - _TIE)).nonzero()[0]
    if len(leading) > np.count_nonzero(heard):
        tied = np.bincount(case[leading])[case[leading]] > 1
        leading = np.concatenate(
            [leading[~tied], _draw(cases, case, Symbols(codes, vocabulary), leading[tied])]
        )
    predictions = np.zeros(len(cases), np.int32)
    predictions[case[leading]] = codes[leading]
    if not heard.all():
        predictions[~heard] = default(cases.take(~heard)).codes_in(vocabulary, add=True)
    return Answers(Symbols(predictions, vocabulary), ~heard, starts, Symbols(codes, vocabulary), amounts)


def with_leading_votes(answers: Answers) -> Answers:
    """`answers` with just the votes that win or tie."""
    counts = np.diff(answers.starts)
    best = np.maximum.reduceat(answers.amounts, answers.starts[:-1][counts > 0])
    kept = np.flatnonzero(answers.amounts >= (best * (1 - _TIE)).repeat(counts[counts > 0]))
    starts = kept.searchsorted(answers.starts)
    return replace(answers, starts=starts, voted=answers.voted[kept], amounts=answers.amounts[kept])


def _draw(cases: Batch, case: Ints, voted: Symbols, tied: Ints) -> Ints:
    """Of the `tied` votes, the one for each case that has the lowest hash."""
    names, which = voted[tied].distinct()
    if cases.codes.size < _MANY:
        prints = cases.fingerprint[case[tied]]
    else:
        rows, row = distinct(case[tied], len(cases))
        prints = cases.take(rows).fingerprint[row]
    tied = tied[np.lexsort((mix(prints ^ hash_names(tuple(names), cases.seed)[which]), case[tied]))]
    return tied[np.diff(case[tied], prepend=-1) > 0]
