"""Why a case got its answer: the weights and who gave them, the neighbours, the votes."""

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes, Label
from biasengine.core.errors import InputError, choices, without_notices
from biasengine.model.answer_stages import votes_by_row
from biasengine.model.explaining.explanation import ExplainedRow, Explanation, Neighbour
from biasengine.model.explaining.reasons import by_leaving_out, by_linear_models, find_rival
from biasengine.model.explaining.weights import weighted_features
from biasengine.model.fitted import Decision, Fitted
from biasengine.plan.naming import layouts_of
from biasengine.plugin.biases import Contributions

__all__ = ["Answer", "Explanation", "explain", "find_case"]
_MOST_NEIGHBOURS_SEEN = 2000
_CASES_BEHIND_A_PART = 3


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
        """The answer to the first case of a `decision`."""
        answers = decision.answers
        return cls(answers.predictions[0], answers.votes(0), bool(answers.by_default[0]), decision)

    @functools.cached_property
    def neighbours(self) -> list[Neighbour]:
        """The stored cases that voted, the nearest first."""
        if not (decision := self._decision):
            return []
        return [found for row in range(len(decision.problems.rows)) for found in _neighbours(decision, row)]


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
    problem = _as_classified(fitted, cases, number).replace(seed=fitted.seed, source=None)
    decision = fitted.decide(problem, want_neighbours=True)
    linear = _contributions(fitted, problem, decision.problems.rows)
    rows, neighbours, answer = decision.problems.rows, decision.votes.neighbours, Answer.of(decision)
    explained = [
        ExplainedRow(
            None if rows.answers is None else rows.answers[row],
            features,
            list(itertools.islice(_neighbours(decision, row), most_neighbours)),
            0 if neighbours is None else int(np.count_nonzero(neighbours.row == row)),
            {stage: given[row] for stage, given in linear.items()},
        )
        for row, features in enumerate(weighted_features(rows, decision.weigher, fitted.relabeller))
    ]
    explained.sort(key=lambda row: -answer.votes.get(row.candidate or "", 0))
    case = cases[number]
    case = replace(case, id=case.id or str(number + 1))
    verdict = answer.prediction, answer.votes, answer.by_default
    explanation = Explanation(str(fitted.plan), case, *verdict, explained, _details(decision))
    if fitted.part_name is not None:
        return _part_by_part(explanation, fitted, problem, decision)
    rival, contested = find_rival(fitted, decision)
    if rival is None:
        return explanation
    reasons = by_linear_models(case, explained, answer.prediction, rival)
    if not (reasons and rows.answers is not None):  # among candidates, the linear model all but decides
        reasons = by_leaving_out(fitted, problem, decision, rival) + reasons
    return replace(explanation, rival=rival, rival_neighbour=_speaking_for(contested, rival), reasons=reasons)


def _part_by_part(
    explanation: Explanation, fitted: Fitted, problem: Batch, decision: Decision
) -> Explanation:
    """The explanation of a case that was split, with each part's answer and the stored cases behind that."""
    name, rows, records = str(fitted.part_name), list[ExplainedRow](), []
    symbols = "" if explanation.by_default else explanation.prediction
    with without_notices():
        answers = fitted.relabeller.extend(problem, Classes.of([(symbols,)])).classes.first_options().tolist()
    votes = votes_by_row(decision.votes, fitted.learner.first_options, len(answers))
    for number, (row, part) in enumerate(
        zip(explanation.rows, decision.problems.rows.column(name), strict=True)
    ):
        answer, own = answers[number], votes[number]
        nearest = itertools.islice(_neighbours(decision, number), _MOST_NEIGHBOURS_SEEN)
        behind = (found.case.text or found.case.id for found in nearest if found.votes_for == answer)
        texts = ", ".join(dict.fromkeys(map(str, itertools.islice(behind, _CASES_BEHIND_A_PART))))
        share = own.get(answer, 0) / (sum(own.values()) or 1)
        records.append({name: part, "answer": answer, "share": share, "stored cases": texts})
        rows.append(replace(row, part=part, part_answer=answer))
    rival = next((other for other in explanation.votes if other != explanation.prediction), None)
    details = {f"{name} by {name}": records, **explanation.details}
    return replace(explanation, rows=rows, details=details, rival=rival)


