"""Old cases fade."""

from biasengine.plugin import Floats, StoredCases, Weight, hookimpl, needs


@needs("order")
def forgetting(cases: StoredCases, rate: Weight) -> Floats:
    """Multiply each stored case's weight by (1 + age)^-`rate`: the power law (Anderson and Schooler 1991).

    A case's age is the number of later cases that are still in the store.
    """
    return cases.weights * (1.0 + cases.age) ** -rate


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [forgetting]
