"""Which training cases are held out together, while a plan is chosen or calibrated."""

import math

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, Hashes, Ints, Symbols, repeated_rows
from biasengine_plugins.maths.numbers import has_measurements, numbers_of

_ODD = np.uint64(0x9E3779B97F4A7C15)


def _scrambled(hashes: Hashes) -> Hashes:
    hashes = (hashes ^ hashes >> np.uint64(32)) * _ODD
    return (hashes ^ hashes >> np.uint64(29)) * _ODD >> np.uint64(8)


def _value_hashes(values: Symbols) -> Hashes:
    """A number is hashed as a float32, so that data of either width are divided alike."""
    numbers = numbers_of(values)
    with np.errstate(over="ignore"):
        hashes = numbers.astype(np.float32).view(np.uint32).astype(np.uint64)
    if (words := np.isnan(numbers) & values.present).any():
        hashes[words] = values[words].hashes()
    return hashes


def case_keys(rows: Batch, classes: Classes) -> Hashes:
    """A seeded hash for each row, whatever the order of rows and columns. Equal keys are held out together.

    Among measurements, equal rows are copies and get one key. Among words, they are separate
    observations, such as a new case may equal too, so each gets a key of its own, unless rows
    repeat far beyond chance.
    """
    keys = np.zeros(len(rows), np.uint64)
    salts = Symbols.of([f"{rows.seed} {name}" for name in rows.names]).hashes()
    for column, salt in enumerate(salts):
        values = rows.values[:, column]
        keys += _scrambled(_value_hashes(values) ^ salt) * values.present
    if (equal := repeated_rows(rows, classes)) is not None:
        lowest = np.full(len(rows), keys.max())
        np.minimum.at(lowest, equal, keys)  # they may differ in a row number
        return _scrambled(lowest[equal])
    if has_measurements(rows):
        return _scrambled(keys)
    keys += _value_hashes(Symbols.of(classes.names))[classes.codes]
    order = np.lexsort(
        [classes.weights_or_ones(), *([] if classes.groups is None else [classes.groups]), keys]
    )
    keys[order] += (np.arange(len(keys)) - keys[order].searchsorted(keys[order])).astype(np.uint64)
    return _scrambled(keys)


def groups_to_hold_out(classes: Classes) -> Ints | None:
    """The cases' groups, if there are enough of them to hold one out."""
    return classes.groups if classes.groups is not None and np.ptp(classes.groups) else None


def balanced(weights: Floats, groups: Ints, power: float = 0.5) -> Floats:
    """Weights with the same sum, in which each group's total goes as its old one to this `power`."""
    changed = weights * np.bincount(groups, weights)[groups] ** (power - 1)
    return np.asarray(changed * (math.fsum(weights) / math.fsum(changed)))
