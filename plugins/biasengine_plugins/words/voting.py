"""Voting on a form piece by piece: on its ending, and then on the pieces that go with that ending."""

import collections
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.words import attention
from biasengine_plugins.words.edits import Edit
from biasengine_plugins.words.harmony import Harmony
from biasengine_plugins.words.paradigms import Paradigms
from biasengine_plugins.words.spelling import Spelling
from biasengine_plugins.words.stored import PartName, Pieces, StoredWords
from biasengine_plugins.words.word import Units

_PARTS: tuple[PartName, ...] = ("start", "inside", "end")
_NEGLIGIBLE = 1e-3
"""A share of the vote that is too small to make a form of, unless every stored word votes."""
_ENDINGS_TRIED = 3
"""How many of the strongest endings harmony may mend, when it is tested on a stored word."""
_WITH_ANOTHER_ENDING = 1.0
"""The first guess at the distance that a neighbour gains by not having the ending in question."""


class Share(NamedTuple):
    """One piece's `share` of a vote: its `code` among the `Pieces`, and the `nearest` word that has it."""

    code: int
    share: float
    nearest: int


@dataclass(frozen=True, eq=False)
class Voters:
    """The stored `words` that vote on one piece, the nearest first, with their distances and weights."""

    pieces: Pieces
    words: Ints
    distances: Floats
    weights: Floats
    least_share: float
    """A piece or a form with a smaller share is left out, unless it is the strongest."""

    def votes(self, further: Floats | float = 0.0) -> Floats:
        """Each one's share of the vote, were it so much `further` away."""
        distances = self.distances + further - np.log(self.weights)
        votes = np.exp(distances.min(initial=np.inf) - distances)
        return np.asarray(votes / votes.sum())

    @functools.cached_property
    def _distinct(self) -> tuple[Ints, Ints, Ints]:
        return np.unique(self.pieces.codes[self.words], return_index=True, return_inverse=True)

    def shares(self, further: Floats | float = 0.0) -> list[Share]:
        """The pieces that are voted for, the strongest first."""
        codes, first, places = self._distinct
        totals = np.bincount(places, self.votes(further))
        strongest = np.argsort(-totals, kind="stable")[
            : np.count_nonzero(totals >= min(self.least_share, totals.max(initial=0)))
        ]
        columns = codes[strongest].tolist(), totals[strongest].tolist(), self.words[first[strongest]].tolist()
        return list(map(Share, *columns))


@dataclass(frozen=True, eq=False)
class Outcome:
    """The vote on one problem word."""

    forms: dict[Units, float]
    """Each form's share."""
    voters: Voters
    """Those that voted on the ending."""
    form_of: dict[int, Units]
    """For the code of each ending, the strongest form that was made with it."""
    others: dict[PartName, list[tuple[Edit, Share]]]
    """The vote on each other piece, beside the strongest ending."""


