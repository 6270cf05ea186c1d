"""From the vote on the pieces to each form's share, and to the table that explains it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from biasengine.plugin import Neighbours, Problems, Symbols, Votes
from biasengine_plugins.words.voting import Outcome, Vote
from biasengine_plugins.words.word import Word, lemmas_of

_SHOWN = 5
"""How many pieces of one kind an explanation lists."""


def tally(vote: Vote, problems: Problems, k: int | None) -> Votes:
    """Each problem word's forms with their shares, as the `k` nearest words vote, or all if it is None."""
    rows, stored = problems.rows, vote.stored
    columns = {name: column for column, name in enumerate(rows.names)}
    weights = problems.weights[:, [columns[name] for name in stored.names]]
    words, codes = lemmas_of(rows), stored.encode(rows)
    entries: list[tuple[int, str, str, float]] = []
    outcomes, pieces, nearest = [], list[dict[str, Any]](), np.full(len(rows), np.inf)
    for row, word in enumerate(words):
        outcome = vote.hold(word.units, codes[row], weights[row], k)
        total = sum(share for _, _, share in outcome.forms)
        entries += ((row, word.write(form), str(edit), share / total) for form, edit, share in outcome.forms)
        nearest[row] = outcome.voters.distances.min(initial=np.inf)
        if problems.want_neighbours:
            outcomes.append(outcome)
            pieces += ({"row": row, **record} for record in _pieces(vote, word, outcome))
    voted_rows, forms, edits, shares = zip(*entries, strict=True) if entries else ((), (), (), ())
    return Votes(
        np.array(voted_rows, np.intp),
        np.arange(len(entries)),
        np.array(shares, float),
        distance=nearest,
        neighbours=_neighbours(vote, words, outcomes) if outcomes else None,
        answers=Symbols.of(forms),
        details={"pieces": pieces} if pieces else {},
        classes=Symbols.of(edits),
    )


def _neighbours(vote: Vote, words: Sequence[Word], outcomes: Sequence[Outcome]) -> Neighbours:
    """The words that voted on the ending, each for the strongest form with its ending."""
    voters = [outcome.voters for outcome in outcomes]
    forms = [
        word.write(outcome.form_of.get(code, ()))
        for word, outcome in zip(words, outcomes, strict=True)
        for code in vote.endings.codes[outcome.voters.words].tolist()
    ]
    return Neighbours(
        np.repeat(np.arange(len(voters)), [len(own.words) for own in voters]),
        vote.stored.rows[np.concatenate([own.words for own in voters])],
        np.concatenate([own.distances for own in voters]),
        np.concatenate([own.votes() for own in voters]),
        Symbols.of(forms),
    )


def _pieces(vote: Vote, word: Word, outcome: Outcome) -> Iterator[dict[str, Any]]:
    """The records of the table that shows the strongest pieces of each kind."""
    stored = vote.stored
    endings = [(vote.endings.edits[share.code], share) for share in outcome.voters.shares()]
    for part, pieces in {"end": endings, **outcome.others}.items():
        for piece, share in pieces[:_SHOWN]:
            if share.share >= pieces[0][1].share / 100:
                pair = map(word.write, (stored.lemmas[share.nearest], stored.forms[share.nearest]))
                yield {"piece": part, "edit": str(piece), "share": share.share, "nearest": " → ".join(pair)}
