"""From the vote on the pieces to each form's share, and to the tables that explain it."""

import collections
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.plugin import Neighbours, Problems, Symbols, Votes
from biasengine_plugins.words.paradigms import Proportion
from biasengine_plugins.words.voting import Outcome, Vote
from biasengine_plugins.words.word import Units, Word, lemmas_of, tag_sets_of

_SHOWN = 5
"""How many records of one kind an explanation lists."""


@dataclass(frozen=True)
class Tally:
    """A `vote`, with the parameters of the learner `piecewise` that say how to count it."""

    vote: Vote
    k: int | None
    """None if every stored word votes."""
    spelling: float
    paradigms: float
    scaling: float

    def votes(self, problems: Problems) -> Votes:
        """Each problem word's forms with their shares, and if they are wanted the neighbours and details."""
        rows, stored = problems.rows, self.vote.stored
        weights = problems.weights[:, [rows.names.index(name) for name in stored.names]]
        words, codes = lemmas_of(rows), stored.encode(rows)
        entries: list[tuple[int, str, float]] = []
        outcomes, nearest = [], np.full(len(rows), np.inf)
        details: dict[str, list[dict[str, Any]]] = collections.defaultdict(list)
        for row, (word, tags) in enumerate(zip(words, tag_sets_of(rows), strict=True)):
            outcome = self.vote.hold(word.units, codes[row], weights[row], self.k)
            proportions = list(self.vote.paradigms.proportions(word.units, tags)) if self.paradigms else []
            steps = self._steps(outcome, proportions)
            entries += ((row, word.write(form), share) for form, share in steps["share"].items())
            nearest[row] = outcome.voters.distances.min(initial=np.inf)
            if problems.want_neighbours:
                outcomes.append(outcome)
                for title, record in self._details(word, outcome, proportions, steps):
                    details[title].append({"row": row, **record})
        return Votes(
            np.array([row for row, _, _ in entries], np.intp),
            np.arange(len(entries)),
            np.array([share for _, _, share in entries], float),
            distance=nearest,
            neighbours=self._neighbours(words, outcomes) if outcomes else None,
            answers=Symbols.of([form for _, form, _ in entries]),
            details=dict(details),
        )

    def _steps(self, outcome: Outcome, proportions: Sequence[Proportion]) -> dict[str, dict[Units, float]]:
        """Each form's votes after each step of the count, by the step's name."""
        steps = {"by pieces": _normalised(outcome.forms)}
        votes = steps["by pieces"]
        if self.spelling and len(votes) > 1:
            oddness = {form: self.vote.spelling.oddness(form) for form in votes}
            least = min(oddness.values())
            votes = steps["with spelling"] = _normalised(
                {
                    form: vote * math.exp(self.spelling * (least - oddness[form]))
                    for form, vote in votes.items()
                }
            )
        if proportions:
            votes = dict(votes)
            for proportion in proportions:
                votes[proportion.form] = votes.get(proportion.form, 0) + self.paradigms * proportion.vote
        shares = _normalised(votes)
        return steps | {"share": _normalised({form: share**self.scaling for form, share in shares.items()})}

    def _neighbours(self, words: Sequence[Word], outcomes: Sequence[Outcome]) -> Neighbours:
        """The words that voted on the ending, each for the strongest form with its ending."""
        voters = [outcome.voters for outcome in outcomes]
        forms = [
            word.write(outcome.form_of.get(code, ()))
            for word, outcome in zip(words, outcomes, strict=True)
            for code in self.vote.endings.codes[outcome.voters.words].tolist()
        ]
        return Neighbours(
            np.repeat(np.arange(len(voters)), [len(own.words) for own in voters]),
            self.vote.stored.rows[np.concatenate([own.words for own in voters])],
            np.concatenate([own.distances for own in voters]),
            np.concatenate([own.votes() for own in voters]),
            Symbols.of(forms),
        )

    def _details(
        self,
        word: Word,
        outcome: Outcome,
        proportions: Sequence[Proportion],
        steps: dict[str, dict[Units, float]],
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        """The records of the tables that explain one word's answer, each with its table's title."""
        stored = self.vote.stored

        def pair(one: Units, other: Units) -> str:
            return f"{word.write(one)} → {word.write(other)}"

        endings = [(self.vote.endings.edits[share.code], share) for share in outcome.voters.shares()]
        for part, pieces in {"end": endings, **outcome.others}.items():
            for piece, share in pieces[:_SHOWN]:
                if share.share >= pieces[0][1].share / 100:
                    example = pair(stored.lemmas[share.nearest], stored.forms[share.nearest])
                    yield (
                        "pieces",
                        {"piece": part, "edit": str(piece), "share": share.share, "nearest": example},
                    )
        for proportion in sorted(proportions, key=lambda own: -own.vote)[:_SHOWN]:
            yield (
                "paradigm",
                {
                    "stored": int(stored.rows[proportion.own]),
                    "gives": pair(stored.forms[proportion.own], proportion.form),
                    "as": pair(*(stored.forms[model] for model in proportion.model)),
                    "vote": self.paradigms * proportion.vote,
                },
            )
        for form in sorted(steps["share"], key=steps["share"].__getitem__, reverse=True)[:_SHOWN]:
            yield (
                "forms",
                {"form": word.write(form), **{name: votes.get(form, 0.0) for name, votes in steps.items()}},
            )


def _normalised(votes: dict[Units, float]) -> dict[Units, float]:
    total = sum(votes.values())
    return {form: vote / total for form, vote in votes.items() if vote}
