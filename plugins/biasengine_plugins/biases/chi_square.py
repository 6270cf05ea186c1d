"""Weights by the χ² statistic."""

from biasengine.plugin import hookimpl
from biasengine_plugins.maths.association import Association


class ChiSquare(Association):
    """Weigh each feature by the χ² of its values against the classes (White and Liu 1994).

    That is Σ (observed - expected)² / expected, over all pairs of a value and a class.

    The features in `numeric` are first cut into `bins` runs of equally many different numbers. With
    `timbl=true` the sums run in TiMBL's order, which changes at most the last digits.
    """

    name = "chi_square"


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [ChiSquare]
