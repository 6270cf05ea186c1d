"""The view of one explained decision."""

from collections.abc import Iterator
from typing import Any

from biasengine.cases.case import Case, parts
from biasengine.model.explaining.explanation import ExplainedRow, Explanation, WeightedFeature
from biasengine.report.blocks import Block, Heading, Table, counted, number

_CANDIDATES_IN_FULL = 3


def answer_text(case: Case, answer: str) -> str:
    """An answer, with the words that it stands for where the case knows them."""
    named = [(case.constituents or {}).get(part, "") for part in parts(answer)]
    described = (each for each in named if not isinstance(each, str))
    words = [str(each.get("text") or each.get("form") or each.get("lemma") or "") for each in described]
    return f"{answer} ({' + '.join(words)})" if any(words) else answer


def class_text(case: Case) -> str:
    return " or ".join(answer_text(case, option) for option in case.options or ()) or "out of reach"


def _constituent_values(case: Case) -> dict[str, Any]:
    return {name: c if isinstance(c, str) else c["value"] for name, c in (case.constituents or {}).items()}


def values_of(case: Case) -> dict[str, Any]:
    """The value of each of a case's constituents and features."""
    return {**_constituent_values(case), **(case.context or {}), **case.features}


def text_of(case: Case) -> str:
    """A case's sentence, or else its values. A table's row has the names of its columns."""
    if not case.text and not case.constituents and not case.context:
        return " ".join(f"{name}={value or '_'}" for name, value in case.features.items())
    return case.text or " ".join(str(value or "_") for value in values_of(case).values())


def constituents_view(case: Case) -> list[Block]:
    rows = [(answer_text(case, name), str(value)) for name, value in _constituent_values(case).items()]
    return [Table(("constituent", "value"), rows), ""] if rows else []


def case_view(case: Case) -> list[Block]:
    others = [(name, value or "(nil)") for name, value in {**(case.context or {}), **case.features}.items()]
    title = ": ".join(filter(None, (case.id, case.text)))
    heading, table = [Heading(title)] * bool(title), [Table(("feature", "value"), others)] * bool(others)
    return [*heading, *constituents_view(case), *table, f"class: {class_text(case)}"]


def explanation_view(explanation: Explanation, *, brief: bool = False) -> Iterator[Block]:
    """If `brief`, candidates show their neighbours without their features."""
    case = explanation.case
    yield Heading(f"{case.id}: {case.text}" if case.text else f"case {case.id}")
    votes = ", ".join(f"{answer} {number(vote)}" for answer, vote in explanation.votes.items())
    summary = [("plan", explanation.expression), ("answer", answer_text(case, explanation.prediction))]
    if case.options is not None:
        summary.append(("class", class_text(case)))
    summary.append(("votes", "none, so the default rule answered" if explanation.by_default else votes))
    yield Table(("", ""), summary)
    for place, row in enumerate(explanation.rows):
        in_full = place < _CANDIDATES_IN_FULL or row.part is not None
        yield ""
        if row.part is not None:
            yield Heading(f"{row.part} → {row.part_answer}")
        if row.candidate:
            share = f"{explanation.votes.get(row.candidate, 0):.0%}"
            share += " of its neighbours' vote is yes" * in_full
            yield Heading(f"candidate {answer_text(case, row.candidate)}: {share}")
        if in_full and not (brief and row.candidate):
            yield features_table(row.features)
        yield from _neighbours(row, None if in_full else 1)
    for title, records in explanation.details.items():
        yield from ("", Heading(title), records_table(records)) if records else ()


def records_table(records: list[dict[str, Any]]) -> Table:
    """A table with the keys of `records` for headings."""
    cells = [[number(v) if isinstance(v, float) else str(v) for v in record.values()] for record in records]
    numeric = [column for column, value in enumerate(records[0].values()) if isinstance(value, int | float)]
    return Table(tuple(records[0]), cells, numeric)


def _source(feature: WeightedFeature) -> str:
    shares = " + ".join(f"{bias} {number(share)}" for bias, share in feature.shares.items())
    if feature.factors:
        shares += f" ({', '.join(f'{bias} {number(own)}' for bias, own in feature.factors.items())})"
    return f"{shares}; discarded by {feature.discarded_by}" if feature.discarded_by else shares


def features_table(features: list[WeightedFeature]) -> Table:
    """Each feature with its value, its weight, and who gave that."""
    rows = [(f.name, f.value, number(f.weight), _source(f)) for f in features if f.value]
    missing: dict[tuple[str, str], list[str]] = {}
    for feature in (feature for feature in features if not feature.value):
        missing.setdefault((number(feature.weight), _source(feature)), []).append(feature.name)
    for (weight, source), names in missing.items():
        named = ", ".join(names) if len(names) <= 3 else f"{len(names)} others"
        rows.append((named, "(nil)", weight, source))
    return Table(("feature", "value", "weight", "from"), rows, [2])


def _neighbours(row: ExplainedRow, most: int | None) -> Iterator[Block]:
    if not row.neighbours:
        return
    weighted = [feature.name for feature in row.features if feature.weight]
    rows = []
    for found in row.neighbours[:most]:
        differs = [name for name in weighted if name not in found.matches]
        shown = ", ".join(differs[:4]) + (f" and {len(differs) - 4} more" if len(differs) > 4 else "")
        text = text_of(found.case)
        if found.stands_for:
            text = f"{answer_text(found.case, found.stands_for)} in: {text}"
        if found.weighed_by or found.weight != 1:
            steps = (f", {number(weight)} after {bias}" for bias, weight in found.weighed_by.items())
            text = f"{text} (weight {number(found.case.weight)}{''.join(steps)})"
        vote = found.votes_for or "nothing"
        rows.append((found.case.id, number(found.distance), number(found.vote), vote, shown, text))
    yield ""
    yield Table(("neighbour", "distance", "vote", "for", "differs in", "text"), rows, [1, 2])
    if row.neighbour_count > len(rows):
        yield f"and {counted(row.neighbour_count - len(rows), 'more neighbour')}"