def _speaking_for(decision: Decision, answer: str) -> Neighbour | None:
    """The nearest of the neighbours that vote for `answer`."""
    candidates = decision.problems.rows.answers
    row, vote = (0, answer) if candidates is None else (candidates.tolist().index(answer), "yes")
    nearest = itertools.islice(_neighbours(decision, row), _MOST_NEIGHBOURS_SEEN)
    return next((found for found in nearest if found.votes_for == vote), None)


def _contributions(fitted: Fitted, problem: Batch, rows: Batch) -> dict[str, list[Contributions]]:
    """For each stage that has a linear model, and each of the relabelled `rows`: the features' parts."""
    found, relabeller, learner = {}, fitted.relabeller, fitted.learner
    for place, (stage, state) in enumerate(zip(relabeller.stages, relabeller.states, strict=True)):
        if "contributions" in stage.offer.methods:
            before = relabeller.first(place).apply(problem)
            found[stage.text] = stage.call("contributions", state, before)
    owner = next(
        (stage for stage in learner.stage.inner if "contributions" in stage.offer.methods), learner.stage
    )
    found[owner.text] = learner.stage.call("contributions", learner.state, rows)
    return {stage: given for stage, given in found.items() if given and len(given) == len(rows)}


def _details(decision: Decision) -> dict[str, list[dict[str, Any]]]:
    def shown(record: Mapping[str, Any]) -> dict[str, Any]:
        rest = {key: value for key, value in record.items() if key not in ("row", "stored")}
        if "stored" not in record:
            return rest
        return {"id": decision.store.find(_place(decision, record["stored"]))[0].id, **rest}

    details = {title: [shown(record) for record in table] for title, table in decision.votes.details.items()}
    if decision.case_weights:
        stages = ["(as given)", *(stage.text for stage in decision.weigher.plan.case_biases)]
        details["stored cases"] = [
            {"after": stage, "cases": int(np.count_nonzero(weights)), "weight": float(weights.sum())}
            for stage, weights in zip(stages, decision.case_weights, strict=True)
        ]
    return details


def _place(decision: Decision, row: int) -> int:
    """Where one of the learner's rows lies in the store."""
    return int(row if decision.places is None else decision.places[row])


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


def _neighbours(decision: Decision, row: int) -> Iterator[Neighbour]:
    rows, weights, found = decision.problems.rows, decision.problems.weights[row], decision.votes.neighbours
    if found is None or not weights.any():
        return
    cells = zip(rows.names, rows.values[row], weights, strict=True)
    weighted = {name: value for name, value, weight in cells if weight}
    biases = [stage.text for stage in decision.weigher.plan.case_biases]
    for entry in np.flatnonzero(found.row == row).tolist():
        case, number, part, within = decision.store.find(_place(decision, found.stored[entry]))
        values = zip(part.rows.names, part.rows.values[within], strict=True)
        features = {name: value for name, value in values if value}
        steps = [case.weight, *(float(step[number]) for step in decision.case_weights[1:])]
        label = part.classes.labels[part.classes.codes[within]]
        yield Neighbour(
            case,
            float(found.distance[entry]),
            float(found.vote[entry]),
            (_vote_of(decision, row, label) if found.answer is None else found.answer[entry]) or None,
            features,
            tuple(name for name, value in weighted.items() if features.get(name, "") == value),
            None if rows.answers is None else rows.answers[row],
            None if part.rows.answers is None else part.rows.answers[within],
            steps[-1],
            dict(zip(biases, steps[1:], strict=True)),
        )


def _vote_of(decision: Decision, row: int, label: Label) -> str:
    """What a stored class votes for in a problem row; empty for nothing."""
    problems = decision.problems
    if problems.adapt:
        return str(problems.adapt(np.array([row]), np.array([problems.labels.index(label)]))[0])
    if problems.rows.kind is not RowKind.REFERRING:
        return label[0]
    layouts, places = layouts_of(problems.rows)
    return layouts[int(places[row])].vote_of(label, decision.weigher.plan.learner.instance.adapt)
