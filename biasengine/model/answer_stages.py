"""Running the stages on answers, which follow the learner."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.symbols import Symbols
from biasengine.plan.plan import Stage
from biasengine.plugin.answer_stages import Poll
from biasengine.plugin.biases import State
from biasengine.plugin.learners import Votes

_SHOWN = 5
"""How many of the final answers an explanation follows through the stages."""


def run_stages(
    stages: Sequence[Stage],
    states: Sequence[State],
    poll: Poll,
    ask: Callable[..., list[dict[str, float]]],
) -> list[dict[str, float]]:
    """Each case's votes after `stages`. `ask(cases, stages=n)` gives the votes after the first n stages."""
    steps = {"learner": poll.votes}
    for count, (stage, state) in enumerate(zip(stages, states, strict=False)):
        given = replace(
            poll, votes=[dict(own) for own in poll.votes], ask=functools.partial(ask, stages=count)
        )
        poll = replace(poll, votes=_checked(stage, stage.apply(state, given), len(poll.cases)))
        steps[stage.text] = poll.votes
    for case in range(len(poll.cases)) if poll.explaining else ():
        own = {name: votes[case] for name, votes in steps.items()}
        if poll.memory.cases.classes.is_classless:
            logarithms = {name: math.log(sum(votes.values())) for name, votes in own.items() if votes}
            poll.note(case, "familiarity after each stage", **logarithms)
            continue
        for record in _shares_by_stage(own):
            poll.note(case, "shares after each stage", **record)
    return poll.votes


def _checked(stage: Stage, result: Any, cases: int) -> list[dict[str, float]]:
    """What a stage returned, without the answers that have no vote."""
    with stage.offer.guard(stage.span):
        votes = list(result) if isinstance(result, Sequence | Iterator) else None
    if votes is None or len(votes) != cases or not all(isinstance(own, Mapping) for own in votes):
        raise stage.offer.fault("did not return a dictionary of votes for each case", stage.span)
    for own in votes:
        for answer, vote in own.items():
            if not (
                isinstance(answer, str) and isinstance(vote, float | int | np.number) and 0 <= vote < math.inf
            ):
                hint = "An answer is text, and its vote is a finite number from 0 up."
                raise stage.offer.fault(f"gave {answer!r} the vote {vote!r}", stage.span, hint)
    return [{answer: float(vote) for answer, vote in own.items() if vote and answer} for own in votes]


def _shares_by_stage(steps: Mapping[str, Mapping[str, float]]) -> Iterator[dict[str, str | float]]:
    """A record for each of the best answers to one case, and for any that led at an earlier step."""
    ranked = [sorted(votes, key=lambda answer: (-votes[answer], answer)) for votes in steps.values()]
    totals = {name: sum(votes.values()) or 1 for name, votes in steps.items()}
    for answer in dict.fromkeys([*ranked[-1][:_SHOWN], *(own[0] for own in ranked if own)]):
        yield {"answer": answer} | {
            name: votes.get(answer, 0) / totals[name] for name, votes in steps.items()
        }


def votes_by_row(votes: Votes, first_options: Symbols, rows: int) -> list[dict[str, float]]:
    """A learner's `votes` for each of so many `rows`, by class. `first_options` names its stored labels."""
    names = next(own for own in (votes.classes, votes.answers, first_options) if own is not None)
    found: list[dict[str, float]] = [{} for _ in range(rows)]
    for row, name, amount in zip(votes.row.tolist(), names[votes.label], votes.amount.tolist(), strict=True):
        found[row][name] = found[row].get(name, 0) + amount
    return found


def as_columns(votes: Sequence[Mapping[str, float]]) -> tuple[Ints, Symbols, Floats]:
    """Each case's `votes` as three columns: the case, the answer and the amount."""
    cases = np.repeat(np.arange(len(votes)), [len(own) for own in votes])
    amounts = np.array([vote for own in votes for vote in own.values()], float)
    return cases, Symbols.of([answer for own in votes for answer in own]), amounts
