"""A plan fitted to cases: relabel, weigh, discard, retrieve, vote."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints, distinct, unbroadcast
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.spellings import Spellings
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, without_notices
from biasengine.model.answer_stages import as_columns, run_stages, votes_by_row
from biasengine.model.case_biases import case_weights, refuse_empty
from biasengine.model.default import default_answers
from biasengine.model.learner import Adapter, FittedLearner
from biasengine.model.vote import tally, with_leading_votes
from biasengine.plan.needs import require
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller, Stored
from biasengine.plan.training import TrainingSet, classes_to_store
from biasengine.plan.weigh import Weigher
from biasengine.plugin.answer_stages import Memory, Poll
from biasengine.plugin.biases import State
from biasengine.plugin.learners import Problems, Training, Votes
from biasengine.plugin.tasks import Task
from biasengine.store.cases import CaseStore, Part

_CELLS_AT_ONCE = 1 << 21
_VOTES_AT_ONCE = 1 << 16
"""Or one for every sixteen stored cases, so that answering needs less memory than fitting did."""
_KINDS = {
    (True, False): "constituents or context",
    (False, False): "only plain features",
    (False, True): "segments",
}


@dataclass(frozen=True, eq=False)
class Decision:
    """Answers, with all that led to them. Later changes to the model leave it as it is."""

    problems: Problems
    votes: Votes
    answers: Answers
    weigher: Weigher
    store: CaseStore
    places: Ints | None
    """For each of the learner's rows, its place in the store; None if the two are numbered alike."""
    case_weights: Sequence[Floats]


def votes_by_case(answers: Answers) -> list[dict[str, float]]:
    """Each case's votes, as stages on answers take them."""
    return [answers.votes(case) for case in range(len(answers))]


def weighted(training: TrainingSet, plan: Plan, task: Task, jobs: int = 1) -> tuple[Stored, list[Floats]]:
    """The cases as the relabelling and the biases on stored cases leave them, and the weights on the way."""
    stored = training.stored(plan)
    if not plan.case_biases:
        return stored, []
    steps = case_weights(plan, stored, stored.case_classes.weights_or_ones(), task, jobs)
    refuse_empty(plan, steps[-1])
    return stored.shared(("weighted", steps[-1].tobytes()), lambda: stored.with_weights(steps[-1])), steps


