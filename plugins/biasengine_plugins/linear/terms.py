"""The terms of a linear model, and the row of coefficients that each of their values has.

A term is a list of features: one, several that count only together, or none for the intercept. A value of a
term goes by a 64-bit hash, its key. Row 0 stands for every value that has no coefficients.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Batch, Contributions, Floats, Hashes, Ints, State, Symbols
from biasengine.retrieval import compiling_pays
from biasengine_plugins.conjunctions import written

UNIT = 1024
"""Coefficients are kept as whole multiples of 1/1024, so that their sum does not depend on its order."""
_ODD = np.uint64(0x9E3779B97F4A7C15)
_COMPARISONS_FOR_A_VALUE = 30
"""NumPy takes about as long to look up a value and add its row as to compare so many values."""


def terms_of(cases: Batch, features: Sequence[str], pairs: Sequence[str]) -> list[list[str]]:
    """The intercept, the features of `cases` that `features` select, and `pairs` such as `word&next1`."""
    single = [[name] for name in itertools.compress(cases.names, cases.select(*features))]
    return [[], *sorted(single), *sorted(map(list, written(cases, pairs)))]


def summed(table: NDArray[Any], places: Ints, start: Any, strengths: Floats | None = None) -> NDArray[Any]:
    """Add up each case's coefficients, from its first feature to its last.

    Parameters
    ----------
    table
        The coefficients, values × outputs.
    places
        Cases × features: the row of `table` for each value.
    start
        The intercept, one number or one for each output. Its type is that of the result.
    strengths
        Cases × features: a factor for each value, by default 1.

    Returns
    -------
    array
        The scores, cases × outputs.
    """
    scores = np.full((len(places), table.shape[1]), start)
    for feature, column in enumerate(places.T):
        scores += table.take(column, axis=0) if strengths is None else table[column] * strengths[:, [feature]]
    return scores


def contributions_of(state: State, cases: Batch, outputs: Sequence[str]) -> list[Contributions]:
    """For each case and each of the `outputs`, what each term adds to its score."""
    names = ["&".join(term) or "(intercept)" for term in state["terms"]]
    tables = ((state["coefficients"][places].T / UNIT).tolist() for places in places_of(state, cases))
    by_output = (zip(outputs, table, strict=True) for table in tables)
    return [{output: dict(zip(names, row, strict=True)) for output, row in rows} for rows in by_output]


def places_of(state: State, cases: Batch) -> Ints:
    """Cases × terms: the row of each value. The dictionary `state` has the `terms` and the sorted `keys`."""
    return _directory(state).find(np.stack(list(_keys(state["terms"], cases)))).T


def value_keys(feature: str, values: Symbols) -> Hashes:
    """The keys of some `values` of a term that is one `feature`."""
    return _name_hashes(((feature,),)) * _ODD + values.hashes()


def coefficients_of(state: State, feature: str, values: Symbols) -> Floats:
    """Values × outputs: the coefficients of some `values` of one `feature`."""
    return np.asarray(state["coefficients"][_directory(state).find(value_keys(feature, values))] / UNIT)


def scores_of(state: State, cases: Batch) -> Ints:
    """Cases × classes: the sums of the whole numbers in `state["coefficients"]`, by `places_of`."""
    terms, coefficients = state["terms"], state["coefficients"]
    if not compiling_pays(len(cases) * len(terms) * _COMPARISONS_FOR_A_VALUE):
        return summed(coefficients, places_of(state, cases), np.int32(0))
    from biasengine_plugins.linear.term_loop import add_scores

    frozen, directory = tuple(map(tuple, terms)), _directory(state)
    names, members = _columns(frozen, cases.names)
    arrays = np.ascontiguousarray(cases.with_columns(names).codes), cases.vocabulary.hashes(), coefficients
    codes, hashes, table = (
        np.broadcast_to(each, each.shape) for each in arrays
    )  # read-only: one compilation
    scores = np.empty((len(cases), coefficients.shape[1]), np.int32)
    scratch = np.empty(len(terms), np.uint64), np.empty(len(terms), np.int32)
    lookup = directory.keys, directory.starts, directory.shift
    add_scores(codes, hashes, members, _name_hashes(frozen), _ODD, lookup, table, scratch, scores)
    return scores


@functools.lru_cache(maxsize=16)
def _columns(terms: tuple[tuple[str, ...], ...], names: tuple[str, ...]) -> tuple[list[str], Ints]:
    """`names` and any other features of the `terms`; and each term's places among them, filled up with -1."""
    every = list(dict.fromkeys(itertools.chain(names, *terms)))
    members = np.full((len(terms), max(map(len, terms))), -1, np.int32)
    for row, term in zip(members, terms, strict=True):
        row[: len(term)] = [every.index(name) for name in term]
    return every, members


def _directory(state: State) -> "_Directory":
    if "_cache" not in state:
        state["_cache"] = _Directory(state["keys"])
    directory: _Directory = state["_cache"]
    return directory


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


def numbered(
    terms: Sequence[Sequence[str]], cases: Batch, weights: Floats | None = None
) -> tuple[Hashes, Ints]:
    """Give rows to the values that occur in the training cases.

    Parameters
    ----------
    terms, cases
        The terms and the training cases.
    weights
        The cases' weights, if they have any.

    Returns
    -------
    keys, places
        The sorted keys that get coefficients, after a 0 for all others; and, as cases × terms, each value's
        place among them.
    """
    found, values = [np.zeros(1, np.uint64)], np.empty((len(terms), len(cases)), np.int32)
    for column, (term, key) in enumerate(zip(terms, _keys(terms, cases), strict=True)):
        distinct, places = np.unique(key, return_inverse=True)
        counts = np.bincount(places, None if weights is None else np.ceil(weights))
        kept = counts >= min(len(term), 2)  # a pair that occurs once is not worth its room
        values[column] = ((kept.cumsum() - 1 + sum(map(len, found))) * kept)[places]
        found.append(distinct[kept])
    keys, places = np.unique(np.concatenate(found), return_inverse=True)
    return keys, np.ascontiguousarray(places.astype(np.int32)[values].T)
