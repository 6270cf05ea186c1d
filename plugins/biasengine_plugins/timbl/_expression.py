"""The bias expression that does what the flags say."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import InputError, Symbols, notice, show_value
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl._instances import EXEMPLAR, feature_names
from biasengine_plugins.timbl._options import Options
from biasengine_plugins.timbl._weights import BIASES, NUMERIC

NO_WEIGHT = 1e-300
"""TiMBL answers even if no feature has weight, where a plan would be refused. This is as good as none."""
_VOTES = {"ID": "inverse", "IL": "linear", "ED": "exponential"}
_METRICS = {
    **{"O": "overlap", "M": "mvdm", "J": "jeffrey", "S": "jensen_shannon", "L": "levenshtein", "DC": "dice"},
    **{"N": "numeric", "E": "timbl_euclidean", "C": "timbl_cosine", "D": "dot"},
}
BY_CLASS = ("M", "J", "S")
"""The metrics that compare two values by the classes that they go with."""
TABULATED = (*BY_CLASS, "L", "DC")
"""The metrics of which TiMBL reads and writes matrices."""


def letters_of(options: Options, features: int) -> list[str]:
    """Each feature's metric, as `-m` names it."""
    letters = [options.metric] * features
    named: set[int] = set()
    for letter, first, last in options.metrics:
        if last > features:
            notice(f"`-m` names feature {last}, but there are only {features}")
        columns = range(first - 1, min(last, features))
        if twice := named.intersection(columns):
            raise InputError(f"`-m` names feature {min(twice) + 1} twice", "Give it one metric.")
        named.update(columns)
        letters[columns.start : columns.stop] = [letter] * len(columns)
    if set(letters) == {"I"}:
        raise InputError("`-m` ignores every feature", "Keep at least one.")
    return letters


def fitting_letters(options: Options, letters: Sequence[str], values: Symbols) -> list[str]:
    """The same, but a feature that cannot be numeric takes the global metric."""
    fitting = list(letters)
    for column, letter in enumerate(letters):
        if letter not in NUMERIC or (width := np.ptp(values[:, column].numbers())) >= EPSILON:
            continue
        if letter not in ("C", "D"):
            fitting[column] = "O" if options.metric in (*NUMERIC, "I") else options.metric
            why = "not all numbers" if np.isnan(width) else "constant"
            notice(f"feature {column + 1} is {why}, so it takes the metric {fitting[column]}")
        elif np.isnan(width):
            message = f"`-m{letter}` needs numbers, and feature {column + 1} has other values"
            raise InputError(message, f"Ignore it: -m{letter}:I{column + 1}")
    return fitting


def _call(name: str, *arguments: object, **keywords: object) -> str:
    given = [
        *(str(argument) for argument in arguments if argument is not None),
        *(f"{key}={value}" for key, value in keywords.items() if value is not None),
    ]
    return f"{name}({', '.join(given)})" if given else name


def _features(letters: Sequence[str], *wanted: str) -> list[str]:
    return [f"f{number}" for number, letter in enumerate(letters, 1) if letter in wanted]


def _listing(items: Sequence[str]) -> str | None:
    return None if not items else items[0] if len(items) == 1 else f"[{', '.join(items)}]"


def _unless(value: object, default: object) -> object:
    return None if value == default else value


def _quoted(path: str) -> str | None:
    return show_value(path) if path else None


def _bins(options: Options, letters: Sequence[str]) -> object:
    return _unless(options.bins, 20) if _features(letters, *NUMERIC) else None


def written_out(weights: Sequence[float]) -> str:
    """The weighting that gives just these weights."""
    if not any(weights):
        return f"{NO_WEIGHT}*uniform"
    return " + ".join(f"{weight!r}*focus(f{number})" for number, weight in enumerate(weights, 1))


