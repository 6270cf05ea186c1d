"""The bias expression that does what the flags say."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Batch, InputError, notice
from biasengine_plugins.timbl._flags import Options
from biasengine_plugins.timbl._weights import BIASES

_VOTES = {"ID": "inverse", "IL": "linear", "ED": "exponential"}
NO_WEIGHT = 1e-300
"""TiMBL answers even if no feature has weight, where a plan would be refused. This is as good as none."""


def letters_of(options: Options, rows: Batch) -> list[str]:
    """Each feature's metric. One that cannot be numeric takes the global metric."""
    letters = [options.metric] * len(rows.names)
    named: set[int] = set()
    for letter, first, last in options.metrics:
        if last > len(letters):
            raise InputError(f"`-m` names feature {last}", f"There are {len(letters)} features.")
        if twice := named.intersection(range(first, last + 1)):
            raise InputError(f"`-m` names feature {min(twice)} twice", "Give it one metric.")
        named.update(range(first, last + 1))
        letters[first - 1 : last] = letter * (last + 1 - first)
    for column, letter in enumerate(letters):
        if letter == "N" and not (width := np.ptp(rows.values[:, column].numbers())) >= 2.0**-52:
            letters[column] = "O" if options.metric in "NI" else options.metric
            why = "not all numbers" if np.isnan(width) else "constant"
            notice(f"feature {column + 1} is {why}, so it takes the metric {letters[column]}")
    if set(letters) == {"I"}:
        raise InputError("`-m` ignores every feature", "Keep at least one.")
    return letters


def _call(name: str, *arguments: object, **keywords: object) -> str:
    given = [
        *map(str, arguments),
        *(f"{key}={value}" for key, value in keywords.items() if value is not None),
    ]
    return f"{name}({', '.join(given)})" if given else name


def _features(letters: Sequence[str], wanted: str) -> list[str]:
    return [f"f{number}" for number, letter in enumerate(letters, 1) if letter == wanted]


def _listing(items: Sequence[str]) -> str | None:
    return None if not items else items[0] if len(items) == 1 else f"[{', '.join(items)}]"


def _unless(value: object, default: object) -> object:
    return None if value == default else value


def expression(options: Options, letters: Sequence[str], weights: Sequence[float]) -> str:
    numeric, ignore = _listing(_features(letters, "N")), _listing(_features(letters, "I"))
    bins = _unless(options.bins, 20) if numeric else None
    recomputed = options.leave_one_out and not options.sloppy
    if not any(weights) and (options.weights_from or not recomputed):
        plan = f"{NO_WEIGHT}*uniform"
    elif options.weighting == "nw" and not options.weights_from:
        plan = "uniform"
    elif options.weights_from or options.sloppy:
        plan = " + ".join(f"{weight!r}*focus(f{number})" for number, weight in enumerate(weights, 1))
    else:
        plan = _call(BIASES[options.weighting], numeric=numeric, bins=bins, timbl="true")
        plan += "" if any(weights) else f" + {NO_WEIGHT}*uniform"
    if options.igtree:
        return f"{plan} -> {_call('igtree', ties='timbl', ignore=ignore)}"
    learner = _call(
        "knn",
        k=_unless(options.k, 1),
        metric=_listing(_metrics(options, letters)),
        vote=_VOTES.get(options.vote),
        decay=_unless(options.decay, 1),
        power=_unless(options.power, 1),
        ties="timbl",
        exact="true" if options.exact else "false" if options.k == 1 and "n" in options.levels else None,
        ignore=ignore,
        bins=bins,
    )
    return f"{plan} -> {learner}"


def _metrics(options: Options, letters: Sequence[str]) -> list[str]:
    least = {"least": _unless(options.least, 1)}
    calls: dict[str, tuple[str, dict[str, object]]] = {
        "O": ("overlap", {}),
        "M": ("mvdm", least),
        "J": ("jeffrey", least),
        "N": ("numeric", {}),
        "L": ("levenshtein", {"timbl": "true"}),
    }
    usual = options.metric if options.metric in letters and options.metric != "I" else "O"
    return [
        _call(name, *(() if letter == usual else _features(letters, letter)), **keywords)
        for letter, (name, keywords) in sorted(calls.items(), key=lambda pair: pair[0] != usual)
        if letter in letters and not letter == usual == "O"
    ]
