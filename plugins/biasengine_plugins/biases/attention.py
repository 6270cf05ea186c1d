"""Learned attention to a word's features."""

import numpy as np

from biasengine.plugin import Batch, Classes, Count, Proposal, State, hookimpl, needs


@needs("words")
class Attention:
    """Weigh a word's features, tags too, so that the stored words best predict each other's endings.

    These are the attention weights of the context model (Nosofsky 1986), for votes of exp(-distance). They
    are fitted on up to 600 stored words, each left out in turn. Segments that always lie more than
    `reach` from the word's end get 0.
    """

    uses_case_weights = True

    def __init__(self, reach: Count = 4) -> None:
        self.reach = reach

    def fit(self, cases: Batch, classes: Classes) -> State:
        from biasengine_plugins.words import attention
        from biasengine_plugins.words.stored import StoredWords

        near = (cases.present & (cases.distance <= self.reach)).any(axis=0)
        stored = StoredWords(cases, classes, [cases.names[column] for column in np.flatnonzero(near)])
        endings, harmony = stored.pieces(["end"]), stored.harmony()
        guess, examples = attention.first_guess(stored, "end"), []
        for word, mismatches, distances in attention.left_out(stored, guess[None]):
            lemma, own = stored.lemmas[word], stored.edits[word].end
            found = endings.nearest(distances[0], lemma, attention.NEIGHBOURS)[: attention.NEIGHBOURS]
            codes, places = np.unique(endings.codes[found], return_inverse=True)
            ends = (endings.edits[code].end for code in codes.tolist())
            right = np.array([own in (end, harmony.respell(lemma, end)) for end in ends], bool)
            examples.append(attention.Example(mismatches.of(found), stored.weights[found], right[places]))
        return dict(zip(stored.names, attention.best_weights(examples, guess).tolist(), strict=True))

    def apply(self, state: State, cases: Batch) -> Proposal:
        return Proposal([state.get(name, 0.0) for name in cases.names])


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [Attention]
