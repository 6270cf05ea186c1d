"""Feature conjunctions."""

import itertools
import math

from biasengine.plugin import Batch, Feature, InputError, Symbols, hookimpl

_MOST = 1000


def cross(cases: Batch, first: tuple[Feature, ...], *others: tuple[Feature, ...]) -> Batch:
    """Add a feature that matches only where all the named ones do.

    `cross(lemma, prep)` adds `lemma&prep`, whose value is the two values joined by `&`, and nil where
    both are nil. An argument may be a list: `cross(focus, [lemma, type])` adds `focus&lemma`
    and `focus&type`. A glob stands for each feature that it matches, less those that `cross` made. One use
    adds at most 1,000 features. This is ours.
    """
    groups = [_matching(cases, patterns) for patterns in (first, *others)]
    if math.prod(map(len, groups)) > _MOST:
        raise InputError(f"`cross` would add more than the limit of {_MOST:,} features", "Name fewer.")
    added: dict[str, Symbols] = {}
    for names in itertools.product(*groups):
        if len(set(names)) == len(names):
            values = cases.column(names[0]).map(_escaped)
            for name in names[1:]:
                values = values.join(cases.column(name).map(_escaped))
            added["&".join(names)] = values
    return cases.with_features(added)


def _matching(cases: Batch, patterns: tuple[str, ...]) -> list[str]:
    """A plain name counts even where the batch lacks it, since it is then nil in every case."""
    names = set()
    for pattern in patterns:
        if pattern in cases.names or not set(pattern) & set("*?["):
            names.add(pattern)
        else:
            trained = itertools.compress(cases.names[: cases.trained], cases.select(pattern))
            names.update(name for name in trained if "&" not in name)
    return sorted(names)


def _escaped(value: str) -> str:
    """Keeps `a&` with `b` apart from `a` with `&b`."""
    return value.replace("\\", "\\\\").replace("&", "\\&")


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [cross]
