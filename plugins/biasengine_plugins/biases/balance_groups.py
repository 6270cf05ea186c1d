"""Keeping a large group from deciding everything."""

from typing import Annotated

from biasengine.plugin import Between, Floats, StoredCases, hookimpl
from biasengine_plugins.maths.holdout import balanced


def balance_groups(cases: StoredCases, power: Annotated[float, Between(0, 1)] = 0.5) -> Floats:
    """Under `--group`, give each group a total weight in proportion to its size to this `power`.

    The cases of one speaker or verb are not independent, so a hundred of them tell less about a new group
    than a hundred from different groups do. With 0 all groups weigh the same, and 1 changes nothing. The
    sum of all weights stays. This is ours.
    """
    groups = cases.classes.groups
    return cases.weights if groups is None else balanced(cases.weights, groups, power)


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [balance_groups]
