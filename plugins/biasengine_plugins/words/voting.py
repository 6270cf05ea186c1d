"""Voting on a form piece by piece: on its ending, and then on the pieces that go with that ending."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.words import attention
from biasengine_plugins.words.edits import Edit
from biasengine_plugins.words.stored import PartName, Pieces, StoredWords
from biasengine_plugins.words.word import Units

_PARTS: tuple[PartName, ...] = ("start", "inside", "end")
_NEGLIGIBLE = 1e-3
"""A share of the vote that is too small to make a form of, unless every stored word votes."""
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

    @classmethod
    def nearest(
        cls, stored: StoredWords, pieces: Pieces, distances: Floats, word: Units, k: int | None
    ) -> "Voters":
        """The `k` nearest stored words whose piece applies to `word`, or all such words."""
        found = pieces.nearest(distances, word, k or len(stored))
        return cls(pieces, found, distances[found], stored.weights[found], _NEGLIGIBLE if k else 0.0)

    def votes(self, further: Floats | float = 0.0) -> Floats:
        """Each voter's share of the vote, after adding `further` to its distance."""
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

    forms: list[tuple[Units, Edit, float]]
    """The form that each whole edit gives, that edit, and its share."""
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

    @functools.cached_property
    def _weights(self) -> Floats:
        """Pieces that are apart × features."""
        weights = [[self.learned["weights"][part][name] for name in self.stored.names] for part in self.apart]
        return np.reshape(weights, (len(self.apart), len(self.stored.names)))

    def learn(self) -> dict[str, Any]:
        """Leave out stored words in turn, to weigh the features for each piece that is apart.

        The result is in a form that a model file can hold.
        """
        stored, k = self.stored, attention.NEIGHBOURS
        guesses = {part: attention.first_guess(stored, part) for part in self.apart}
        examples: dict[PartName, list[attention.Example]] = {part: [] for part in self.apart}
        weights = np.reshape([*guesses.values()], (len(guesses), len(stored.names)))
        for word, mismatches, distances in attention.left_out(stored, weights):
            lemma = stored.lemmas[word]
            for (part, pieces), to_piece in zip(self.apart.items(), distances, strict=True):
                found = pieces.nearest(to_piece, lemma, k)[:k]
                features = np.column_stack(
                    [mismatches.of(found), self.endings.codes[found] != self.endings.codes[word]]
                )
                right = pieces.codes[found] == pieces.codes[word]
                examples[part].append(attention.Example(features, stored.weights[found], right))
        best = {
            part: attention.best_weights(examples[part], np.append(guess, _WITH_ANOTHER_ENDING)).tolist()
            for part, guess in guesses.items()
        }
        return {
            "weights": {part: dict(zip(stored.names, own[:-1], strict=True)) for part, own in best.items()},
            "another_ending": {part: own[-1] for part, own in best.items()},
        }

    def hold(self, word: Units, codes: Ints, weights: Floats, k: int | None) -> Outcome:
        """Let the `k` nearest, or all, vote on each piece for `word`, given its `codes` and `weights`."""
        to_ending, *to_others = self.stored.compare(codes).distances(np.vstack([weights, self._weights]))
        voters = Voters.nearest(self.stored, self.endings, to_ending, word, k)
        others = {
            part: Voters.nearest(self.stored, pieces, distances, word, k)
            for (part, pieces), distances in zip(self.apart.items(), to_others, strict=True)
        }
        outcome = Outcome([], voters, {}, {})
        for ending in voters.shares():
            beside = {part: self._vote_given_ending(ending, part, own) for part, own in others.items()}
            if not outcome.others:
                outcome.others.update(beside)
            for share, edit in sorted(self._edits(ending, beside, voters.least_share), reverse=True):
                if form := edit.apply(word):
                    outcome.forms.append((form, edit, share))
                    outcome.form_of.setdefault(ending.code, form)
        return outcome

    def _vote_given_ending(self, ending: Share, part: PartName, voters: Voters) -> list[tuple[Edit, Share]]:
        """The vote on another piece, in which the words that have this `ending` count for more."""
        further = self.learned["another_ending"][part] * (self.endings.codes[voters.words] != ending.code)
        return [(voters.pieces.edits[share.code], share) for share in voters.shares(further)]

    def _edits(
        self, ending: Share, beside: Mapping[PartName, list[tuple[Edit, Share]]], least: float
    ) -> Iterator[tuple[float, Edit]]:
        """The whole edits with one ending, each with the product of its pieces' shares."""
        edits = [(1.0, self.endings.edits[ending.code])]
        for part, pieces in beside.items():
            edits = [
                (share * own.share, edit._replace(**{part: getattr(piece, part)}))
                for share, edit in edits
                for piece, own in pieces
                if own is pieces[0][1] or ending.share * share * own.share >= least
            ] or edits
        return ((ending.share * share, edit) for share, edit in edits)