def by_name(options: Options, letters: Sequence[str], weightless: bool) -> str:
    """The weighting that learns what `-w` asks for. `weightless` says that it gives every feature 0."""
    if options.weighting in BIASES:
        numeric = _listing(_features(letters, *NUMERIC))
        plan = _call(BIASES[options.weighting], numeric=numeric, bins=_bins(options, letters), timbl="true")
    else:
        plan = "uniform" if options.weighting == "nw" else "standard_deviation(timbl=true)"
    if options.diversify and not weightless:
        plan += f" | {_call('diversify', ignore=_listing(_features(letters, 'I')))}"
    return f"{plan} + {NO_WEIGHT}*uniform" if weightless else plan


def learner(
    options: Options, letters: Sequence[str], order: Sequence[int] | None, exemplars: bool, bootstrap: int
) -> str:
    """The learner. `order` is the features' order, unless that is the one which the learner would find."""
    names = feature_names(len(letters))
    ordered = None if order is None else _listing([names[column] for column in order])
    ignore = _listing([*_features(letters, "I"), *[EXEMPLAR] * exemplars])
    if options.igtree:
        return _call("igtree", ties="timbl", ignore=ignore, order=ordered)
    in_tree = options.algorithm.startswith("TRIBL")
    knn = _knn(options, letters, None if in_tree else ordered, ignore, exemplars)
    if in_tree:
        return _call(options.algorithm.lower(), options.tribl_depth or None, knn, order=ordered)
    if bootstrap:
        return _call(
            "ib2", bootstrap, knn, reweigh=None if options.weights_from else BIASES.get(options.weighting)
        )
    return knn


def _knn(
    options: Options, letters: Sequence[str], order: str | None, ignore: str | None, exemplars: bool
) -> str:
    each = _VOTES.get(options.vote)
    decay = {"decay": _unless(options.decay, 1), "power": _unless(options.power, 1)}
    voting = {"vote": each, **decay, "ties": "timbl", "bins": _bins(options, letters)}
    if order or options.random_ties:
        rule = each and _call(each, **decay)
        random = "true" if options.random_ties else None
        voting = {"vote": _call("timbl", rule, bins=voting["bins"], order=order, random=random)}
    never_exact = options.lists_neighbours or options.metric in ("C", "D")
    in_tribl = options.algorithm == "TRIBL" and options.k == 1 and not never_exact
    exact = in_tribl or (options.exact and not options.neighbours_only and options.metric not in ("C", "D"))
    return _call(
        "knn",
        k=_unless(options.k, 1),
        metric=_listing([*_metrics(options, letters), *[f"exemplar({EXEMPLAR})"] * exemplars]),
        **voting,
        exact="true" if exact else "false" if options.k == 1 and never_exact else None,
        ignore=ignore,
    )


def _metrics(options: Options, letters: Sequence[str]) -> list[str]:
    usual = options.metric if options.metric in letters and options.metric != "I" else "O"
    return [
        metric_of(options, letter, () if letter == usual else _features(letters, letter))
        for letter in sorted(_METRICS, key=lambda letter: letter != usual)
        if letter in letters and not letter == usual == "O"
    ]


def metric_of(options: Options, letter: str, features: Sequence[str] = ()) -> str:
    """The metric of some features that have this letter; of all, if none are named."""
    matrices = _quoted(options.input_path(options.matrices_from)) if letter in TABULATED else None
    keywords: dict[str, object] = {"timbl": "true"} if letter in ("L", "DC") else {}
    name = _METRICS[letter]
    if letter in BY_CLASS:
        keywords["least"] = _unless(options.least, 1)
        if file := _quoted(options.input_path(options.probabilities_from)):
            name, keywords = "probabilities", {"file": file, "compare": _unless(name, "mvdm"), **keywords}
    if not matrices:
        return _call(name, *features, **keywords)
    otherwise = _call(name, **keywords)
    return _call("matrix", *features, file=matrices, clip=_unless(options.clip, 10), otherwise=otherwise)
