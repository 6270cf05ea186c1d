"""Response scaling."""

from typing import Annotated

from biasengine.plugin import Between, Poll, hookimpl


def scaling(poll: Poll, power: Annotated[float, Between(0, 100)]) -> list[dict[str, float]]:
    """Raise each answer's share of the vote to a `power` (Ashby and Maddox 1993).

    Above 1 the best answer gains, and below 1 the others do.
    """
    scaled = []
    for votes in poll.votes:
        best = max(votes.values(), default=1)
        raised = {answer: (vote / best) ** power for answer, vote in votes.items()}
        total = sum(raised.values())
        scaled.append({answer: vote / total for answer, vote in raised.items()})
    return scaled


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [scaling]