@dataclass(eq=False)
class Fitted:
    """Cases may be added and removed. What the biases learned then stays, and the learner follows."""

    plan: Plan
    task: Task
    relabeller: Relabeller
    weigher: Weigher
    store: CaseStore
    case_weights: list[Floats]
    """Under biases on stored cases: each case's own weight, and then its weight after each of them."""
    seed: int
    jobs: int
    _learner: FittedLearner | None
    """None while it waits to be fitted again."""
    _rows_weighed: int | None = None
    """If the biases on stored cases must run again: how many rows the store had when they last did."""
    answer_states: list[State] = field(default_factory=list)
    """What each of the plan's stages on answers has learned."""
    _memory: Memory | None = field(default=None, init=False)
    _totals: tuple[Classes, Floats] | None = field(default=None, init=False)

    @classmethod
    def on(
        cls,
        training: TrainingSet,
        plan: Plan,
        task: Task,
        jobs: int = 1,
        numbers: Ints | None = None,
        *,
        more_stages: bool = False,
    ) -> "Fitted":
        """Fit `plan`. The cases go by these `numbers`, or else by their places among those given.

        If `more_stages` on answers will be tried after it, what they need is made ready.
        """
        if not len(training.cases):
            raise InputError("no case has a right answer and a weight to learn from", "Give more cases.")
        plan = training.settled(plan)
        every, (stored, steps) = training.stored(plan), weighted(training, plan, task, jobs)
        numbers = training.places + 1 if numbers is None else numbers[training.places]
        store = CaseStore(Part(training.cases, numbers, every.rows, every.classes))
        weigher = Weigher.fit(plan, stored)
        require(plan.learner, stored.rows, plan.registry)
        learner = FittedLearner.fit(plan.learner, stored, weigher, jobs)
        fitted = cls(plan, task, stored.relabeller, weigher, store, steps, training.seed, jobs, learner)
        if plan.answer_stages or more_stages:
            fitted._memory = memory = fitted._as_memory(stored)
            for stage in plan.answer_stages:
                require(stage, stored.rows, plan.registry)
                fitted.answer_states.append(stage.fit(memory) if stage.offer.learns else None)
        return fitted

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the stored cases' features, before any relabelling."""
        return self.relabeller.attributes[0]

    @functools.cached_property
    def spellings(self) -> Spellings:
        """How the stored cases spell their numbers, truth values and dates."""
        return Spellings(self._remaining_cases)

    def _remaining_cases(self) -> CaseBase:
        cases = self.store.whole().cases
        return cases.take(self.store.remaining) if len(self.store.removed) else cases

    def add(self, cases: CaseBase, numbers: Ints) -> None:
        """Store answerable cases that have weight, under these `numbers`."""
        more = self.relabeller.extend(self._seeded(cases.batch), classes_to_store(cases, self.task))
        rows, classes, relabeller, first = more.rows, more.classes, more.relabeller, self.store.ends[1]
        learner, self._learner = self._learner, None
        wider, self.relabeller = rows.names != self.relabeller.attributes[-1], relabeller
        self._note_change()
        self.store.append(Part(cases, numbers, rows, classes))
        self.spellings.add(cases)
        if self.plan.case_biases:
            self._learner = None if wider else learner
        elif learner and learner.add(rows, classes, np.arange(first, first + len(rows))):
            self._learner = learner

    def remove(self, ids: Sequence[str]) -> None:
        """Remove the cases with these ids, as `CaseStore.remove` does."""
        places, vanished = self.store.remove(ids)
        self.spellings.note_removal()
        learner, self._learner = self._learner, None
        self._note_change()
        if vanished and len(self.store):
            # A feature that no case has is no attribute, and would count in a problem case's total weight.
            whole = self.store.compacted().whole()
            names = [name for name in whole.rows.names if name not in vanished]
            with without_notices():  # they were given when these cases were stored
                classes = classes_to_store(whole.cases, self.task)
                self.relabeller = self.relabeller.narrowed(self._seeded(whole.cases.batch), classes, names)
            self.store = CaseStore(replace(whole, rows=whole.rows.with_columns(names)))
        elif self.plan.case_biases or (learner and learner.remove(places, self.store.ends[1])):
            self._learner = learner

    def _note_change(self) -> None:
        self._totals = self._memory = None
        if self.plan.case_biases and self._rows_weighed is None:
            self._rows_weighed = self.store.ends[1]

    def compact(self) -> None:
        """Let go of the removed cases."""
        learner = self.learner
        if len(self.store.removed):
            kept = self.store.remaining
            learner.places = (kept[self.store.whole().case_of_row].cumsum() - 1)[learner.places]
            self.store, self.case_weights = self.store.compacted(), [step[kept] for step in self.case_weights]
            if np.array_equal(learner.places, np.arange(self.store.ends[1])):
                learner.places = None

    def update_learner(self) -> bool:
        """Bring the learner up to date now, and say whether it had to be fitted again for that."""
        earlier = self._learner
        return self.learner is not earlier

    @property
    def learner(self) -> FittedLearner:
        """The learner, brought up to date with the cases that were added and removed."""
        if self._learner and self._rows_weighed is None:
            return self._learner
        if not self._learner:
            self.store = self.store.compacted()
        whole, learner, self._learner = self.store.whole(), self._learner, None
        stored = self._stored()
        weights = stored.case_classes.weights_or_ones() * self.store.remaining
        if self.plan.case_biases:
            self.case_weights = case_weights(self.plan, stored, weights, self.task, self.jobs)
            refuse_empty(self.plan, weights := self.case_weights[-1])
        if not learner or not learner.follow(
            whole.rows, whole.classes, weights[whole.case_of_row], self._rows_weighed or 0
        ):
            stored = stored.with_weights(weights)
            learner = FittedLearner.fit(self.plan.learner, stored, self.weigher, self.jobs)
        self._learner, self._rows_weighed = learner, None
        return learner

    @property
    def memory(self) -> Memory:
        """The stored cases as the stages on answers see them."""
        if self._memory is None:
            self.update_learner()
            self._memory = self._as_memory(self._stored().with_weights(self._final_weights()))
        return self._memory

    def _stored(self) -> Stored:
        whole = self.store.whole()
        parts = None if self.relabeller.splitter is None else whole.classes.first_options()
        return Stored(self.relabeller, whole.rows, classes_to_store(whole.cases, self.task), parts=parts)

    def _final_weights(self) -> Floats:
        """Each case's weight after the biases on stored cases; 0 for one that was removed."""
        own = self.store.whole().cases.classes.weights_or_ones() * self.store.remaining
        return self.case_weights[-1] if self.case_weights else own

    def _as_memory(self, stored: Stored) -> Memory:
        weights = self._final_weights()
        cases = self.store.whole().cases.take(weights > 0)
        cases = replace(cases, classes=replace(cases.classes, weights=weights[weights > 0]))
        return Memory(
            cases, Training(stored.rows, stored.classes, self.weigher, stored.shared, self.jobs), self.task
        )

    def _seeded(self, cases: Batch) -> Batch:
        refers = self.store.refers
        ours, theirs = _KINDS[refers, self.store.of_words], _KINDS[cases.refers, cases.of_words]
        if ours != theirs and cases.codes.any():
            raise InputError(
                f"these cases have {theirs}, and the stored ones {ours}",
                "Give the same kind of case that the model was fitted on.",
            )
        if (cases.seed, cases.refers) == (self.seed, refers) and cases.source is None:
            return cases
        return cases.replace(seed=self.seed, refers=refers, source=None)

    def default(self, cases: Batch) -> Symbols:
        """The default rule's answers."""
        if self._totals is None:
            classes = self.task.stored_classes(self.store.whole().cases)
            self._totals = classes, replace(classes, weights=self._final_weights()).totals()
        return default_answers(self.task, cases, *self._totals, self.seed)

    def predict(self, cases: CaseBase, *, votes: bool = True) -> Answers:
        """Answers as the task gives them: a tagger, say, goes word by word."""
        return self.task.solve(cases.unsolved(), functools.partial(self.classify, votes=votes))

    def classify(self, cases: Batch, *, votes: bool = True) -> Answers:
        """The answers to independent cases, worked out in pieces of a bounded size.

        Where neighbours tie, a case may have a vote for each of many thousand classes. The first piece is
        small enough for that, and each later one has room for as many votes as the cases before it had.
        """
        most = _CELLS_AT_ONCE // max(1, len(cases.names), *map(len, self.relabeller.attributes))
        room = max(_VOTES_AT_ONCE, len(self.store) // 16)
        step, done, cast, parts = 32 * _VOTES_AT_ONCE // len(self.learner.labels), 0, 1, list[Answers]()
        while done < len(cases) or not parts:
            step = max(1, min(step, most))
            piece = cases if step >= len(cases) and not done else cases.take(slice(done, done + step))
            answers = self.decide(piece, want_votes=votes).answers
            parts.append(answers if votes else with_leading_votes(answers))
            done, cast = done + step, cast + len(answers.amounts)
            step = min(8 * step, room * done // cast)
        return Answers.concatenate(parts)

    def decide(
        self,
        cases: Batch,
        *,
        want_neighbours: bool = False,
        want_votes: bool = True,
        stages: int | None = None,
    ) -> Decision:
        """Relabel and weigh `cases`, and put them to the vote. See `solve` for `stages`."""
        cases = self._seeded(cases)
        rows = self.relabeller.apply(cases) if len(cases) else cases
        weights = self.weigher(rows) if len(rows) else np.zeros(rows.shape)
        return self.solve(
            cases, Problems(rows, weights, self.jobs, want_neighbours, None, want_votes), stages
        )

    def solve(self, cases: Batch, problems: Problems, stages: int | None = None) -> Decision:
        """Put `cases` to the vote, given their relabelled and weighted rows.

        All the stages on answers follow, or just the first few `stages`.
        """
        learner, rows = self.learner, problems.rows
        following = self.plan.answer_stages[:stages] if len(cases) else ()
        adapt = self._adapter(cases, rows, learner.first_options) if self.task.adapts else None
        if (
            adapt
            or following
            or rows.kind is not RowKind.PLAIN
            or rows.source is not None
            or self.store.numeric
        ):
            # Votes that are adapted, averaged or added over several rows all bear on the answer.
            problems = replace(problems, adapt=adapt, labels=learner.labels, want_votes=True)
        votes = counted = learner.votes(problems)
        if not (weighty := unbroadcast(problems.weights).any(axis=1)).all():
            counted = replace(votes, amount=votes.amount * np.broadcast_to(weighty, len(rows))[votes.row])
        answers = learner.answers_given(cases, rows, counted, adapt, self.default)
        splitter = self.relabeller.splitter if len(cases) else None
        if following or splitter is not None:
            details = {title: list(records) for title, records in votes.details.items()}
            row_votes = functools.partial(votes_by_row, counted, learner.first_options, len(rows))
            given, explaining = votes_by_case(answers), problems.want_neighbours
            poll = Poll(cases, given, rows, self.memory, self._ask, explaining, row_votes, details)
            if splitter is not None:
                stage, state = self.relabeller.stages[splitter], self.relabeller.states[splitter]
                poll = replace(poll, votes=stage.call("join", state, poll))
            final = run_stages(following, self.answer_states, poll, self._ask)
            answers, votes = tally(cases, *as_columns(final), self.default), replace(votes, details=details)
        if splitter is not None:
            answers = replace(answers, unseen=self._unseen_parts(rows, len(cases)))
        answers = answers.averaged() if self.store.numeric else answers
        return Decision(problems, votes, answers, self.weigher, self.store, learner.places, self.case_weights)

    @property
    def part_name(self) -> str | None:
        """If a stage splits the cases, the feature that names each part: the first that this stage gives."""
        splitter = self.relabeller.splitter
        return None if splitter is None else self.relabeller.attributes[splitter + 1][0]

    def _unseen_parts(self, rows: Batch, cases: int) -> Symbols:
        """For each of so many `cases`, the parts that no stored case has, with spaces between them."""
        name, memory = str(self.part_name), self.memory
        known = memory.shared("parts", lambda: set(memory.training.rows.column(name).distinct()[0]))
        unseen: list[dict[str, None]] = [{} for _ in range(cases)]
        for case, part in zip(np.asarray(rows.source).tolist(), rows.column(name).tolist(), strict=True):
            if part not in known:
                unseen[case][part] = None
        return Symbols.of(map(" ".join, unseen))

    def _ask(self, cases: Batch, stages: int = 0) -> list[dict[str, float]]:
        return votes_by_case(self.decide(cases, stages=stages).answers)

    def _adapter(self, cases: Batch, rows: Batch, classes: Symbols) -> Adapter:
        def adapt(row: Ints, label: Ints) -> Symbols:
            case = row if rows.source is None else rows.source[row]
            found, which = distinct(case.astype(np.int64) * len(classes) + label, len(cases) * len(classes))
            return self.task.adapt(cases, found // len(classes), classes[found % len(classes)])[which]

        return adapt
