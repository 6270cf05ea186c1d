"""Feature conjunctions."""

from biasengine.plugin import Batch, Feature, Symbols, hookimpl
from biasengine_plugins.conjunctions import crossed, name_of


def cross(cases: Batch, first: tuple[Feature, ...], *others: tuple[Feature, ...]) -> Batch:
    """Add a feature that matches only where all the named ones do.

    `cross(lemma, prep)` adds `lemma&prep`, whose value is the two values joined by `&`, and nil where
    both are nil. An argument may be a list: `cross(focus, [lemma, type])` adds `focus&lemma`
    and `focus&type`. A glob stands for each feature that it matches, less those that `cross` made. One use
    adds at most 1,000 features. The `pairs` of `guess` and `shortlist` write that list as
    `"focus & lemma type"`. This is ours.
    """
    added: dict[str, Symbols] = {}
    for names in crossed(cases, (first, *others)):
        values = cases.column(names[0]).map(_escaped)
        for name in names[1:]:
            values = values.join(cases.column(name).map(_escaped))
        added[name_of(names)] = values
    return cases.with_features(added)


def _escaped(value: str) -> str:
    """Keeps `a&` with `b` apart from `a` with `&b`."""
    return value.replace("\\", "\\\\").replace("&", "\\&")


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [cross]