class Vote:
    """The stored words, and what has been learned about voting with them.

    Parameters
    ----------
    stored
        The stored words.
    apart
        The parts of an edit that have a vote of their own. The rest come with the ending.
    learned
        What `learn` gave; empty before then.
    """

    def __init__(self, stored: StoredWords, apart: Sequence[PartName], learned: Mapping[str, Any]) -> None:
        self.stored, self.learned = stored, learned
        self.endings = stored.pieces([part for part in _PARTS if part not in apart])
        self.apart = {part: stored.pieces([part]) for part in apart}
        self._harmony = Harmony({(vowel, before): new for vowel, before, new in learned.get("harmony", ())})

    @functools.cached_property
    def spelling(self) -> Spelling:
        """A model of how the stored forms are spelt."""
        return Spelling(self.stored.forms)

    @functools.cached_property
    def paradigms(self) -> Paradigms:
        """The stored words by lemma and tags."""
        return Paradigms(self.stored)

    @functools.cached_property
    def _weights(self) -> Floats:
        """Pieces that are apart × features."""
        weights = [[self.learned["weights"][part][name] for name in self.stored.names] for part in self.apart]
        return np.reshape(weights, (len(self.apart), len(self.stored.names)))

    def learn(self, weights: Floats, harmony: Harmony) -> dict[str, Any]:
        """Leave out stored words in turn, to weigh the features for each other piece and to test `harmony`.

        `weights` are the plan's, for the ending. The result is in a form that a model file can hold.
        """
        stored, k = self.stored, attention.NEIGHBOURS
        guesses = {part: attention.first_guess(stored, part) for part in self.apart}
        examples: dict[PartName, list[attention.Example]] = {part: [] for part in self.apart}
        mended = spoilt = 0.0
        for word, mismatches, distances in attention.left_out(stored, np.array([weights, *guesses.values()])):
            lemma, own = stored.lemmas[word], stored.edits[word].end
            for (part, pieces), to_piece in zip(self.apart.items(), distances[1:], strict=True):
                found = pieces.nearest(to_piece, lemma, k)[:k]
                features = np.column_stack(
                    [mismatches.of(found), self.endings.codes[found] != self.endings.codes[word]]
                )
                right = pieces.codes[found] == pieces.codes[word]
                examples[part].append(attention.Example(features, stored.weights[found], right))
            if harmony.rules:
                voted = self._voters(self.endings, distances[0], lemma, k).shares()
                ends = [self.endings.edits[ending.code].end for ending in voted]
                mended += any(end != own == harmony.respell(lemma, end) for end in ends[:_ENDINGS_TRIED])
                spoilt += ends[:1] == [own] != [harmony.respell(lemma, own)]
        best = {
            part: attention.best_weights(examples[part], np.append(guess, _WITH_ANOTHER_ENDING)).tolist()
            for part, guess in guesses.items()
        }
        # The rules were learned from these words too, so they must mend far more than they spoil.
        trust = mended / (mended + 2 * spoilt + 1)
        return {
            "weights": {part: dict(zip(stored.names, own[:-1], strict=True)) for part, own in best.items()},
            "another_ending": {part: own[-1] for part, own in best.items()},
            "harmony": sorted([*key, new] for key, new in harmony.rules.items()) if trust else [],
            "harmony_share": trust,
        }

    def hold(self, word: Units, codes: Ints, weights: Floats, k: int | None) -> Outcome:
        """Let the `k` nearest, or all, vote on each piece for `word`, given its `codes` and `weights`."""
        to_ending, *to_others = self.stored.compare(codes).distances(np.vstack([weights, self._weights]))
        voters = self._voters(self.endings, to_ending, word, k)
        others = {
            part: self._voters(pieces, distances, word, k)
            for (part, pieces), distances in zip(self.apart.items(), to_others, strict=True)
        }
        outcome = Outcome(collections.defaultdict(float), voters, {}, {})
        for ending in voters.shares():
            beside = {part: self._beside(ending, part, own) for part, own in others.items()}
            if not outcome.others:
                outcome.others.update(beside)
            for share, edit in sorted(self._edits(word, ending, beside, voters.least_share), reverse=True):
                if form := edit.apply(word):
                    outcome.forms[form] += share
                    outcome.form_of.setdefault(ending.code, form)
        return outcome

    def _voters(self, pieces: Pieces, distances: Floats, word: Units, k: int | None) -> Voters:
        found = pieces.nearest(distances, word, k or len(self.stored))
        return Voters(pieces, found, distances[found], self.stored.weights[found], _NEGLIGIBLE if k else 0.0)

    def _beside(self, ending: Share, part: PartName, voters: Voters) -> list[tuple[Edit, Share]]:
        """The vote on another piece, in which the words that have this `ending` count for more."""
        further = self.learned["another_ending"][part] * (self.endings.codes[voters.words] != ending.code)
        return [(voters.pieces.edits[share.code], share) for share in voters.shares(further)]

    def _edits(
        self, word: Units, ending: Share, beside: Mapping[PartName, list[tuple[Edit, Share]]], least: float
    ) -> Iterator[tuple[float, Edit]]:
        """The whole edits with one ending, each with the product of its pieces' shares."""
        edit, trust = self.endings.edits[ending.code], self.learned["harmony_share"]
        respelt = edit._replace(end=self._harmony.respell(word, edit.end))
        edits = [(1.0, edit)] if respelt == edit else [(1 - trust, edit), (trust, respelt)]
        for part, pieces in beside.items():
            edits = [
                (share * own.share, edit._replace(**{part: getattr(piece, part)}))
                for share, edit in edits
                for piece, own in pieces
                if own is pieces[0][1] or ending.share * share * own.share >= least
            ] or edits
        return ((ending.share * share, edit) for share, edit in edits)
