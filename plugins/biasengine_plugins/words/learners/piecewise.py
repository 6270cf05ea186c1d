"""A learner for words, whose neighbours vote on each piece of an edit."""

from typing import TYPE_CHECKING, Annotated, Literal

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

    The other parameters are shorthand for the stages on answers that follow it: `harmony`, `spelling`,
    `paradigms` and `scaling`. One that is false or 0, or a `scaling` of 1, leaves its stage out. A stage that
    the plan writes replaces the one that is implied.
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

    @property
    def implies(self) -> str:
        wanted = {
            "harmony": self.harmony,
            f"spelling({self.spelling})": self.spelling,
            f"paradigms({self.paradigms})": self.paradigms,
            f"scaling({self.scaling})": self.scaling != 1,
        }
        return " -> ".join(stage for stage, is_wanted in wanted.items() if is_wanted)

    def fit(self, training: Training) -> State:
        from biasengine_plugins.words.stored import usual_weights

        words = [(training.rows, training.classes)]
        state: State = {"words": words, "features": list(usual_weights(training)), "learned": {}}
        vote = self._vote(state)
        state["learned"] = vote.learned = vote.learn()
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
        from biasengine_plugins.words.tally import tally

        vote = self._vote(state)
        k = None if self.k == "all" else min(self.k, len(vote.stored))
        return tally(vote, problems, k)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Piecewise]
