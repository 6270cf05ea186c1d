"""Choosing features by name."""

from biasengine.plugin import Batch, Bools, Feature, Floats, hookimpl


def keep(cases: Batch, weights: Floats, *features: Feature) -> Bools:
    """Keep only the features with these names or quoted globs: `keep(s, "np*")`.

    A word keeps all its tags besides, unless one of them is named here in full.
    """
    stored_tags = set(cases.tags or ()).intersection(cases.names[: cases.trained])
    return cases.select(*features) | (cases.is_tag & stored_tags.isdisjoint(features))


def drop(cases: Batch, weights: Floats, *features: Feature) -> Bools:
    """Discard the features with these names or quoted globs: `drop("last-*")`."""
    return ~cases.select(*features)


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [keep, drop]
