"""Weights by information gain."""

from biasengine.plugin import hookimpl
from biasengine_plugins.maths.association import Association


class InfoGain(Association):
    """Weigh each feature by how much it says about the class (Daelemans and van den Bosch 1992).

    That is H(class) - H(class | value), in bits. It favours features with many values.

    The features in `numeric` are first cut into `bins` runs of equally many different numbers. With
    `timbl=true` the sums run in TiMBL's order, which changes at most the last digits.
    """

    name = "info_gain"


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [InfoGain]
