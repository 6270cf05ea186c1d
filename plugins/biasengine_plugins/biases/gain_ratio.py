"""Weights by gain ratio."""

from biasengine.plugin import hookimpl
from biasengine_plugins.maths.association import Association


class GainRatio(Association):
    """Weigh each feature by its information gain over the entropy of its values (Quinlan 1993).

    This is TiMBL's default, and a good first choice for a table.

    The features in `numeric` are first cut into `bins` runs of equally many different numbers. With
    `timbl=true` the sums run in TiMBL's order, which changes at most the last digits.
    """

    name = "gain_ratio"


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [GainRatio]
