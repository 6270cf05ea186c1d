"""Choosing features by name."""

from biasengine.plugin import Batch, Bools, Feature, Floats, hookimpl


def keep(cases: Batch, weights: Floats, *features: Feature) -> Bools:
    """Keep only the features with these names or quoted globs: `keep(s, "np*")`."""
    return cases.select(*features)


def drop(cases: Batch, weights: Floats, *features: Feature) -> Bools:
    """Discard the features with these names or quoted globs: `drop("last-*")`."""
    return ~cases.select(*features)


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [keep, drop]
