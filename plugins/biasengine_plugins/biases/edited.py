"""Forgetting the exceptions."""

from biasengine.plugin import Bools, Count, StoredCases, hookimpl


def edited(cases: StoredCases, k: Count = 3) -> Bools:
    """Drop each stored case that its `k` nearest others vote against (Wilson 1972).

    A case stays if the vote is tied. All cases are judged before any is dropped.
    """
    return ~cases.outvoted(k)


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [edited]
