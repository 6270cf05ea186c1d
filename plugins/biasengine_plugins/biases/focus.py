"""Focus of attention."""

from biasengine.plugin import Batch, Feature, Proposal, hookimpl


def focus(cases: Batch, *features: Feature) -> Proposal:
    """1 for the named features, even where they are nil, and no proposal for the rest (Cardie 1996).

    Scale it to draw attention: `focus(word, "prev*")*3`.
    """
    return Proposal(1, where=cases.select(*features))


def subject(cases: Batch) -> Proposal:
    """Subject accessibility: `focus(s)` (Cardie 1996)."""
    return focus(cases, "s")


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [focus, subject]
