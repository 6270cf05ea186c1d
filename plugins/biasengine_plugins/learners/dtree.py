"""A decision tree, through scikit-learn."""

from dataclasses import dataclass

from biasengine.plugin import Learner, Problems, State, Training, Votes, hookimpl, import_extra
from biasengine_plugins.learners._trees import Limit, fit_trees, tree_votes


@dataclass(frozen=True)
class Dtree(Learner):
    """A CART tree (Breiman et al. 1984) that asks "has this feature this value?". Its leaf's cases vote.

    A feature without weight in a case answers no to every question; the size of a weight is ignored.
    A leaf holds at least `least` cases, and no path is longer than `depth`.
    Fitting needs the extra `sklearn`.
    """

    least: Limit = 2
    depth: Limit | None = None

    def fit(self, training: Training) -> State:
        tree = import_extra("sklearn.tree", "sklearn").DecisionTreeClassifier
        return fit_trees(tree(min_samples_leaf=self.least, max_depth=self.depth), training)

    def apply(self, state: State, problems: Problems) -> Votes:
        return tree_votes(state, problems)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Dtree]
