"""A distance along the directions that tell the classes apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Batch, Between, Classes, Floats, Metric, State, Weight, hookimpl
from biasengine_plugins.linear import ridge


@dataclass(frozen=True)
class Discriminant(Metric):
    """Whole cases are near each other where a linear model gives them like scores.

    The model is a ridge regression, with this L2 `penalty`, from the features that have weight to each class
    or to a numeric class. The difference in its scores, times `weight` and the problem case's greatest
    weight, is added to the distance. Each feature keeps its own metric besides. It takes at most 32 classes
    and 1,000 features. This is ours.
    """

    weight: Weight = 1.0
    penalty: Annotated[float, Between(1e-3, 1e12)] = 10.0

    claims_features = False
    uses_case_weights = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        outputs = 1 if classes.numeric else len(classes.labels)
        if outputs > ridge.MOST_CLASSES or len(features) > ridge.MOST_FEATURES:
            raise ExpressionError(
                f"`discriminant` takes at most {ridge.MOST_CLASSES} classes and {ridge.MOST_FEATURES:,}"
                f" features, and these cases have {outputs:,} and {len(features):,}",
                "Leave it out, or name the features that it is to use.",
            )
        weights = classes.weights_or_ones()
        encodings = ridge.choose_inputs(rows, features, weights)
        sums = ridge.products(encodings, rows, ridge.targets(classes), weights)
        return {"encodings": encodings, "coefficients": ridge.solve(sums, self.penalty)[1:]}

    def row_coordinates(self, state: State, rows: Batch, stored: bool) -> Floats:
        # Input by input rather than by BLAS, whose last digits depend on the other rows of the batch.
        scores = np.zeros((state["coefficients"].shape[1], len(rows)))
        columns = (column for encoding in state["encodings"] for column in ridge.inputs(encoding, rows).T)
        for column, coefficients in zip(columns, state["coefficients"], strict=True):
            scores += coefficients[:, None] * column
        return self.weight * scores.T


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Discriminant]
