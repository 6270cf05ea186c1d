"""The features that come from earlier tags: the two tags before the focus, and the clause so far."""

import numpy as np

from biasengine.plugin import Ints, Symbols
from biasengine_plugins.tagging.walk import History

FEATURES = ("prev1-tag", "prev2-tag", "s", "s-tag", "v", "v-tag", "do", "do-tag", "last", "last-type")
_PREV1, _PREV2, _S, _S_TAG, _V, _V_TAG, _DO, _DO_TAG, _LAST, _LAST_TYPE = range(len(FEATURES))
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_VERBAL = ("VERB", "AUX")


def _two_tags(before: Ints, words: Symbols, tags: Symbols) -> Ints:
    state = before.copy()
    state[:, _PREV1], state[:, _PREV2] = tags.codes, before[:, _PREV1]
    return state


def _clause(before: Ints, words: Symbols, tags: Symbols) -> Ints:
    code = words.vocabulary.code
    noun_phrase, prepositional, verb_group, preposition = map(code, ("np", "pp", "v", "prep"))
    state, previous = _two_tags(before, words, tags), Symbols(before[:, _PREV1], words.vocabulary)
    word_and_tag, last = np.stack([words.codes, tags.codes], axis=1), before[:, _LAST_TYPE]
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
    return state


TWO_TAGS = History(FEATURES[:_S], _two_tags)
"""The two tags before the focus, whatever they mean."""
CLAUSE = History(FEATURES, _clause)
"""Those two, and the subject, verb, object and last constituent so far, which are found by UPOS tags."""
