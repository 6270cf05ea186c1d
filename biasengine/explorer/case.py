"""One case as the page shows it: its weights stage by stage, its neighbours beneath it, and the vote."""

from collections.abc import Mapping
from typing import Any

from biasengine.cases.case import Case
from biasengine.core.errors import Span
from biasengine.explorer.answers import shown_answer
from biasengine.explorer.exploration import Exploration
from biasengine.explorer.scores import blocks_json
from biasengine.model.explaining.explanation import ExplainedRow, Explanation
from biasengine.operations.workspace import WrittenPlan
from biasengine.plugin.tasks import Task
from biasengine.report.blocks import Heading
from biasengine.report.explanation import answer_text, class_text, records_table, text_of, values_of
from biasengine.report.short_explanation import reasons_view
from biasengine.script.asking import explanations_asked_for
from biasengine.script.syntax import Statement, Word

_NEIGHBOURS, _MOST_ANSWERS, _MOST_RECORDS, _MOST_SUGGESTED = 8, 6, 8, 50
SENTENCE = "sentence"


def fields(exploration: Exploration) -> dict[str, Any]:
    """What a user may type: the fields of a new case, and the values that each feature has."""
    batch = exploration.loaded.cases.batch
    names = () if exploration.task.table_columns else batch.names
    values = {name: [*filter(None, batch.column(name).distinct()[0])][:_MOST_SUGGESTED] for name in names}
    return {"typed": _typed(exploration.task), "values": values}


def _typed(task: Task) -> list[str]:
    """The fields of a new case."""
    return [*task.table_columns.features] if task.table_columns else [SENTENCE] * (task.reads != "cases")


def case_views(exploration: Exploration, plan: str, asked: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The case with a `number`, perhaps with other `values`; or else the cases that these describe."""
    number, values, nowhere = asked["number"], dict(asked["values"]), Span("", 0, 0)
    if number and not values:
        explained = [exploration.experiment.explain(exploration.compile(plan), number - 1, _NEIGHBOURS)]
    else:
        is_sentence = not number and _typed(exploration.task) == [SENTENCE]
        words = [str(number), "with"] if number else [values.pop(SENTENCE)] if is_sentence else []
        statement = Statement(
            "ask",
            nowhere,
            [Word(word, is_sentence, nowhere) for word in words],
            [WrittenPlan(plan)],
            dict.fromkeys(values, nowhere),
            {name: [Word(value, True, nowhere)] for name, value in values.items()},
        )
        explained = explanations_asked_for(exploration.state, statement, _NEIGHBOURS)
    return [_view(each, exploration.loaded.cases.classes.numeric) for each in explained]


def _view(explanation: Explanation, numeric: bool) -> dict[str, Any]:
    case, votes = explanation.case, explanation.votes
    by_candidates = explanation.rows[0].candidate is not None
    total = 1 if by_candidates else sum(votes.values()) or 1
    tables = [
        (Heading(name), records_table(rows[:_MOST_RECORDS]))
        for name, rows in explanation.details.items()
        if rows
    ]
    return {
        "text": text_of(case),
        "values": values_of(case),
        "answer": shown_answer(case, explanation.prediction, numeric),
        "numeric": numeric,
        "by_candidates": by_candidates,
        "class": None if case.options is None else class_text(case),
        "right": explanation.prediction in (case.options or ()),
        "by_default": explanation.by_default,
        "votes": [[answer_text(case, answer), vote / total] for answer, vote in votes.items()][
            :_MOST_ANSWERS
        ],
        "rows": [
            _row_view(case, row) for row in explanation.rows[: _MOST_ANSWERS if by_candidates else None]
        ],
        "details": blocks_json([*reasons_view(explanation), *(block for table in tables for block in table)]),
    }


def _row_view(case: Case, row: ExplainedRow) -> dict[str, Any]:
    """Features that neither the case nor any neighbour has are left out."""
    shown = [
        f for f in row.features if f.value or (f.weight and any(f.name in n.features for n in row.neighbours))
    ]
    title = row.candidate and f"Candidate {answer_text(case, row.candidate)}"
    return {
        "title": title if row.part is None else f"{row.part} → {row.part_answer}",
        "features": [
            vars(feature)
            | {"words": not case.is_word and feature.origin and answer_text(case, feature.origin)}
            for feature in shown
        ],
        "neighbours": [
            {
                "text": found.case.text or f"case {found.case.id}",
                "for": found.votes_for,
                "distance": found.distance,
                "vote": found.vote,
                "values": [found.features.get(feature.name) for feature in shown],
            }
            for found in row.neighbours
        ],
        "more": row.neighbour_count - len(row.neighbours),
    }
