"""A plan fitted to cases: relabel, weigh, discard, retrieve, vote."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints, unbroadcast
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError
from biasengine.model.memory import Memory, commonest
from biasengine.model.vote import ballots, tally
from biasengine.plan.naming import CANDIDATE_LABELS, classes_of_rows
from biasengine.plan.needs import require
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller, Stored
from biasengine.plan.training import TrainingSet, classes_to_store
from biasengine.plan.weigh import Weigher
from biasengine.plugin.biases import State
from biasengine.plugin.learners import Problems, Training, Votes
from biasengine.plugin.tasks import Task

_CELLS_AT_ONCE = 1 << 21
_NO_ROWS = np.zeros(0, np.int64)
_KINDS = {True: "constituents or context", False: "only plain features"}
_STALE: Any = object()


@dataclass(frozen=True, eq=False)
class Decision:
    """Answers, with all that led to them."""

    rows: Batch
    weights: Floats
    votes: Votes
    answers: Answers
    memory: Memory
    weigher: Weigher


@dataclass(eq=False)
class Fitted:
    plan: Plan
    task: Task
    relabeller: Relabeller
    weigher: Weigher
    memory: Memory
    learner_state: State
    seed: int
    jobs: int

    @classmethod
    def on(cls, bench: TrainingSet, plan: Plan, task: Task, jobs: int = 1) -> "Fitted":
        if not len(bench.cases):
            raise InputError("no case has a right answer to learn from", "Give more cases.")
        plan = bench.settled(plan)
        stored = bench.stored(plan)
        memory = Memory(bench.cases, stored.rows, stored.classes)
        fitted = cls(
            plan, task, stored.relabeller, Weigher.fit(plan, stored), memory, _STALE, bench.seed, jobs
        )
        require(plan.learner, stored.rows, plan.registry)
        fitted._fit_learner(stored, stored.classes)
        return fitted

    def _fit_learner(self, stored: Stored, classes: Classes) -> None:
        training = Training(stored.rows, classes, self.weigher, stored.shared, self.jobs)
        self.learner_state = self.plan.learner.call("fit", training)

    def settle(self) -> None:
        """Fit the learner again, if cases were added that it could not take one by one."""
        if self.learner_state is _STALE:
            whole = self.memory.whole()
            classes = Classes(whole.codes, self.memory.labels)
            classes = classes if classes.labels == CANDIDATE_LABELS else classes.tidied()
            self.memory = Memory(whole.cases, whole.rows, classes)
            self._fit_learner(Stored(self.relabeller, whole.rows, whole.cases.classes), classes)

    def add(self, cases: CaseBase) -> None:
        """Store answerable cases. What the biases learned stays as it is."""
        rows, relabeller = self.relabeller.extend(self._seeded(cases.batch))
        classes = self.memory.append(cases, rows, classes_of_rows(rows, classes_to_store(cases, self.task)))
        self.relabeller, state, self.learner_state = relabeller, self.learner_state, _STALE
        if state is not _STALE and (state := self.plan.learner.call("add", state, rows, classes)) is not None:
            self.learner_state = state

    def _seeded(self, cases: Batch) -> Batch:
        refers = self.memory.parts[0].rows.refers
        if cases.refers != refers and cases.codes.any():
            ours, theirs = _KINDS[refers], _KINDS[cases.refers]
            raise InputError(
                f"these cases have {theirs}, and the stored ones {ours}",
                "Give the same kind of case that the model was fitted on.",
            )
        if (cases.seed, cases.refers) == (self.seed, refers) and cases.source is None:
            return cases
        return cases.replace(seed=self.seed, refers=refers, source=None)

    def default(self, cases: Batch) -> Symbols:
        """The default rule's answers. Where the task adapts classes, the commonest that fits comes first."""
        answers = self.task.default(cases, commonest(self.memory.counts, self.seed))
        if not self._adapts:
            return answers
        totals = Classes(self.memory.whole().codes, self.memory.labels).totals()
        codes, waiting = answers.codes.copy(), np.arange(len(cases))
        for label in np.lexsort((self.memory.answers.hashes(), -totals))[: np.count_nonzero(totals)].tolist():
            adapted = self.task.adapt(cases, waiting, self.memory.answers[np.full(len(waiting), label)])
            codes[waiting[adapted.present]] = adapted[adapted.present].codes_in(answers.vocabulary, add=True)
            if not len(waiting := waiting[~adapted.present]):
                break
        return Symbols(codes, answers.vocabulary)

    @property
    def _adapts(self) -> bool:
        return type(self.task).adapt is not Task.adapt

    def predict(self, cases: CaseBase, *, votes: bool = True) -> Answers:
        """Answers as the task gives them: a tagger, say, goes word by word."""
        return self.task.solve(cases.unsolved(), functools.partial(self.classify, votes=votes))

    def classify(self, cases: Batch, *, votes: bool = True) -> Answers:
        step = max(1, _CELLS_AT_ONCE // max(1, len(cases.names), *map(len, self.relabeller.attributes)))
        if len(cases) <= step:
            return self.decide(cases, want_votes=votes).answers
        pieces = (cases.take(slice(start, start + step)) for start in range(0, len(cases), step))
        return Answers.concatenate([self.classify(piece, votes=votes) for piece in pieces])

    def decide(self, cases: Batch, *, want_neighbours: bool = False, want_votes: bool = True) -> Decision:
        self.settle()
        cases = self._seeded(cases)
        rows = self.relabeller.apply(cases) if len(cases) else cases
        weights = self.weigher(rows) if len(rows) else np.zeros(rows.shape)
        # Votes that are adapted or added over several rows may win together.
        want_votes |= rows.kind is not RowKind.PLAIN or rows.source is not None or self._adapts
        votes = self.votes(Problems(rows, weights, self.jobs, want_neighbours, None, want_votes), cases)
        return Decision(
            rows, weights, votes, self.answers(cases, rows, weights, votes), self.memory, self.weigher
        )

    def _adapted(self, cases: Batch, rows: Batch, row: Ints, label: Ints) -> Symbols:
        case = row if rows.source is None else rows.source[row]
        return self.task.adapt(cases, case, self.memory.answers[label])

    def votes(self, problems: Problems, cases: Batch | None = None) -> Votes:
        cases = self.memory.whole().cases.batch if cases is None else cases
        if not problems.weights.size:
            return Votes(_NO_ROWS, _NO_ROWS, np.zeros(0))
        learner = self.plan.learner
        adapt = functools.partial(self._adapted, cases, problems.rows) if self._adapts else None
        votes = learner.call(
            "apply", self.learner_state, replace(problems, labels=self.memory.labels, adapt=adapt)
        )
        with learner.offer.guard(learner.span):
            if not isinstance(votes, Votes) or not len(votes.row) == len(votes.label) == len(votes.amount):
                raise learner.offer.fault("did not return Votes of three equally long arrays", learner.span)
            labels = len(self.memory.labels if votes.answers is None else votes.answers)
            if len(votes.row) and (votes.row[-1] >= len(problems.rows) or votes.label.max() >= labels):
                raise learner.offer.fault("gave a vote to a row or a class that does not exist", learner.span)
        return votes

    def _ballots(self, cases: Batch, rows: Batch, votes: Votes) -> tuple[Ints, Symbols, Floats]:
        if votes.answers is not None:
            return votes.row, votes.answers[votes.label], votes.amount
        if self._adapts:
            return votes.row, self._adapted(cases, rows, votes.row, votes.label), votes.amount
        return ballots(rows, votes, self.memory, self.plan.learner.instance.adapt)

    def answers(self, cases: Batch, rows: Batch, weights: Floats, votes: Votes) -> Answers:
        """The answers to `cases`, given the votes for their relabelled `rows`."""
        row, voted, amounts = self._ballots(cases, rows, votes)
        weighty = np.broadcast_to(unbroadcast(weights).any(axis=1), len(rows))
        case = row if rows.source is None else rows.source[row]
        answers = tally(cases, case, voted, amounts * weighty[row], self.default)
        if votes.winner is None or rows.source is not None or rows.answers is not None:
            return answers
        # A learner with a tie rule of its own has the last word.
        ruled = ((votes.winner >= 0) & ~answers.by_default).nonzero()[0]
        ruling = Votes(ruled, votes.winner[ruled], np.ones(len(ruled)), answers=votes.answers)
        _, winners, _ = self._ballots(cases, rows, ruling)
        codes = answers.predictions.codes.copy()
        codes[ruled[winners.present]] = winners[winners.present].codes_in(voted.vocabulary, add=True)
        return replace(answers, predictions=Symbols(codes, voted.vocabulary))
