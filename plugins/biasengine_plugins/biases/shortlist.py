"""Keep only the candidates that a linear ranker finds plausible."""

import itertools

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Contributions,
    Feature,
    Floats,
    Ints,
    Relabelled,
    State,
    Symbols,
    Weight,
    hookimpl,
    needs,
)
from biasengine_plugins.linear.model import Examples, Trainer
from biasengine_plugins.linear.terms import UNIT, contributions_of, places_of, summed, terms_of
from biasengine_plugins.maths.folds import case_hashes, case_starts, folds

_STEPS = 8
"""`lead` is rounded to eighths."""
_LONGEST_LEAD = 6


@needs("candidates")
class Shortlist:
    """Rank each case's candidates with a linear model, and keep the best for the neighbours to vote on.

    The model has a coefficient for each value of the `features`, by default all, and of `pairs` such as
    `"focus&lemma"`, with an L2 `penalty`. A case keeps its two best candidates, and any others whose sum is
    within `margin` of the best. They keep the features in `keep`, and gain `lead`: how far their sum lies
    above their best rival's, up to ±6. Five models each leave out a fifth of the stored cases and rank that
    fifth; their mean ranks new cases. The model file is far smaller than with `cross` and `metric=learned`,
    and opens sooner. This is ours.
    """

    uses_case_weights = True

    def __init__(
        self,
        features: tuple[Feature, ...] = ("*",),
        pairs: tuple[str, ...] = (),
        penalty: Weight = 1.0,
        margin: Weight = 2.5,
        keep: tuple[Feature, ...] = ("*",),
    ) -> None:
        self.features, self.pairs, self.keep = features, pairs, keep
        self.trainer, self.margin = Trainer(penalty=penalty), margin

    def fit(self, cases: Batch, classes: Classes) -> State:
        terms = [term for term in terms_of(cases, self.features, self.pairs) if _varies(term, cases)] or [[]]
        examples = Examples(terms, cases, classes, ranks=True)

        def order(fold: int) -> Ints:
            # By their content, class included, so that the order of the rows changes nothing.
            content = cases.tiebreak([f"order{fold}"])[:, 0] >> (examples.targets >= 0).astype(np.uint64)
            return case_hashes(cases, content).argsort(kind="stable")

        mean, stored = self.trainer.out_of_fold(examples, folds(cases, groups=classes.groups), order)
        coefficients = np.rint(mean).astype(np.int32)
        return {"terms": terms, "keys": examples.keys, "coefficients": coefficients, "stored": stored[:, 0]}

    def apply(self, state: State, cases: Batch) -> Relabelled:
        return self._best(cases, _sums(state, cases))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Relabelled:
        return self._best(cases, state["stored"])

    def contributions(self, state: State, cases: Batch) -> list[Contributions]:
        """For each candidate that is kept, what each feature and each pair adds to its sum."""
        kept, _ = self._kept(cases, _sums(state, cases))
        return contributions_of(state, cases.take(kept), ["yes"])

    def _kept(self, cases: Batch, sums: Ints) -> tuple[Ints, Floats]:
        """The rows that are kept, and each one's lead."""
        starts = case_starts(cases)
        first, sizes = starts[:-1], np.diff(starts)
        case = np.arange(len(first)).repeat(sizes)
        ranked = sums[np.lexsort((-sums, case))] / UNIT
        best, second = ranked[first], np.where(sizes > 1, ranked[first + (sizes > 1)], -np.inf)
        own = sums / UNIT
        kept = np.flatnonzero(own >= np.minimum(best - self.margin, second)[case])
        return kept, (own - np.where(own == best[case], second[case], best[case]))[kept]

    def _best(self, cases: Batch, sums: Ints) -> Relabelled:
        kept, lead = self._kept(cases, sums)
        rounded = np.rint(lead.clip(-_LONGEST_LEAD, _LONGEST_LEAD) * _STEPS) / _STEPS + 0.0
        rows = cases.with_columns([*itertools.compress(cases.names, cases.select(*self.keep))]).take(kept)
        return Relabelled(rows.with_features({"lead": Symbols.of(rounded)}), kept)


def _varies(term: list[str], cases: Batch) -> bool:
    """Whether a term tells any two candidates of a case apart. If not, it cannot rank them."""
    within = np.ones(len(cases), bool)
    within[case_starts(cases)[:-1]] = False
    return any((np.diff(cases.column(name).codes) != 0)[within[1:]].any() for name in term)


def _sums(state: State, cases: Batch) -> Ints:
    return np.asarray(summed(state["coefficients"], places_of(state, cases), np.int32(0))[:, 0])


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Shortlist]
