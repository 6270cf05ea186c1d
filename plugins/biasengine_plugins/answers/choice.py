"""A rule of choice: from the votes to how often people pick each answer."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Batch, Between, Floats, Formula, Ints, Memory, Poll, State, Symbols, hookimpl


@dataclass(frozen=True)
class Choice:
    """Turn votes into probabilities of choosing (Luce 1963; Ashby and Maddox 1993).

    P(a) = (1 − `lapse`) × `bias`(a) × votes(a)^`gamma` / Σ + `lapse` / n

    Write it around a learner, as `-> choice(gcm(3), gamma=2)`, or after any plan, as `wug -> choice(2)`. Here
    n is the number of classes; for forms, of those that the model or anyone gave for the case. `bias` is a
    formula of `@answer` and the problem case; and of the attributes, such as `@upos`, of the first
    constituent that the answer names. In `search --responses` it may be `fit`, which is a free parameter for
    each answer, or each pool, but one.

    With a `pool`, which is such a formula too, people choose between groups of answers: `gamma` acts on a
    group's votes together. Under `--pool`, `bias=fit` brings that formula as the `pool`.
    """

    gamma: Annotated[float, Between(0, 100)] = 1.0
    lapse: Annotated[float, Between(0, 1)] = 0.0
    bias: Formula | Literal["fit"] | None = None
    pool: Formula | None = None

    def fit(self, memory: Memory) -> State:
        if self.pool is not None and self.pool.learns:
            raise ExpressionError("a pool cannot be learned", "Compute it from @answer and the case alone.")
        if not isinstance(self.bias, Formula):
            if self.bias is None:
                return {}
            hint = 'Use `search --responses FILE`, or write the biases out: bias=if(@answer == "A", 2, 1)'
            raise ExpressionError("`bias=fit` must be fitted to people's responses", hint)
        if not self.bias.learns:
            return {}
        cases, classes = memory.cases.batch, memory.cases.classes
        answers = classes.first_options()
        supplied = _supplied(self.bias, cases, np.arange(len(cases)), answers)
        return self.bias.fit(cases, supplied, classes.weights_or_ones())

    def apply(self, state: State, poll: Poll) -> list[dict[str, float]]:
        counts = [len(votes) for votes in poll.votes]
        case = np.repeat(np.arange(len(counts)), counts)
        amounts = np.array([vote for own in poll.votes for vote in own.values()])
        pooled = self._pooled(poll, case, amounts)
        with np.errstate(divide="ignore"):  # logarithms, so that a high power of a small vote is not lost
            strengths = self.gamma * np.log(pooled) + np.log(
                amounts / pooled * self._biases(state, poll, case)
            )
        classes, chosen = self._classes(poll.memory), []
        for votes, own in zip(poll.votes, np.split(strengths, np.cumsum(counts)[:-1]), strict=True):
            possible, best = {*votes, *classes}, own.max(initial=-np.inf)
            lapse = self.lapse if best > -np.inf else float(self.lapse > 0)  # with no vote, all is guessing
            shares = dict.fromkeys(sorted(possible), lapse / max(1, len(possible)))
            if best > -np.inf:
                weights = np.exp(own - best)
                for answer, share in zip(votes, (weights / np.sort(weights).sum()).tolist(), strict=True):
                    shares[answer] += (1 - lapse) * share
            chosen.append(shares)
        return chosen

    def _pooled(self, poll: Poll, case: Ints, amounts: Floats) -> Floats:
        """For each answer, the votes of its whole pool."""
        if self.pool is None:
            return amounts
        names, pool = self.pool.evaluate(*_inputs(self.pool, poll, case)).texts().distinct()
        group = np.unique(case * len(names) + pool, return_inverse=True)[1]
        return np.bincount(group, amounts)[group].astype(np.float64)

    def _biases(self, state: State, poll: Poll, case: Ints) -> Floats:
        if not isinstance(self.bias, Formula):
            return np.ones(len(case))
        return np.nan_to_num(
            self.bias.evaluate(*_inputs(self.bias, poll, case), state).amounts("bias"), nan=1.0
        )

    def _classes(self, memory: Memory) -> set[str]:
        """The answers that are possible for every case, where a lapse needs them."""
        if not self.lapse or memory.task.open_classes or memory.cases.batch.refers:
            return set()
        return memory.shared("classes", lambda: {label[0] for label in memory.cases.classes.tidied().labels})


def _inputs(formula: Formula, poll: Poll, case: Ints) -> tuple[Batch | None, dict[str, Symbols]]:
    """What a formula reads for each answer that has a vote."""
    answers = Symbols.of([answer for votes in poll.votes for answer in votes])
    return poll.cases.take(case) if formula.names else None, _supplied(formula, poll.cases, case, answers)


def _supplied(formula: Formula, cases: Batch, case: Ints, answers: Symbols) -> dict[str, Symbols]:
    """Each answer, and the attributes of the first constituent that it names in its `case`."""
    if not cases.refers or formula.supplied <= {"answer"}:
        return {"answer": answers}
    column = answers.map(lambda answer: answer.partition("+")[0]).places_in(Symbols.of(cases.names))
    described = {name: cases.attribute(name) for name in cases.attribute_names}
    described |= {"value": cases.values, "type": cases.type}
    return {name: own[case, column].where(column >= 0) for name, own in described.items()} | {
        "answer": answers
    }


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [Choice]
