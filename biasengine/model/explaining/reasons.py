"""Which answer came second, and which features put the first ahead of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.case import Case
from biasengine.cases.symbols import Symbols
from biasengine.model.explaining.explanation import ExplainedRow, Reason
from biasengine.model.fitted import Decision, Fitted
from biasengine.plugin.learners import Problems, Votes

MOST_FEATURES_TRIED = 40
_NOTHING = 1e-9


def _finds_neighbours(decision: Decision) -> bool:
    """Whether the learner can be asked for the nearest cases that vote for a given answer."""
    votes, rows = decision.votes, decision.problems.rows
    return rows.kind is not RowKind.CANDIDATES and bool(votes.neighbours) and votes.answers is None


def _votes_among(fitted: Fitted, problems: Problems, allowed: Callable[[Symbols], Bools]) -> Votes:
    """The votes if only those stored cases counted whose answers are `allowed`."""

    def adapt(row: Ints, label: Ints) -> Symbols:
        _, voted, _ = fitted.learner.voted(
            problems.rows, Votes(row, label, np.ones(len(row))), problems.adapt
        )
        return voted.where(allowed(voted))

    return fitted.learner.votes(replace(problems, adapt=adapt))


def find_rival(fitted: Fitted, decision: Decision) -> tuple[str | None, Decision]:
    """The second answer to one case, and a decision whose neighbours include some that vote for it.

    Where the vote was unanimous, that is the answer of the nearest case that disagrees.
    """
    answers, rows = decision.answers, decision.problems.rows
    if answers.by_default[0] or fitted.store.numeric:
        return None, decision
    first = answers.predictions[0]
    others = [answer for answer in answers.votes(0) if answer != first]
    if not others and rows.answers is not None:
        others = [answer for answer in rows.answers if answer != first]
    if others or not _finds_neighbours(decision):
        return next(iter(others), None), decision
    votes = _votes_among(fitted, decision.problems, lambda voted: voted != first)
    _, voted, amounts = fitted.learner.voted(rows, votes, decision.problems.adapt)
    ranked = sorted(zip((-amounts).tolist(), voted, strict=True))
    rival = next((answer for _, answer in ranked if answer not in ("", first)), None)
    return rival, replace(decision, votes=votes)


def by_leaving_out(fitted: Fitted, case: Batch, decision: Decision, rival: str) -> list[Reason]:
    """How much of the answer's lead is lost when each of the heaviest features in turn has no weight."""
    rows, weights, answer = decision.problems.rows, decision.problems.weights, decision.answers.predictions[0]
    heaviest = weights.max(axis=0)
    weighted = np.flatnonzero(heaviest).tolist()
    tried = sorted(weighted, key=lambda column: (-heaviest[column], rows.names[column]))[:MOST_FEATURES_TRIED]
    # Trial 0 leaves nothing out.
    trial = np.arange(len(tried) + 1).repeat(len(rows))
    copies = rows.take(np.tile(np.arange(len(rows)), len(tried) + 1))
    copies = copies if rows.source is None else copies.replace(source=trial)
    lowered = np.tile(weights, (len(tried) + 1, 1))
    lowered[trial > 0, np.array(tried, np.intp)[trial[trial > 0] - 1]] = 0
    trials = fitted.solve(
        case.take(np.zeros(len(tried) + 1, np.intp)), Problems(copies, lowered, fitted.jobs)
    )
    shares = trials.answers.shares([answer, rival]) * ~trials.answers.by_default[:, None]
    votes, nearer = shares[:, 0] - shares[:, 1], np.zeros(len(shares))
    if _finds_neighbours(decision) and len(rows) == 1:
        theirs, ours = (_distances_to(fitted, trials.problems, each) for each in (rival, answer))
        nearer = theirs - ours
    own = 0 if rows.answers is None else rows.answers.tolist().index(answer)
    reasons = [
        Reason(rows.names[column], rows.values[own, column] or None, None, _tidy(share), _tidy(distance))
        for column, share, distance in zip(tried, votes[0] - votes[1:], nearer[0] - nearer[1:], strict=True)
    ]
    reasons.sort(key=lambda reason: (-abs(reason.votes), -abs(reason.distance)))
    return [reason for reason in reasons if reason.votes or reason.distance]


def _distances_to(fitted: Fitted, problems: Problems, answer: str) -> Floats:
    distance = _votes_among(fitted, problems, lambda voted: voted == answer).distance
    return np.zeros(len(problems.rows)) if distance is None else np.nan_to_num(distance, posinf=0)


def _tidy(amount: float) -> float:
    return float(amount) if abs(amount) > _NOTHING else 0.0


def by_linear_models(case: Case, rows: Sequence[ExplainedRow], answer: str, rival: str) -> list[Reason]:
    """What each feature adds to the answer's lead in the scores of the plan's linear models."""
    by_candidate = {row.candidate: row for row in rows}
    first, second = by_candidate.get(answer, rows[0]), by_candidate.get(rival, rows[0])
    outcomes = (answer, rival) if first.candidate is None else ("yes", "yes")
    values = {**case.features, **{feature.name: feature.value for feature in first.features}}

    def value_of(name: str) -> str | None:
        """A term of the model may join several features."""
        parts = [name] if name in values else name.split("&")
        return "&".join(values[part] or "" for part in parts) or None if {*parts} <= {*values} else None

    reasons = []
    for stage, ours in first.contributions.items():
        pro, contra = ours.get(outcomes[0], {}), second.contributions[stage].get(outcomes[1], {})
        leads = {name: _tidy(pro.get(name, 0) - contra.get(name, 0)) for name in {**pro, **contra}}
        reasons += [Reason(name, value_of(name), stage, score=lead) for name, lead in leads.items() if lead]
    return sorted(reasons, key=lambda reason: (-abs(reason.score), reason.feature))
