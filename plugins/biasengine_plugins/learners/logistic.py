"""Logistic regression, through scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Between,
    Learner,
    Problems,
    State,
    Training,
    Votes,
    hookimpl,
    import_extra,
    notice,
)
from biasengine_plugins.learners._indicators import examples, indicators
from biasengine_plugins.maths.linear import summed

_STEPS = 1000


@dataclass(frozen=True)
class Logistic(Learner):
    """Multinomial logistic regression on one indicator per value. The votes are its probabilities.

    An indicator is scaled by its feature's weight over the case's heaviest, in training and in problem
    cases alike. So a lighter feature is penalised more, and one without weight is absent. A larger `c`
    weakens the L2 penalty. Fitting needs the extra `sklearn`.
    """

    c: Annotated[float, Between(1e-6, 1e6)] = 1.0

    def fit(self, training: Training) -> State:
        linear = import_extra("sklearn.linear_model", "sklearn")
        data = examples(training, scaled=True)
        labels = np.unique(data.classes)
        # The last row stays 0, for a value that is unknown or has no weight.
        coefficients, intercepts = np.zeros((data.matrix.shape[1] + 1, len(labels))), np.zeros(len(labels))
        if len(labels) > 1:
            # BLAS adds in another order on more threads.
            with import_extra("threadpoolctl", "sklearn").threadpool_limits(1), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                fitted = linear.LogisticRegression(C=self.c, max_iter=_STEPS, tol=1e-6)
                fitted.fit(data.matrix, data.classes)
            if fitted.n_iter_.max() >= _STEPS:
                notice(f"`logistic` had not converged after {_STEPS} steps; a smaller `c` converges sooner")
            last = slice(-len(fitted.intercept_), None)  # two classes share one set of coefficients
            coefficients[:-1, last], intercepts[last] = fitted.coef_.T, fitted.intercept_
        return {
            "encoding": data.encoding,
            "labels": labels,
            "coefficients": coefficients,
            "intercepts": intercepts,
        }

    def apply(self, state: State, problems: Problems) -> Votes:
        found, strength = indicators(state["encoding"], problems)
        scores = summed(state["coefficients"], found, state["intercepts"], strength)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
        votes = Votes.from_table(odds / odds.sum(axis=1, keepdims=True) * strength.any(axis=1, keepdims=True))
        return Votes(votes.row, state["labels"][votes.label], votes.amount)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Logistic]
