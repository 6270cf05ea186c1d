"""Which cases are remembered, and how strongly, as a formula says."""

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Floats, Formula, Ints, StoredCases, Symbols, hookimpl, needs


@needs("order")
def stored(cases: StoredCases, formula: Formula) -> Floats:
    """Keep the stored cases for which a condition holds, or multiply their weights by a number.

    `stored(Modality == "spoken")` remembers only speech, and `stored((1 + @age)**-0.5)` forgets. The formula
    may read a case's features, its `@weight` so far, its `@class` (also by that column's name), and its
    `@age`: how many of these cases were stored after it. Nil leaves a weight as it is.
    """
    case = np.arange(len(cases)) if cases.rows.source is None else cases.rows.source
    classes = cases.classes.texts()
    supplied: dict[str, Floats | Ints | Symbols] = {
        "weight": cases.weights[case],
        "age": cases.age[case],
        "class": classes[case],
    }
    columns = {cases.rows.class_columns[0]: classes[case]}
    state = formula.fit(cases.rows, supplied, cases.weights[case], columns=columns)
    result = formula.evaluate(cases.rows, supplied, state, columns=columns)
    is_condition = (
        result.kind == "value" and result.present.any() and np.isnan(result.numbers(strict=False)).all()
    )
    of_rows = np.nan_to_num(result.truths() if is_condition else result.amounts("weight"), nan=1)
    factors = np.ones(len(cases))
    factors[case] = of_rows
    if (factors[case] != of_rows).any():
        hint = "Read only features that all the candidates of a case share."
        raise ExpressionError("this differs between the rows of one case", hint, span=formula.span)
    return cases.weights * factors


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [stored]
