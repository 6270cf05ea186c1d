"""A cognitive bias as a plugin."""

from typing import Annotated

from biasengine.plugin import Batch, Between, Proposal, Weight, hookimpl, needs


@needs("constituents")
def primacy(cases: Batch, boost: Weight = 2.0, fade: Annotated[float, Between(0, 1)] = 0.5) -> Proposal:
    """Favour what was heard first: the primacy end of the serial position curve (Murdock 1962).

    The first constituent gets `boost`, and each later one `fade` times as much as the one before.
    """
    return Proposal(boost * fade ** cases.order.clip(0), where=cases.order >= 0)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [primacy]
