"""A random forest, through scikit-learn."""

from dataclasses import dataclass
from typing import Annotated, Any

from biasengine.plugin import Between, Training, hookimpl, import_extra
from biasengine_plugins.learners._indicators import Examples, examples
from biasengine_plugins.learners._trees import Limit, TreeLearner


@dataclass(frozen=True)
class Forest(TreeLearner):
    """A random forest (Breiman 2001) of `trees` trees like `dtree`'s. The votes are the mean of theirs.

    It asks of a column of `numbers` whether the value lies above a threshold. Weights count as they do for
    `dtree`: only whether they are zero. The seed chooses each tree's cases and questions.
    Fitting needs the extra `sklearn`.
    """

    trees: Annotated[int, Between(1, 10_000)] = 100
    least: Limit = 1
    depth: Limit | None = None
    numbers: bool = True

    def prepare(self, training: Training) -> tuple[Any, Examples]:
        forests = import_extra("sklearn.ensemble", "sklearn")
        forest = forests.RandomForestRegressor if training.classes.numeric else forests.RandomForestClassifier
        estimator = forest(
            self.trees, min_samples_leaf=self.least, max_depth=self.depth, n_jobs=training.jobs
        )
        return estimator, examples(training, "forest", scaled=False, numbers=self.numbers)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Forest]
