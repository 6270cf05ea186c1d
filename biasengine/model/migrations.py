"""What a model of an earlier format holds, as the present format holds it."""

from typing import Any

from biasengine.plan.plan import DEFAULT_LEARNER, Plan
from biasengine.store.rows import RowStore


def from_format_1(fitted: dict[str, Any], plan: Plan) -> dict[str, Any]:
    """The unpacked `fitted` part of a model of format 1, where the state of `knn` was a dictionary."""
    learner = fitted["learner"]
    if plan.learner.offer.qualified == DEFAULT_LEARNER:
        renamed = {"renumbered": "class_order", "shelf": "segment"}
        learner = RowStore(**{renamed.get(key, key): value for key, value in learner.items()})
    return {**fitted, "learner": learner}
