"""Feature weights under which the stored words best predict each other's edits (Nosofsky 1986).

Each of a sample of the stored words is left out in turn. Its neighbours vote with exp(-distance), and the
weights are those that give the right piece of its edit the greatest share.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, Ints
from biasengine_plugins.words.stored import Mismatches, PartName, StoredWords

NEIGHBOURS = 60
_SAMPLE = 600
_WITHOUT_ITS_TAGS = 6
"""One word in so many is left out with all that have its tags. That shows which tags can stand in."""
_HOPELESS = 0.01
"""Added to the right piece's share, so that a word which nothing predicts does not bend the weights."""
_STEPS = 20
_UNIT = 1 / 64
"""Weights are multiples of this, so that rounding on another machine does not show. None is 0."""


@dataclass(frozen=True, eq=False)
class Example:
    """The neighbours of one left-out word."""

    mismatches: Bools
    """Neighbours × features."""
    weights: Floats
    """Each neighbour's own weight."""
    right: Bools
    """Whether each has the left-out word's piece."""


def first_guess(stored: StoredWords, part: PartName) -> Floats:
    """Where learning starts and is drawn back to: most weight for the tags and the part's own side."""

    tags = set(stored.tags)

    def guess(name: str) -> float:
        if name in tags or name == "tags":
            return 3.5 if name == "tags" and part == "end" else 1.5
        if name.startswith("start"):
            return 0.7 if part == "start" else 0.1
        return 0.1 if part == "start" else 0.6 if name.startswith("end") else 0.3

    return np.array([guess(name) for name in stored.names])


def left_out(stored: StoredWords, weights: Floats) -> Iterator[tuple[int, Mismatches, Floats]]:
    """Each word of the sample, where it differs from all, and their distances under each row of `weights`."""
    for word in range(min(len(stored), _SAMPLE)):
        mismatches = stored.compare(stored.codes[word])
        distances = mismatches.distances(weights)
        distances[:, word] = np.inf
        if word % _WITHOUT_ITS_TAGS == _WITHOUT_ITS_TAGS - 1 and mismatches.tag_set.any():
            distances[:, mismatches.tag_set == mismatches.tag_set[word]] = np.inf
        yield word, mismatches, distances


def ending_weights(cases: Batch, classes: Classes, reach: int) -> dict[str, float]:
    """The weights that best predict the endings, of the features that lie within `reach` of the end."""
    near = (cases.present & (cases.distance <= reach)).any(axis=0)
    stored = StoredWords(cases, classes, [cases.names[column] for column in np.flatnonzero(near)])
    endings, harmony = stored.pieces(["end"]), stored.harmony()
    guess, examples = first_guess(stored, "end"), []
    for word, mismatches, distances in left_out(stored, guess[None]):
        lemma, own = stored.lemmas[word], stored.edits[word].end
        found = endings.nearest(distances[0], lemma, NEIGHBOURS)[:NEIGHBOURS]
        codes, places = np.unique(endings.codes[found], return_inverse=True)
        ends = (endings.edits[code].end for code in codes.tolist())
        right = np.array([own in (end, harmony.respell(lemma, end)) for end in ends], bool)
        examples.append(Example(mismatches.of(found), stored.weights[found], right[places]))
    return dict(zip(stored.names, best_weights(examples, guess).tolist(), strict=True))


def best_weights(examples: Sequence[Example], guess: Floats) -> Floats:
    """The weights under which the right neighbours get the most of the vote, near to a first `guess`."""
    import scipy.optimize
    import scipy.sparse

    examples = [example for example in examples if example.right.any() and not example.right.all()]
    if not examples:
        return _rounded(guess)
    # A sparse product adds in a fixed order, on one thread.
    mismatches = scipy.sparse.csr_array(np.vstack([example.mismatches for example in examples])).astype(float)
    right = np.concatenate([example.right for example in examples])
    head_start = np.log(np.concatenate([example.weights for example in examples]))
    sizes: Ints = np.array([len(example.right) for example in examples])
    starts = sizes.cumsum() - sizes

    def loss(weights: Floats) -> tuple[float, Floats]:
        distances = mismatches @ weights - head_start
        votes = np.exp(np.minimum.reduceat(distances, starts).repeat(sizes) - distances)
        votes /= np.add.reduceat(votes, starts).repeat(sizes)
        share = np.add.reduceat(votes * right, starts)
        slopes = votes * (right - share.repeat(sizes)) / (share + _HOPELESS).repeat(sizes)
        drift = weights - guess
        return (drift**2).sum() / 2 - np.log(share + _HOPELESS).sum(), drift + slopes @ mismatches

    bounds, options = [(0, None)] * len(guess), {"maxiter": _STEPS}
    found = scipy.optimize.minimize(loss, guess, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return _rounded(found.x)


def _rounded(weights: Floats) -> Floats:
    return np.maximum(np.round(weights / _UNIT), 1) * _UNIT
