"""Spans that are written as labels: `B-PER` begins a span of the kind PER, `I-PER` goes on, `O` is outside.

`E-` or `L-` ends a span, `M-` is its middle, and `S-`, `U-` or `W-` a span of one word. The kind may be
absent, follow `_`, or come first. Labels that do not fit together are read as the CoNLL shared tasks' scorer
reads them: a span begins wherever none can go on.
"""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from biasengine.plugin import Bools, Floats, Symbols
from biasengine_plugins.tagging.pairs import distinct_pairs

Scheme: TypeAlias = Literal["bio", "bioe", "bioes", "bilou", "bmes", "bmewo", "ioe2", "ioe1"]
_MARKS: dict[Scheme, str] = {
    **{"bio": "BBII", "bioes": "SBEI", "bioe": "BBEI", "bilou": "UBLI"},
    **{"bmes": "SBEM", "bmewo": "WBEM", "ioe2": "EIEI", "ioe1": "IIII"},
}
"""Each scheme's marks for a single word, and for a span's first, last and other words."""
_MEANINGS = dict(zip("BIMELSUW", "BIIEESSS", strict=True))
_LABEL = re.compile(r"([BIMELSUW])(?:[-_](.+))?|(.+)[-_]([BIMELSUW])", re.DOTALL)
_LEAST_WELL_FORMED = 0.75


def are_spans(labels: Iterable[str]) -> bool:
    """Whether all of these distinct `labels` are of this form, and some begin a span or go on with one."""
    listed = {label for label in labels if label not in ("", "O")}
    kinds = any(len(label) > 1 for label in listed)
    return all(map(_LABEL.fullmatch, listed)) and (kinds or "B" in listed or listed == {"I", "E"})


@functools.lru_cache(maxsize=1 << 12)
def _split(label: str) -> tuple[str, str]:
    """What a label's mark means, as `B`, `I`, `E` or `S`, and its kind. Any other text is `O`."""
    found = _LABEL.fullmatch(label)
    return (_MEANINGS[found[1] or found[4]], found[2] or found[3] or "") if found else ("O", "")


def kinds_of(labels: Iterable[str]) -> set[str]:
    """The kinds of the spans that these distinct `labels` mark."""
    return {kind for mark, kind in map(_split, labels) if mark != "O"}


def _with_mark(label: str, mark: str) -> str:
    found = _LABEL.fullmatch(label)
    return label if not found else mark + label[1:] if found[1] else label[:-1] + mark


def _goes_on(previous: str, label: str) -> bool:
    """Whether `label` belongs to the span of the `previous` one."""
    (before, its_kind), (mark, kind) = _split(previous), _split(label)
    return before in "BI" and mark in "IE" and kind == its_kind


@functools.lru_cache(maxsize=1 << 12)
def well_formed(previous: str, label: str) -> str:
    """`label`, with `B` in place of an `I` that does not go on from the `previous` label."""
    return "B" + label[1:] if label.partition("-")[0] == "I" and not _goes_on(previous, label) else label


def _before(labels: Symbols, first: Bools) -> Symbols:
    return labels[np.arange(len(labels)) - 1].where(~first)


def as_bio(labels: Symbols, first: Bools) -> Symbols:
    """The `labels` of some sentences, well formed. `first` marks the first label of each sentence."""
    pairs, places = distinct_pairs(_before(labels, first), labels)
    return Symbols.of(itertools.starmap(well_formed, pairs))[places]


def in_scheme(labels: Symbols, first: Bools, scheme: Scheme) -> Symbols:
    """The spans that the `labels` of some sentences mark, written as `scheme` writes them."""
    pairs, pair = distinct_pairs(_before(labels, first), labels)
    inside = np.array([_goes_on(*both) for both in pairs], bool)[pair]
    goes_on = np.roll(inside, -1)
    marks = np.array(list(_MARKS[scheme]))[2 * inside + goes_on]
    if scheme == "ioe1":  # it marks an end only where a span of the same kind follows
        alike = np.array([len(kinds_of(both)) == 1 and not {"", "O"} & set(both) for both in pairs], bool)
        marks[np.roll(alike[pair], -1) & ~goes_on] = "E"
    pairs, places = distinct_pairs(labels, Symbols.of(marks))
    return Symbols.of(itertools.starmap(_with_mark, pairs))[places]


def scheme_of(labels: Symbols, first: Bools) -> Scheme | None:
    """The scheme that best fits the `labels` of some sentences; None if they mark no spans."""
    names = labels.distinct()[0]
    if not are_spans(names):
        return None
    if all(label in (_with_mark(label, "B"), _with_mark(label, "I")) for label in names):
        return "bio"
    marked = labels != "O"
    fits = {scheme: (in_scheme(labels, first, scheme) == labels)[marked].mean() for scheme in _MARKS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= _LEAST_WELL_FORMED else None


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
