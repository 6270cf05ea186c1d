"""Why a case got its answer: the weights and who gave them, the neighbours, the votes."""

import functools
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError, choices
from biasengine.model.fitted import Decision, Fitted
from biasengine.model.vote import ballot
from biasengine.plan.naming import layouts_of

BASELINE = "baseline"


@dataclass(frozen=True)
class Neighbour:
    """A stored case that voted."""

    case: Case
    distance: float
    vote: float
    votes_for: str | None
    """Its class as adapted to the problem case; None if it could not be. For a candidate, `yes` or `no`."""
    features: dict[str, str]
    """Its features after relabelling."""
    matches: tuple[str, ...]
    """The weighted features on which it matches."""
    candidate: str | None = None
    """Under candidate ranking: the problem case's candidate that it is a neighbour of."""
    stands_for: str | None = None
    """Under candidate ranking: which of its own candidates is the near one."""


@dataclass(frozen=True)
class WeightedFeature:
    name: str
    value: str | None
    weight: float
    shares: dict[str, float]
    """What each bias proposed."""
    discarded_by: str | None


@dataclass(frozen=True)
class ExplainedRow:
    """The problem case after relabelling, or one of its candidates."""

    candidate: str | None
    features: list[WeightedFeature]
    neighbours: list[Neighbour]
    """The nearest few."""
    neighbour_count: int


@dataclass(frozen=True, eq=False)
class Answer:
    """The answer to one problem case."""

    prediction: str
    votes: dict[str, float]
    by_default: bool
    """Whether nothing voted, so that the task's default rule answered."""
    _decision: Decision | None = field(default=None, repr=False)

    @classmethod
    def of(cls, decision: Decision) -> "Answer":
        answers = decision.answers
        return cls(answers.predictions[0], answers.votes(0), bool(answers.by_default[0]), decision)

    @functools.cached_property
    def neighbours(self) -> list[Neighbour]:
        """The stored cases that voted, the nearest first."""
        decision = self._decision
        return (
            [found for row in range(len(decision.rows)) for found in _neighbours(decision, row)]
            if decision
            else []
        )


@dataclass(frozen=True)
class Explanation(Displayed):
    expression: str
    case: Case
    prediction: str
    votes: dict[str, float]
    by_default: bool
    rows: list[ExplainedRow]

    def to_json(self) -> dict[str, Any]:
        def neighbour(found: Neighbour) -> dict[str, Any]:
            details = {key: value for key, value in vars(found).items() if key != "case"}
            return {**_identity(found.case), **details}

        rows = [
            {
                "candidate": row.candidate,
                "features": [asdict(feature) for feature in row.features],
                "neighbours": [neighbour(found) for found in row.neighbours],
                "neighbour_count": row.neighbour_count,
            }
            for row in self.rows
        ]
        verdict = {"prediction": self.prediction, "votes": self.votes, "by_default": self.by_default}
        return {**_identity(self.case), "expression": self.expression, **verdict, "rows": rows}


def _identity(case: Case) -> dict[str, Any]:
    return {"id": case.id, "text": case.text, "class": None if case.options is None else list(case.options)}


def find_case(cases: CaseBase, name: str, *, by: Literal["id", "number"] | None = None) -> int:
    """The place of the case with this id, or else with this number, counted from 1; or just `by` one."""
    ids = cases.ids()
    is_number = name.isdecimal() and len(name) < 20 and 1 <= int(name) <= len(cases)
    if name in ids and not (by == "number" and is_number):
        return ids.index(name)
    if is_number and by != "id":
        return int(name) - 1
    hint = "" if by == "id" and "id" in cases.carried else f"Give a number from 1 to {len(cases)}, or an id. "
    raise InputError(
        f"there is no case `{name}`",
        hint + choices(name, cases.carry("id")[:5000], "ids") * ("id" in cases.carried),
    )


