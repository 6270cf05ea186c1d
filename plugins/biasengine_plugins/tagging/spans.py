"""Spans that are written as labels: `B-PER` begins a span of the kind PER, `I-PER` goes on, `O` is outside.

`E-` (end) and `S-` (single) are understood too, and the kind may be absent. Labels that do not fit together
are read as the CoNLL shared tasks' scorer reads them: a span begins wherever none can go on.
"""

import functools
import itertools
import re
from collections.abc import Iterable

import numpy as np

from biasengine.plugin import Bools, Floats, Symbols
from biasengine_plugins.tagging.pairs import distinct_pairs

_LABEL = re.compile(r"O|[BIES](-.+)?", re.DOTALL)


def are_spans(labels: Iterable[str]) -> bool:
    """Whether all of these distinct `labels` are of this form, and some begin a span or go on with one."""
    listed = [label for label in labels if label]
    return all(map(_LABEL.fullmatch, listed)) and any(label == "B" or "-" in label for label in listed)


def _split(label: str) -> tuple[str, str]:
    """A label's mark and its kind. Any other text is outside all spans."""
    mark, _, kind = label.partition("-")
    return (mark, kind) if mark in ("B", "I", "E", "S") else ("O", "")


def _goes_on(previous: str, label: str) -> bool:
    """Whether `label` belongs to the span of the `previous` one."""
    (before, its_kind), (mark, kind) = _split(previous), _split(label)
    return before in "BI" and mark in "IE" and kind == its_kind


@functools.lru_cache(maxsize=1 << 12)
def well_formed(previous: str, label: str) -> str:
    """`label`, with `B` in place of an `I` that does not go on from the `previous` label."""
    return "B" + label[1:] if _split(label)[0] == "I" and not _goes_on(previous, label) else label


def _before(labels: Symbols, first: Bools) -> Symbols:
    return labels[np.arange(len(labels)) - 1].where(~first)


def as_bio(labels: Symbols, first: Bools) -> Symbols:
    """The `labels` of some sentences, well formed. `first` marks the first label of each sentence."""
    pairs, places = distinct_pairs(_before(labels, first), labels)
    return Symbols.of(itertools.starmap(well_formed, pairs))[places]


def counts(truth: Symbols, predicted: Symbols, first: Bools) -> tuple[Floats, Floats, Floats]:
    """Count spans, each at its first word.

    Parameters
    ----------
    truth, predicted
        The labels of some sentences, in order.
    first
        Where each sentence begins.

    Returns
    -------
    right, true, found
        For each word, 1 if a span begins there: in both, with the same kind and end; in `truth`; and in
        `predicted`.
    """
    places, spans = np.arange(len(first)), []
    for labels in (truth, predicted):
        pairs, pair = distinct_pairs(_before(labels, first), labels)
        inside = np.array([_goes_on(*both) for both in pairs], bool)[pair]
        begins = np.array([_split(label)[0] != "O" for _, label in pairs], bool)[pair] & ~inside
        last = np.where(np.append(inside[1:], False), len(places), places)
        spans.append(
            (begins, np.minimum.accumulate(last[::-1])[::-1], labels.map(lambda one: _split(one)[1]))
        )
    (true, true_end, true_kind), (found, found_end, found_kind) = spans
    right = true & found & (true_end == found_end) & (true_kind == found_kind)
    return right.astype(float), true.astype(float), found.astype(float)
