"""A learner for words, whose neighbours vote on each piece of an edit."""

from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    CaseBase,
    Classes,
    Count,
    Learner,
    Problems,
    State,
    Training,
    Votes,
    Weight,
    hookimpl,
    needs,
)

if TYPE_CHECKING:
    from biasengine_plugins.words.voting import Vote


@needs("words")
class Piecewise(Learner):
    """Let the neighbours vote on each piece of a word's edit, and put the pieces together.

    The `k` nearest stored words whose ending applies vote on the ending, each with its weight ×
    exp(-distance) under the plan's feature weights. Each piece that is `apart`, the `start` or the changes
    `inside`, has neighbours of its own, under weights that are learned for it as `attention` learns them.
    A form gets the product of its pieces' shares; unless `k=all`, one below 0.1% is left out.

    With `harmony`, an ending's vowels follow the word's, as far as that helps among the stored words.
    `spelling` is how much it counts against a form that its letters follow each other as no stored form's
    do. `paradigms` weighs the votes from the lemma's own stored forms, which are changed as those of other
    lemmas are; one with just the wanted tags is recalled. Last, each form's votes are raised to the power
    `scaling` (Ashby and Maddox 1993).
    """

    uses_case_weights = True

    def __init__(
        self,
        k: Count | Literal["all"] = 60,
        apart: tuple[Literal["start", "inside"], ...] = ("start", "inside"),
        harmony: bool = True,
        spelling: Annotated[float, Between(0, 10)] = 0.3,
        paradigms: Weight = 1.0,
        scaling: Annotated[float, Between(0, 100)] = 1.0,
    ) -> None:
        self.k, self.apart, self.harmony = k, sorted(set(apart), reverse=True), harmony
        self.spelling, self.paradigms, self.scaling = spelling, paradigms, scaling

    def fit(self, training: Training) -> State:
        from biasengine_plugins.words.harmony import Harmony

        rows, weights = training.rows, training.weigh(training.rows)
        # Sorted, so that the sum does not depend on the order of the rows.
        usual = dict(zip(rows.names, np.sort(weights, axis=0).mean(axis=0).tolist(), strict=True))
        state: State = {
            "words": [(rows, training.classes)],
            "features": [name for name in rows.names if usual[name]],
            "learned": {},
        }
        vote = self._vote(state)
        harmony = vote.stored.harmony() if self.harmony else Harmony({})
        state["learned"] = vote.learn(np.array([usual[name] for name in vote.stored.names]), harmony)
        state["_cache"] = type(vote)(vote.stored, self.apart, state["learned"])
        return state

    def add(self, state: State, rows: Batch, classes: Classes) -> State:
        return {
            "words": [*state["words"], (rows, classes)],
            **{key: state[key] for key in ("features", "learned")},
        }

    def _vote(self, state: State) -> "Vote":
        from biasengine_plugins.words.stored import StoredWords
        from biasengine_plugins.words.voting import Vote

        if "_cache" not in state:
            words = CaseBase.concatenate([CaseBase(*part) for part in state["words"]])
            stored = StoredWords(words.batch, words.classes, state["features"])
            state["_cache"] = Vote(stored, self.apart, state["learned"])
        vote: Vote = state["_cache"]
        return vote

    def apply(self, state: State, problems: Problems) -> Votes:
        from biasengine_plugins.words.tally import Tally

        vote = self._vote(state)
        k = None if self.k == "all" else min(self.k, len(vote.stored))
        return Tally(vote, k, self.spelling, self.paradigms, self.scaling).votes(problems)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Piecewise]
