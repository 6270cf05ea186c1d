"""Describe a case by what a linear model makes of it."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Feature,
    Hashes,
    Ints,
    State,
    Symbols,
    choices,
    hookimpl,
    notice,
)
from biasengine_plugins.maths.folds import FOLDS, folds
from biasengine_plugins.maths.linear import check_room, summed

_UNIT = 1024
"""Coefficients are kept as whole multiples of 1/1024, so that their sum does not depend on its order."""
_LEADS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
_MOST_COEFFICIENTS = 50_000_000
_ODD = np.uint64(0x9E3779B97F4A7C15)
_CELLS_AT_ONCE = 1 << 17


class Guess:
    """Add a linear model's guess at the class, for the neighbours to confirm or overrule (Wolpert 1992).

    The model is a logistic regression on the values of `features`, by default all, and of `pairs` such as
    `"word&next1"`, fitted in `passes` over the cases. The new features are `guess`, the likeliest class;
    `guess-rival`, the second; and `guess-lead`, the log-odds between the two, rounded down. Five models
    each leave out a fifth of the stored cases and describe that fifth; their mean describes new cases.
    Discards come later, so to hide a feature from the model, leave it out of `features`.
    """

    def __init__(
        self,
        features: tuple[Feature, ...] = ("*",),
        pairs: tuple[str, ...] = (),
        passes: Annotated[int, Between(1, 1000)] = 3,
    ) -> None:
        self.features, self.pairs, self.passes = features, pairs, passes

    def fit(self, cases: Batch, classes: Classes) -> State:
        from biasengine_plugins.maths.softmax import descend

        single = [[name] for name in itertools.compress(cases.names, cases.select(*self.features))]
        terms = [[], *sorted(single), *sorted(_members(pair, cases.names) for pair in self.pairs)]
        keys, values = _numbered(terms, cases)
        check_room("guess", len(keys), "values", len(classes.labels), _MOST_COEFFICIENTS)
        fold, labels = folds(cases), classes.codes.astype(np.int32)
        total = np.zeros((len(keys), len(classes.labels)), np.int32)
        stored = np.zeros((len(cases), 3), np.int32)
        for number in range(FOLDS):
            order = np.lexsort((labels, cases.tiebreak([f"order{number}"])[:, 0].view(np.int64)))
            fitted = np.zeros(total.shape, np.float32)
            taught = (fold != number) & classes.answerable
            descend(values, labels, order[taught[order]], self.passes, fitted)
            coefficients = np.clip(np.rint(fitted * _UNIT), -(2**15), 2**15 - 1).astype(np.int16)
            stored[fold == number] = _ranked(coefficients, values[fold == number])
            total += coefficients
        mean = np.rint(total / FOLDS).astype(np.int16)
        return {"terms": terms, "keys": keys, "coefficients": mean, "names": classes.names, "stored": stored}

    def apply(self, state: State, cases: Batch) -> Batch:
        if "_cache" not in state:
            state["_cache"] = _Directory(state["keys"])
        values = state["_cache"].find(np.stack(list(_keys(state["terms"], cases))))
        return _described(state, cases, _ranked(state["coefficients"], values.T))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        return _described(state, cases, state["stored"])


class _Directory:
    """Finds sorted keys by their first bits, several times as fast as by bisection."""

    def __init__(self, keys: Hashes) -> None:
        bits = len(keys).bit_length() + 1
        self.keys, self.shift = np.append(keys, ~np.uint64(0)), np.uint64(64 - bits)
        counts = np.bincount((keys >> self.shift).astype(np.intp), minlength=1 << bits)
        self.starts = (counts.cumsum() - counts).astype(np.int32)

    def find(self, wanted: Hashes) -> Ints:
        """Each one's place among the keys, or 0."""
        flat = wanted.ravel()
        places = self.starts.take((flat >> self.shift).astype(np.intp))
        behind = np.flatnonzero(self.keys.take(places) < flat)
        while len(behind):
            places[behind] += 1
            behind = behind[self.keys.take(places[behind]) < flat[behind]]
        found: Ints = places * (self.keys.take(places) == flat)
        return found.reshape(wanted.shape)


def _members(pair: str, names: Sequence[str]) -> list[str]:
    members = [name.strip() for name in pair.split("&")]
    for name in members:
        if name not in names:
            notice(f"no case has `{name}`, of the pair `{pair}`. {choices(name, names, 'features')}")
    return members


def _keys(terms: Sequence[Sequence[str]], cases: Batch) -> Iterator[Hashes]:
    """For each term, a hash of its name and each case's values. The empty term is the intercept."""
    hashes, names = cases.vocabulary.hashes(), _name_hashes(tuple(map(tuple, terms)))
    columns = dict(zip(cases.names, cases.codes.T, strict=True))
    for number, term in enumerate(terms):
        key = names[number : number + 1]
        for member in term:
            key = key * _ODD + hashes[columns.get(member, 0)]
        yield key if len(key) == len(cases) else np.repeat(key, len(cases))


@functools.lru_cache(maxsize=16)
def _name_hashes(terms: tuple[tuple[str, ...], ...]) -> Hashes:
    return Symbols.of(["\t".join(["", *term]) or "\t" for term in terms]).hashes()


def _numbered(terms: Sequence[Sequence[str]], cases: Batch) -> tuple[Hashes, Ints]:
    """The sorted keys that get coefficients, after a 0 for all others; and each cell's place there."""
    found, values = [np.zeros(1, np.uint64)], np.empty((len(terms), len(cases)), np.int32)
    for column, (term, key) in enumerate(zip(terms, _keys(terms, cases), strict=True)):
        distinct, places, counts = np.unique(key, return_inverse=True, return_counts=True)
        kept = counts >= min(len(term), 2)  # a pair that occurs once is not worth its room
        values[column] = ((kept.cumsum() - 1 + sum(map(len, found))) * kept)[places]
        found.append(distinct[kept])
    keys, places = np.unique(np.concatenate(found), return_inverse=True)
    return keys, np.ascontiguousarray(places.astype(np.int32)[values].T)


def _ranked(coefficients: Ints, values: Ints) -> Ints:
    """For each row: its likeliest class, the second, and the place of its lead among `_LEADS`."""
    ranked = np.zeros((len(values), 3), np.int32)
    step = max(1, _CELLS_AT_ONCE // coefficients.shape[1])
    for start in range(0, len(values), step):
        scores = summed(coefficients, values[start : start + step], np.int32(0))
        rows, best, most = np.arange(len(scores)), scores.argmax(axis=1), scores.max(axis=1)
        scores[rows, best] = -(2**30)
        lead = np.searchsorted(_LEADS, (most - scores.max(axis=1)) / _UNIT, side="right") - 1
        ranked[start : start + step] = np.stack([best, scores.argmax(axis=1), lead], axis=1)
    return ranked


def _described(state: State, cases: Batch, ranked: Ints) -> Batch:
    names, leads = Symbols.of(state["names"]), Symbols.of(_LEADS)
    return cases.with_features(
        {"guess": names[ranked[:, 0]], "guess-rival": names[ranked[:, 1]], "guess-lead": leads[ranked[:, 2]]}
    )


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Guess]
