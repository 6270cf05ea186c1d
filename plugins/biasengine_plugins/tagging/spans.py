"""Spans that are written as labels: `B-PER` begins a span of the kind PER, `I-PER` goes on, `O` is outside.

`E-` (end) and `S-` (single) are understood too, and the kind may be absent. Labels that do not fit together
are read as the CoNLL shared tasks' scorer reads them: a span begins wherever none can go on.
"""

import re
from collections.abc import Iterable

import numpy as np

from biasengine.plugin import Bools, Floats, Symbols

_LABEL = re.compile(r"O|[BIES](-.+)?", re.DOTALL)


def are_spans(labels: Iterable[str]) -> bool:
    """Whether all of these distinct `labels` are of this form, and some begin a span or go on with one."""
    listed = [label for label in labels if label]
    return all(map(_LABEL.fullmatch, listed)) and any(label == "B" or "-" in label for label in listed)


def _marks(labels: Symbols) -> Symbols:
    return labels.map(lambda label: label[0] if label[1:2] in ("", "-") else "O")


def _kinds(labels: Symbols) -> Symbols:
    return labels.map(lambda label: label[2:])


def _goes_on(previous: Symbols, labels: Symbols) -> Bools:
    """Whether each label belongs to the span of the `previous` one."""
    fits = _marks(previous).isin("BI") & _marks(labels).isin("IE")
    return np.asarray(fits & (_kinds(previous) == _kinds(labels)))


def _before(labels: Symbols, first: Bools) -> Symbols:
    return labels[np.arange(len(labels)) - 1].where(~first)


def well_formed(previous: Symbols, labels: Symbols) -> Symbols:
    """`labels`, with `B` in place of each `I` that does not go on from its `previous` label."""
    stray = (_marks(labels) == "I") & ~_goes_on(previous, labels)
    codes = labels.codes.copy()
    codes[stray] = labels[stray].map(lambda label: "B" + label[1:]).codes_in(labels.vocabulary, add=True)
    return Symbols(codes, labels.vocabulary)


def as_bio(labels: Symbols, first: Bools) -> Symbols:
    """The `labels` of some sentences, well formed. `first` marks the first label of each sentence."""
    return well_formed(_before(labels, first), labels)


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
    places, begins, ends = np.arange(len(first)), [], []
    for labels in (truth, predicted):
        inside = _goes_on(_before(labels, first), labels)
        begins.append(_marks(labels).isin("BIES") & ~inside)
        last = np.where(np.append(inside[1:], False), len(places), places)
        ends.append(np.minimum.accumulate(last[::-1])[::-1])
    right = begins[0] & begins[1] & (ends[0] == ends[1]) & (_kinds(truth) == _kinds(predicted))
    return right.astype(float), begins[0].astype(float), begins[1].astype(float)