def explain(fitted: Fitted, cases: CaseBase, number: int, most_neighbours: int | None = 10) -> Explanation:
    """Explain `cases[number]`. The other cases matter only to a task that answers in sequence."""
    decision = fitted.decide(_as_classified(fitted, cases, number), want_neighbours=True)
    rows, neighbours, answer = decision.rows, decision.votes.neighbours, Answer.of(decision)
    explained = [
        ExplainedRow(
            None if rows.answers is None else rows.answers[row],
            features,
            _neighbours(decision, row, most_neighbours),
            0 if neighbours is None else int(np.count_nonzero(neighbours.row == row)),
        )
        for row, features in enumerate(_features(decision))
    ]
    explained.sort(key=lambda row: -answer.votes.get(row.candidate or "", 0))
    case = cases[number]
    case = replace(case, id=case.id or str(number + 1))
    return Explanation(str(fitted.plan), case, answer.prediction, answer.votes, answer.by_default, explained)


def _as_classified(fitted: Fitted, cases: CaseBase, number: int) -> Batch:
    """One case as the learner gets it: for a tagger, with the tags that it chose for the earlier words."""
    sentence = cases.carry("sentence")
    company = np.flatnonzero(sentence == sentence[number]) if sentence[number] else np.array([number])
    together = cases.take(company).unsolved()
    seen = [cases.batch.take(slice(number, number + 1))]

    def classify(batch: Batch) -> Answers:
        if batch.source is not None and number in batch.source:
            seen.append(batch.take(batch.source == number))
        return fitted.classify(batch)

    fitted.task.solve(replace(together, batch=together.batch.replace(source=company)), classify)
    return seen[-1]


def display_order(rows: Batch, row: int) -> list[int]:
    """A row's normalised features: constituents from left to right, then its others, then the missing."""
    order, present = rows.order[row].tolist(), rows.present[row].tolist()
    trained = len(rows.names) if rows.trained is None else rows.trained
    columns = [column for column in range(len(rows.names)) if present[column] or column < trained]
    if not rows.refers:
        return columns
    return sorted(columns, key=lambda c: (not present[c], order[c] < 0, order[c], rows.names[c]))


def _features(decision: Decision) -> list[list[WeightedFeature]]:
    rows, weigher = decision.rows, decision.weigher
    proposals = [
        (term.stage.text, np.broadcast_to(part, rows.shape), np.broadcast_to(where, rows.shape))
        for term, part, where in weigher.proposals(rows)
    ]
    steps = list(weigher.steps(rows, weigher.added(rows)))

    def feature(row: int, column: int) -> WeightedFeature:
        shares: dict[str, float] = {}
        for name, part, where in proposals:
            if where[row, column]:
                shares[name] = shares.get(name, 0) + float(part[row, column])
        added = float(steps[0][1][row, column])
        discards = (stage.text for stage, weights in steps if stage and weights[row, column] < added)
        weight = float(decision.weights[row, column])
        value = rows.values[row, column] or None
        return WeightedFeature(
            rows.names[column], value, weight, shares or {BASELINE: added}, next(discards, None)
        )

    return [[feature(row, column) for column in display_order(rows, row)] for row in range(len(rows))]


def _neighbours(decision: Decision, row: int, most: int | None = None) -> list[Neighbour]:
    rows, found, memory = decision.rows, decision.votes.neighbours, decision.memory
    if found is None or not decision.weights[row].any():
        return []
    cells = zip(rows.names, rows.values[row], decision.weights[row], strict=True)
    weighted = {name: value for name, value, weight in cells if weight}
    layout = layouts_of(rows.take(slice(row, row + 1)))[0][0]
    adapt = decision.weigher.plan.learner.instance.adapt
    listed = []
    for entry in np.flatnonzero(found.row == row)[:most].tolist():
        stored = int(found.stored[entry])
        part, place = memory.find(stored)
        case, label = memory.case_of(stored), memory.labels[part.codes[place]]
        features = {
            name: value for name, value in zip(part.rows.names, part.rows.values[place], strict=True) if value
        }
        listed.append(
            Neighbour(
                case if case.id else replace(case, id=str(memory.number_of(stored))),
                float(found.distance[entry]),
                float(found.vote[entry]),
                (ballot(layout, label, adapt) or None) if rows.refers and rows.answers is None else label[0],
                features,
                tuple(name for name, value in weighted.items() if features.get(name, "") == value),
                None if rows.answers is None else rows.answers[row],
                None if part.rows.answers is None else part.rows.answers[place],
            )
        )
    return listed
