"""Weights by shared variance."""

from biasengine.plugin import hookimpl
from biasengine_plugins.maths.association import Association


class SharedVariance(Association):
    """Weigh each feature by its χ², scaled to lie between 0 and 1 (Cramér's V, squared).

    That is χ² / (cases × (the fewer of its values and the classes - 1)).

    The features in `numeric` are first cut into `bins` runs of equally many different numbers. With
    `timbl=true` the sums run in TiMBL's order, which changes at most the last digits.
    """

    name = "shared_variance"


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [SharedVariance]
