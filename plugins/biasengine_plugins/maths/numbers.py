"""Which features hold numbers, and how those numbers lie."""

from collections.abc import Iterable, Sequence

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, Ints, State, Symbols, Training, notice, show_value

GREATEST = 1e100
_MOST_WORDS = 3
"""Such as `NA` and `?`, in a column of numbers."""
_SAMPLE = 64
_SOME_VALUES, _MANY_VALUES = 8, 32
_KNOTS = 256
_SKEWED = 1.5
_MOST_NAMED = 6


def numbers_of(values: Symbols) -> Floats:
    """The values as numbers; NaN for nil, for a word, and for a number beyond ±1e100."""
    numbers = values.numbers()
    if (
        np.fmax.reduce(numbers, None, initial=0) > GREATEST
        or np.fmin.reduce(numbers, None, initial=0) < -GREATEST
    ):
        return np.where(np.abs(numbers) <= GREATEST, numbers, np.nan)
    return numbers


def class_numbers(classes: Classes) -> Floats:
    """Each case's numeric class."""
    return Symbols.of(classes.names).numbers()[classes.codes]


def different_numbers(values: Symbols) -> Floats:
    """The different numbers in a column of numbers, in rising order; none for a column of words.

    A column of numbers has more numbers than words, and at most three different words.
    """
    for some in values[:: len(values) // _SAMPLE + 1], values:  # most columns of words show in a few rows
        numbers = numbers_of(some)
        words = some.codes[np.isnan(numbers) & some.present]
        if len(np.unique(words)) > _MOST_WORDS:
            return np.empty(0)
    numbers = numbers[~np.isnan(numbers)]
    return np.unique(numbers) if len(numbers) > len(words) else np.empty(0)


def is_numeric(values: Symbols) -> bool:
    """Whether a column holds three or more different numbers. Two are as well compared as words."""
    return len(different_numbers(values)) > 2


def is_measurement(rows: Batch, column: int) -> bool:
    """Whether a column holds mostly fractions, of which half, or at least 32, are different."""
    values = rows.values[:, column]
    found = different_numbers(values)
    if len(found) < 3 or 2 * np.count_nonzero(found % 1) < len(found):
        return False
    if len(found) >= min(_MANY_VALUES, np.count_nonzero(values.present) / 2):
        return True
    # Rows that are repeated whole, in place of weights, do not make their values recur.
    return len(found) >= _SOME_VALUES and 2 * len(found) >= len(np.unique(rows.codes[values.present], axis=0))


def has_measurements(rows: Batch) -> bool:
    """Whether any feature of `rows` is a measurement."""
    return any(is_measurement(rows, column) for column in range(len(rows.names)))


def report_measurements(training: Training, columns: Ints) -> None:
    """Give a notice of measurements with weight among these `columns`, which are compared as words."""
    rows = training.rows
    found = training.shared(
        ("measurements", columns.tobytes()),
        lambda: [c for c in columns.tolist() if is_measurement(rows, c)],
    )
    weights = training.weigh(rows) if found else np.zeros(0)
    if names := sorted(rows.names[column] for column in found if weights[:, column].any()):
        some = show_value(names[0]) + ", …" * (len(names) > 1)
        notice(
            f"measurements are compared as words, which match only if they are equal: {listed(names)}."
            f" Use the plan `auto`, or `-> knn(metric=numeric({some}))`"
        )


def listed(features: Sequence[str]) -> str:
    """The first few of some `features`, for a notice."""
    return ", ".join(f"`{name}`" for name in features[:_MOST_NAMED]) + ", …" * (len(features) > _MOST_NAMED)


def moments(numbers: Floats, weights: Floats) -> tuple[float, float, bool]:
    """The known `numbers`' weighted mean, standard deviation (1 for 0), and whether they are skewed."""
    known = np.flatnonzero(~np.isnan(numbers))
    if not len(known):
        return 0.0, 1.0, False
    known = known[np.lexsort((weights[known], numbers[known]))]  # the order of the rows must not show
    numbers, weights = numbers[known], weights[known]
    mean = np.average(numbers, weights=weights)
    deviation = np.average((numbers - mean) ** 2, weights=weights) ** 0.5 if np.ptp(numbers) else 0.0
    scores = (numbers - mean) / (deviation or 1.0)
    skew = np.average(scores * scores * scores, weights=weights)
    return float(mean), float(deviation or 1.0), bool(abs(skew) > _SKEWED)


def percentile_knots(numbers: Floats, weights: Floats) -> Floats:
    """2 × knots: at most 256 of the known `numbers`, and the share of all weight that lies below each."""
    known = ~np.isnan(numbers)
    if not known.any():
        return np.zeros((2, 1))
    found, places = np.unique(numbers[known], return_inverse=True)
    totals = np.bincount(places, weights[known])
    shares = ((totals.cumsum() - totals / 2) / totals.sum()).round(9)
    kept = np.unique(np.linspace(0, len(found) - 1, _KNOTS).round().astype(int))
    return np.stack([found[kept], shares[kept]])


def percentiles(numbers: Floats, knots: Floats) -> Floats:
    """Where `numbers` lie among those that gave the `knots`, from 0 to 1."""
    return np.where(np.isnan(numbers), np.nan, np.interp(numbers, knots[0], knots[1]))


def report_words(
    state: State,
    features: Iterable[str],
    values: Symbols,
    numbers: Floats,
    outcome: str = "differs from all others",
) -> None:
    """Give a notice for each of `features` whose `values` (rows × features) hold a word in place of a number.

    `numbers` are those values as numbers. The cache of `state` keeps each word from being reported twice.
    """
    odd = np.isnan(numbers)
    if not odd.any():
        return
    odd &= values.present
    reported = state.setdefault("_cache", {}).setdefault("reported", set())
    for column, feature in enumerate(features):
        if new := {(feature, word) for word in values[odd[:, column], column]} - reported:
            reported |= new
            notice(
                f"`{feature}` holds `{min(new)[1][:40]}`, which is no number and so {outcome};"
                " correct it, or name it with --missing"
            )
