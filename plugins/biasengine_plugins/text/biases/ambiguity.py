"""Describe words by the classes that they can have."""

import itertools
from typing import Annotated

import numpy as np

from biasengine.plugin import Batch, Between, Classes, Feature, State, Symbols, Vocabulary, hookimpl
from biasengine_plugins.maths.folds import FOLDS, folds

UNKNOWN = "(unknown)"


class Ambiguity:
    """Add the ambiguity classes of words (Cutting et al. 1992; Daelemans et al. 1996).

    It counts the classes of each value of `feature`, and looks up that feature and the `others`. Each
    gets two new features: `NAME-classes`, the classes with more than `share` of the word's cases, the
    commonest first (`NOUN/VERB`); and `NAME-usual`, the commonest alone. A new word is `(unknown)`. A stored
    case is described by the counts of the other four of five folds, so that rare words are unknown there
    too, and a new word finds neighbours among them. The folds keep groups whole, such as documents.
    """

    uses_case_weights = True

    def __init__(
        self,
        feature: Feature,
        others: tuple[Feature, ...] = (),
        share: Annotated[float, Between(0, 1)] = 0.05,
    ) -> None:
        self.feature, self.others, self.share = feature, others, share

    def fit(self, cases: Batch, classes: Classes) -> State:
        words = Vocabulary(cases.column(self.feature).distinct()[0], normalise=False)
        others = sorted(itertools.compress(cases.names, cases.select(*self.others)))
        state = {"words": words, "features": list(dict.fromkeys([self.feature, *others]))}
        return state | self._entries(words, cases.column(self.feature), classes)

    def apply(self, state: State, cases: Batch) -> Batch:
        return cases.with_features(_looked_up(state, cases))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        fold, words = folds(cases, groups=classes.groups), cases.column(self.feature)
        narrow, parts = cases.with_columns(state["features"]), []
        for held_out in (fold == number for number in range(FOLDS)):
            entries = self._entries(state["words"], words[~held_out], classes.take(~held_out))
            parts.append(_looked_up(state | entries, narrow.take(held_out)))
        back = np.argsort(np.argsort(fold, kind="stable"))
        return cases.with_features(
            {name: Symbols.concatenate([part[name] for part in parts])[back] for name in parts[0]}
        )

    def _entries(self, known: Vocabulary, words: Symbols, classes: Classes) -> dict[str, Symbols]:
        """`classes` and `usual` for each code of `known`, and last for a new word."""
        names, size = classes.names, len(classes.labels)
        counted = words.present & classes.answerable
        codes = words.codes_in(known)[counted].astype(np.int64)
        pairs, places = np.unique(codes * size + classes.codes[counted], return_inverse=True)
        weights = classes.weights_or_ones()[counted]
        counts = np.bincount(places, weights)
        order = np.lexsort([-counts, pairs // size])
        is_usual = np.zeros(len(pairs), bool)
        is_usual[order[np.unique(pairs[order] // size, return_index=True)[1]]] = True
        is_other = ~is_usual & (counts > self.share * np.bincount(codes, weights)[pairs // size])
        usual = ["", *[UNKNOWN] * len(known)]
        for word, label in np.column_stack(np.divmod(pairs[is_usual], size)).tolist():
            usual[word] = names[label]
        every = usual.copy()
        for word, label in np.column_stack(np.divmod(pairs[is_other], size)).tolist():
            every[word] += "/" + names[label]
        return {"classes": Symbols.of(every), "usual": Symbols.of(usual)}


def _looked_up(state: State, cases: Batch) -> dict[str, Symbols]:
    codes = {name: cases.column(name).codes_in(state["words"]) for name in state["features"]}
    return {f"{name}-{kind}": state[kind][codes[name]] for name in codes for kind in ("classes", "usual")}


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Ambiguity]
