"""Conjunctions: features that count only together, as `cross` and the linear models' `pairs` name them."""

import itertools
import math
from collections.abc import Iterable, Sequence

from biasengine.plugin import Batch, InputError, choices, notice

Conjunction = tuple[str, ...]
"""The names of its features."""
_MOST = 1000


def name_of(conjunction: Sequence[str]) -> str:
    """What a conjunction is called, such as `word&next1`."""
    return "&".join(conjunction)


def crossed(cases: Batch, groups: Iterable[Sequence[str]]) -> list[Conjunction]:
    """Every way to take one feature from each of the `groups` of names and globs, and none twice."""
    members = [_matching(cases, patterns) for patterns in groups]
    if math.prod(map(len, members)) > _MOST:
        raise InputError(f"this would cross more than the limit of {_MOST:,} features", "Name fewer.")
    return [names for names in itertools.product(*members) if len(set(names)) == len(names)]


def written(cases: Batch, texts: Iterable[str]) -> list[Conjunction]:
    """The conjunctions that `texts` stand for. `a & b c` means what `cross(a, [b, c])` does."""
    found = []
    for text in texts:
        # A space separates names, unless the whole is a feature's name.
        parts = [part.strip() for part in text.split("&")]
        named = crossed(cases, ([part] if part in cases.names else part.split() or [""] for part in parts))
        for name in sorted(set().union(*named) - set(cases.names)):
            notice(f"no case has `{name}`, of the pair `{text}`. {choices(name, cases.names, 'features')}")
        found += named
    return found


def _matching(cases: Batch, patterns: Sequence[str]) -> list[str]:
    """A plain name counts even where the batch lacks it, since it is then nil in every case."""
    names = set()
    for pattern in patterns:
        if pattern in cases.names or not set(pattern) & set("*?["):
            names.add(pattern)
        else:
            trained = itertools.compress(cases.names[: cases.trained], cases.select(pattern))
            names.update(name for name in trained if "&" not in name)
    return sorted(names)
