"""A random forest, through scikit-learn."""

from dataclasses import dataclass
from typing import Annotated

from biasengine.plugin import Between, Learner, Problems, State, Training, Votes, hookimpl, import_extra
from biasengine_plugins.learners._trees import Limit, fit_trees, tree_votes


@dataclass(frozen=True)
class Forest(Learner):
    """A random forest (Breiman 2001) of `trees` trees like `dtree`'s. The votes are the mean of theirs.

    Weights count as they do for `dtree`: only whether they are zero. The seed chooses each tree's cases
    and questions. Fitting needs the extra `sklearn`.
    """

    trees: Annotated[int, Between(1, 10_000)] = 100
    least: Limit = 1
    depth: Limit | None = None

    def fit(self, training: Training) -> State:
        forest = import_extra("sklearn.ensemble", "sklearn").RandomForestClassifier
        estimator = forest(
            self.trees, min_samples_leaf=self.least, max_depth=self.depth, n_jobs=training.jobs
        )
        return fit_trees(estimator, training)

    def apply(self, state: State, problems: Problems) -> Votes:
        return tree_votes(state, problems)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Forest]
