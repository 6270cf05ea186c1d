"""Judging a form by what tells the stored forms from the mistakes that could be made for them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import Between, Floats, Hashes, Ints, Memory, Poll, State, hookimpl, needs
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.answers._cues import cues
from biasengine_plugins.words.answers._lexicon import Entry, Lexicon, reweighed, rhymes
from biasengine_plugins.words.answers.alternation import Rules
from biasengine_plugins.words.word import Units

_SAMPLE = 1000
_WITH_ITS_TAGS, _WITH_OTHER_TAGS, _WITH_ANY_TAGS = 6, 4, 5
"""By how many words of each kind a stored word is inflected wrongly."""
_STEPS = 20
_UNIT = 1 / 256
"""Weights are multiples of this, so that rounding on another machine does not show."""


@needs("words")
class Contrast:
    """Favour the form whose changes are those of right forms, and not of likely mistakes.

    Up to 1,000 stored words are inflected as their neighbours are, and respelt as by `alternation`. Each cue,
    such as a change with the letters around it, or an affix with a tag, gets the weight that best tells the
    stored forms from those rivals, as a constraint does in a maximum entropy grammar (Goldwater and Johnson
    2003). A form's vote is multiplied by exp(`strength` × the weights of its cues). It adds no form.
    Where more words are stored, the weights shrink by the root of the share that they were learned from.
    """

    def __init__(self, strength: Annotated[float, Between(0, 10)] = 0.6) -> None:
        self.strength = strength

    def fit(self, memory: Memory) -> State:
        lexicon, rules = Lexicon.of(memory), Rules.learn(memory)
        contests = [
            [word._replace(form=form) for form in dict.fromkeys([word.form, *_rivals(word, lexicon, rules)])]
            for word in lexicon.entries[:_SAMPLE]
        ]
        found = cues(list(itertools.chain(*contests)), lexicon)
        state = _best_weights(*found, np.array([len(contest) for contest in contests]))
        return state | {"weights": state["weights"] * math.sqrt(len(contests) / len(lexicon.entries))}

    def apply(self, state: State, poll: Poll) -> list[dict[str, float]]:
        def score(entries: Sequence[Entry]) -> Floats:
            rows, found = cues(entries, Lexicon.of(poll.memory))
            places = np.minimum(state["cues"].searchsorted(found), len(state["cues"]) - 1)
            weights = state["weights"][places] * (state["cues"][places] == found)
            return np.asarray(self.strength * np.bincount(rows, weights, len(entries)), np.float64)

        return reweighed(poll, score) if len(state["cues"]) else poll.votes


def _rivals(word: Entry, lexicon: Lexicon, rules: Rules) -> Iterator[Units]:
    """Forms that could be mistaken for that of a stored `word`: by another's edit, or by one piece of it."""
    own = find_edit(word.lemma, word.form)

    def with_pieces_of(model: Entry, parts: Sequence[str]) -> Iterator[Units]:
        other = find_edit(model.lemma, model.form)
        return filter(
            None, (own._replace(**{part: getattr(other, part)}).apply(word.lemma) for part in parts)
        )

    others = (guess for guess in lexicon.guesses(word.lemma, word.tags) if guess[1].lemma != word.lemma)
    for form, model in itertools.islice(others, _WITH_ITS_TAGS):
        yield from (form, *with_pieces_of(model, own._fields))
    for model in rhymes(word.lemma, lexicon.by_ending, _WITH_ANY_TAGS):
        yield from with_pieces_of(model, ("start", "inside"))
    for tags in lexicon.nearest_tags(word.tags, _WITH_OTHER_TAGS):
        yield from (form for form, _ in itertools.islice(lexicon.guesses(word.lemma, tags), 1))
    yield from rules.respell(word.lemma, word.form)


def _best_weights(rows: Ints, found: Hashes, sizes: Ints) -> State:
    """The weights of the cues `found` in `rows`, under which the first of each so many rows is likeliest."""
    import scipy.optimize
    import scipy.sparse

    known, columns, counts = np.unique(found, return_inverse=True, return_counts=True)
    matrix = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)))[:, counts > 1]
    known, firsts = known[counts > 1], sizes.cumsum() - sizes

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = matrix @ weights
        scores -= np.maximum.reduceat(scores, firsts).repeat(sizes)
        totals = np.add.reduceat(np.exp(scores), firsts)
        errors = np.exp(scores) / totals.repeat(sizes)
        errors[firsts] -= 1
        return (np.log(totals) - scores[firsts]).sum() + (weights**2).sum() / 2, errors @ matrix + weights

    weights, options = np.zeros(len(known)), {"maxiter": _STEPS, "maxcor": 4}
    if len(known):
        weights = scipy.optimize.minimize(loss, weights, jac=True, method="L-BFGS-B", options=options).x
    weights = np.round(weights / _UNIT) * _UNIT
    return {"cues": known[weights != 0], "weights": weights[weights != 0]}


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [Contrast]
