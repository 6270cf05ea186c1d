"""One case, one vote."""

from dataclasses import dataclass

from biasengine.plugin import Neighbourhood, Searcher, VoteRule, Votes, hookimpl


@dataclass(frozen=True)
class Majority(VoteRule):
    """Every neighbour has one vote, however far away it is. This is the default."""

    def vote(self, neighbours: Neighbourhood) -> float:
        return 1.0

    def decide(self, search: Searcher) -> Votes:
        return search.neighbours(levelled=False).count(1.0)


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Majority]
