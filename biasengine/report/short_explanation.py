"""An explanation that fits a screen: the answer and its rival, what decided, and three stored cases."""

import math
import re
import shutil
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from biasengine.cases.classes import Classes
from biasengine.core.errors import visible
from biasengine.model.explaining.explanation import Explanation, Neighbour, Reason
from biasengine.report.blocks import Block, Heading, Table, number, percent
from biasengine.report.explanation import answer_text, class_text, records_table, text_of
from biasengine.report.terminal import GAP, column_widths

MOST_LINES = 30
_REASONS, _STORED_CASES = 5, 3
_ID_LENGTH = 14


def short_view(
    explanation: Explanation, width: int | None = None, stored_cases: int = _STORED_CASES
) -> list[Block]:
    """At most `MOST_LINES` lines of this `width`, by default the terminal's, unless a word needs more."""
    width = max(20, width or shutil.get_terminal_size().columns)
    blocks, in_parts = list(_verdict(explanation)), explanation.rows[0].part is not None
    blocks += [] if in_parts else [*reasons_view(explanation), *_stored(explanation, stored_cases)]
    tables = {title: records for title, records in explanation.details.items() if records}
    for left, (title, records) in enumerate(tables.items()):
        room = (MOST_LINES - sum(map(_lines, blocks))) // (len(tables) - left) - 3
        room = len(records) if in_parts and not left else room
        if room > 0:
            shown = f"{title}: {room} of {len(records):,}" if len(records) > room else title
            blocks += ["", Heading(shown), records_table(records[:room])]
    return [cut_to_width(block, width) for block in blocks]


def _verdict(explanation: Explanation) -> Iterator[Block]:
    case, votes = explanation.case, explanation.votes
    name = _short_id(case.id) + (f" ({explanation.step})" if explanation.step else "")
    yield Heading(f"{name}: {case.text}" if case.text else f"case {case.id}")

    def scored(answer: str) -> str:
        if explanation.rows[0].candidate is not None:
            return f"{percent(votes.get(answer, 0))}% of its neighbours say yes"
        total = sum(votes.values())
        return f"{percent(votes[answer] / total)}% of the vote" if answer in votes else "no vote"

    answer, rival = explanation.prediction, explanation.rival
    how = scored(answer) if answer in votes else ""
    if explanation.by_default:
        how = "by the default rule, as nothing voted"
    rows = [("answer", answer_text(case, answer), how)]
    if list(votes) == Classes.classless(0).names:
        rows = [("score", number(math.log(votes[answer])), "familiarity: the logarithm of all votes")]
    if rival is not None:
        rows.append(("rival", answer_text(case, rival), scored(rival)))
    if case.options is not None:
        rows.append(("class", class_text(case), ""))
    yield Table(("", "", ""), rows)
    yield f"plan    {explanation.expression}"


def reasons_view(explanation: Explanation) -> Iterator[Block]:
    """The features that decided between the answer and its rival."""
    chosen = (row for row in explanation.rows if row.candidate == explanation.prediction)
    features = {feature.name: feature for feature in next(chosen, explanation.rows[0]).features}

    def row(reason: Reason, lead: float, amount: str) -> tuple[str, ...]:
        feature = features.get(reason.feature)
        biases = [reason.model] if reason.model else list(feature.shares) if feature else []
        biases = [feature.added_by, *biases] if feature and feature.added_by else biases
        favoured = explanation.prediction if lead > 0 else explanation.rival
        value = reason.value or ("(nil)" if feature else "")
        value = number(float(value)) if re.fullmatch(r"-?\d+\.\d{9,}", value) else value
        return reason.feature, value, str(favoured), amount, ", ".join(b.partition("(")[0] for b in biases)

    weighed = [
        row(r, r.votes, f"{abs(100 * r.votes):.3g} points of the lead")
        if r.votes
        else row(r, r.distance, f"{abs(r.distance):.3g} in distance")
        for r in explanation.reasons
        if not r.model
    ]
    linear = [row(r, r.score, f"{abs(r.score):.3g} in linear score") for r in explanation.reasons if r.model]
    if weighed or linear:
        yield ""
        yield Table(("decided by", "value", "for", "by", "bias"), weighed[:_REASONS] + linear[:_REASONS])


def _stored(explanation: Explanation, count: int) -> Iterator[Block]:
    """The nearest cases that speak for the answer, and one that speaks for its rival."""
    count = min(count, _STORED_CASES)
    rows = (row for row in explanation.rows if row.candidate in (None, explanation.prediction))
    ours = [found for row in rows for found in row.neighbours]
    ours.sort(key=lambda found: found.votes_for != ("yes" if found.candidate else explanation.prediction))
    theirs = [explanation.rival_neighbour] if explanation.rival_neighbour and count > 1 else []
    shown = [*[found for found in ours if found not in theirs][: count - len(theirs)], *theirs]
    if shown:
        weighted = any(found.weighed_by or found.weight != 1 for found in shown)
        headings = "stored", "for", "distance", *["weight"] * weighted, "text"
        yield ""
        yield Table(headings, [_stored_row(found, weighted) for found in shown], [2])


def _stored_row(found: Neighbour, weighted: bool) -> tuple[str, ...]:
    text, vote = text_of(found.case), found.votes_for or "nothing"
    if found.candidate:
        vote = found.candidate if vote == "yes" else f"not {found.candidate}"
        words = answer_text(found.case, found.stands_for or "").rpartition(" (")[2].removesuffix(")")
        text = f"{words}: {text}"
    steps = dict.fromkeys(map(number, (found.case.weight, found.weight)))
    return _short_id(found.case.id), vote, number(found.distance), *[" → ".join(steps)] * weighted, text


def _short_id(name: str) -> str:
    """The end of a long id, which is where ids differ."""
    return name if len(name) <= _ID_LENGTH else f"…{name[1 - _ID_LENGTH :]}"


def _lines(block: Block) -> int:
    return len(block.rows) + any(block.headings) if isinstance(block, Table) else 1


def cut_to_width(block: Block, width: int) -> Block:
    """`block`, cut to `width`. A table gives up room in its widest columns."""
    if isinstance(block, str):
        return _cut(block, width)
    if isinstance(block, Heading):
        return Heading(_cut(block.text, width))
    widths = [min(width, own) for own in column_widths(block)]
    while sum(widths) + GAP * (len(widths) - 1) > width and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1

    def cut(row: Sequence[str]) -> list[str]:
        return [_cut(cell, room) for cell, room in zip(row, widths, strict=True)]

    return Table(cut(block.headings), [cut(row) for row in block.rows], block.numeric)


def _cut(text: str, width: int) -> str:
    """`text` in at most `width` columns. Where a word is marked as [the focus], what leads up to it stays."""
    text = visible(text)
    if cell_len(text) <= width:
        return text
    label, _, rest = text.partition(": ") if ": " in text[: width // 2] else ("", "", text)
    label, focus = label and f"{label}: ", rest.find("]", rest.find(" [")) if " [" in rest else -1
    if (excess := focus - (width - len(label)) * 3 // 4) > 0 and not text.startswith("plan "):
        text = f"{label}…{rest[excess:].lstrip()}"
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"
