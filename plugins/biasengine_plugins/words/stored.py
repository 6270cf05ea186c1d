"""The stored words, arranged for finding the nearest of them for one piece of an edit."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, InputError, Ints, Training
from biasengine_plugins.words.edits import Edit, are_edits, parse_edit
from biasengine_plugins.words.harmony import Harmony
from biasengine_plugins.words.word import Units, lemmas_of, tag_sets_of

PartName: TypeAlias = Literal["start", "inside", "end"]

_FARTHEST = float(np.finfo(float).max)
_EXACT = 2.0**12
"""Weights are rounded to whole numbers over this. Their sums are then exact, in any order of adding."""


@dataclass(frozen=True, eq=False)
class Pieces:
    """Some parts of every stored edit: the different `edits` that they make, and each word's place there."""

    edits: list[Edit]
    codes: Ints

    def nearest(self, distances: Floats, word: Units, k: int) -> Ints:
        """The `k` nearest stored words whose piece applies to `word`, with all that tie, nearest first."""
        looked_at = 2 * k
        while True:
            last = min(looked_at, len(distances)) - 1
            near: Ints = np.flatnonzero(distances <= min(np.partition(distances, last)[last], _FARTHEST))
            codes, places = np.unique(self.codes[near], return_inverse=True)
            near = near[
                np.array([self.edits[code].apply(word) is not None for code in codes.tolist()], bool)[places]
            ]
            if len(near) >= k or looked_at >= len(distances):
                near = near[distances[near].argsort(kind="stable")]
                if len(near) > k:
                    near = near[distances[near] <= distances[near[k - 1]]]
                return np.asarray(near)
            looked_at *= 4


@dataclass(frozen=True, eq=False)
class Mismatches:
    """Where one word differs from each stored word. Tags are held sparse, since a word has few of them."""

    features: Bools
    """The features that are no tags × stored words."""
    own_tags: Ints
    """The word's code for each tag; 0 for those that it lacks."""
    tag_sets: Any
    """The stored sets of tags × tags, as a sparse array of such codes."""
    tag_set: Ints
    """Each stored word's set of tags."""

    def distances(self, weights: Floats) -> Floats:
        """Rows of `weights` × stored words: the sum of the weights of the features that differ."""
        weights, width = np.round(weights * _EXACT) / _EXACT, len(self.features)
        sets, of_tags = self.tag_sets, weights[:, width:]
        # Each of the word's own tags costs its weight, unless a set shares it. A set's other tags add theirs.
        own = self.own_tags[sets.indices]
        signs = type(sets)(((own == 0) * 1.0 - (own == sets.data), sets.indices, sets.indptr), sets.shape)
        by_tags = (signs @ of_tags.T + of_tags @ (self.own_tags != 0)).T
        by_features = weights[:, :width].astype(np.float32) @ self.features.astype(np.float32)
        return np.asarray(by_features + by_tags.take(self.tag_set, axis=1))

    def of(self, stored: Ints) -> Bools:
        """Some `stored` words × features, the tags last."""
        tags = self.tag_sets[self.tag_set[stored]].toarray() != self.own_tags
        return np.hstack([self.features[:, stored].T, tags])


def usual_weights(training: Training) -> dict[str, float]:
    """The mean of the plan's weights over the stored words, for each feature that has any."""
    # Sorted, so that the sum does not depend on the order of the rows.
    means = np.sort(training.weigh(training.rows), axis=0).mean(axis=0).tolist()
    return {name: mean for name, mean in zip(training.rows.names, means, strict=True) if mean}


class StoredWords:
    """Stored words in the order of their hashes, so that nothing depends on the order of the files.

    Parameters
    ----------
    rows, classes
        The relabelled words, and their edits.
    features
        The features on which words are compared.
    """

    def __init__(self, rows: Batch, classes: Classes, features: Collection[str]) -> None:
        import scipy.sparse

        if not are_edits(classes):
            hint = "Use it with --task inflect. For a word's class, try -> knn(k=50, vote=exponential)."
            raise InputError("this plan makes forms from lemmas, but these words have plain classes", hint)
        edit_texts = classes.first_options()
        self.rows = np.lexsort((classes.weights_or_ones(), edit_texts.hashes(), rows.fingerprint))
        """Each word's row among those that were given."""
        rows, edits = rows.take(self.rows), [parse_edit(label[0]) for label in classes.labels]
        self.lemmas = [lemma.units for lemma in lemmas_of(rows)]
        self.tag_sets = tag_sets_of(rows)
        self.edits = [edits[code] for code in classes.codes[self.rows].tolist()]
        self.weights = classes.weights_or_ones()[self.rows]
        self.tags = sorted(set(features).intersection(rows.tags or ()))
        self.names = [*sorted(set(features).difference(self.tags)), *self.tags]
        """The features, the tags last. Weights are given in this order."""
        self._vocabulary, self._width = rows.vocabulary, len(self.names) - len(self.tags)
        self.codes = self.encode(rows)
        self._features = np.ascontiguousarray(self.codes[:, : self._width].T)
        tags = rows.with_columns(self.tags).fingerprint
        _, firsts, self._tag_set = np.unique(tags, return_index=True, return_inverse=True)
        self._tag_sets = scipy.sparse.csr_array(self.codes[firsts, self._width :])

    def __len__(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def forms(self) -> list[Units]:
        """Each word's form."""
        return [edit.apply(lemma) or lemma for edit, lemma in zip(self.edits, self.lemmas, strict=True)]

    def in_order(self, weights: Mapping[str, float]) -> Floats:
        """Some `weights` of the features, in the order of `names`."""
        return np.array([weights[name] for name in self.names])

    def encode(self, rows: Batch) -> Ints:
        """Rows × `names`: their values, as `compare` takes them."""
        return rows.with_columns(self.names).values.codes_in(self._vocabulary)

    def compare(self, codes: Ints) -> Mismatches:
        """Where the word with these `codes` differs from each stored word."""
        features, tags = codes[: self._width, None], codes[self._width :]
        return Mismatches(self._features != features, tags, self._tag_sets, self._tag_set)

    def pieces(self, parts: Sequence[PartName]) -> Pieces:
        """The stored edits with only these `parts`."""
        places: dict[Edit, int] = {}
        code_of = functools.cache(
            lambda edit: places.setdefault(Edit(**{part: getattr(edit, part) for part in parts}), len(places))
        )
        codes = np.array([code_of(edit) for edit in self.edits], np.intp)
        return Pieces(list(places), codes)

    def harmony(self) -> Harmony:
        """The vowel harmony of the stored endings."""
        return Harmony.learn(self.lemmas, self.tag_sets, [edit.end for edit in self.edits])
