"""The features that come from earlier tags: the two tags before the focus, and the clause so far."""

from collections.abc import Callable, Mapping

import numpy as np

from biasengine.plugin import Ints, Symbols

FEATURES = ("prev1-tag", "prev2-tag", "s", "s-tag", "v", "v-tag", "do", "do-tag", "last", "last-type")
_PREV1, _PREV2, _S, _S_TAG, _V, _V_TAG, _DO, _DO_TAG, _LAST, _LAST_TYPE = range(len(FEATURES))
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_VERBAL = ("VERB", "AUX")

Decide = Callable[[Ints, Mapping[str, Symbols]], Symbols]
"""Gives the tags of some words, from their places and their FEATURES."""


def walk(sentence: Ints, position: Ints, words: Symbols, decide: Decide) -> dict[str, Symbols]:
    """Go through all sentences at once, from left to right, and give each word's FEATURES.

    The only tags that enter are those that `decide` gave for words at lower positions.
    """
    vocabulary = words.vocabulary
    noun_phrase, prepositional, verb_group, preposition = map(vocabulary.code, ("np", "pp", "v", "prep"))
    so_far = np.zeros((int(sentence.max(initial=0)) + 1, len(FEATURES)), np.int32)
    seen = np.zeros((len(words), len(FEATURES)), np.int32)

    def named(table: Ints) -> dict[str, Symbols]:
        return {name: Symbols(table[:, column], vocabulary) for column, name in enumerate(FEATURES)}

    order = np.argsort(position, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(position[order])) + 1) if len(order) else ():
        seen[rows] = state = so_far[sentence[rows]]
        tags = Symbols(decide(rows, named(seen[rows])).codes_in(vocabulary, add=True), vocabulary)
        previous = Symbols(state[:, _PREV1], vocabulary)
        word_and_tag, last = np.stack([words.codes[rows], tags.codes], axis=1), state[:, _LAST_TYPE].copy()
        nominal, verbal, opens = tags.isin(_NOMINAL), tags.isin(_VERBAL), tags == "ADP"
        governed = nominal & ((last == preposition) | ((last == prepositional) & previous.isin(_NOMINAL)))
        bare, has_verb = nominal & ~governed, state[:, _V] != 0

        # A verb right after an object takes it for its subject: "I think he went".
        promoted = verbal & (last == noun_phrase) & (state[:, _DO] != 0)
        state[promoted, _S : _S_TAG + 1] = state[promoted, _DO : _DO_TAG + 1]
        state[verbal, _DO : _DO_TAG + 1] = 0
        for role, taken in ((_S, bare & ~has_verb), (_DO, bare & has_verb), (_V, verbal)):
            state[taken, role : role + 2] = word_and_tag[taken]
        kinds = {noun_phrase: bare, prepositional: governed, verb_group: verbal, preposition: opens}
        for kind, taken in kinds.items():
            state[taken, _LAST], state[taken, _LAST_TYPE] = word_and_tag[taken, 0], kind
        state[tags == "SCONJ", _S:] = 0
        state[:, _PREV2] = state[:, _PREV1]
        state[:, _PREV1] = tags.codes
        so_far[sentence[rows]] = state
    return named(seen)
