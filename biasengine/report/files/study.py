"""One report of all the results of a script."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from biasengine.core.errors import InputError, choices
from biasengine.evaluation.ladder import as_columns
from biasengine.evaluation.results import Evaluation
from biasengine.plugin.scores import Score
from biasengine.report.blocks import Block, Heading, Table
from biasengine.report.files import export
from biasengine.report.origin import Origin
from biasengine.report.ratings import RatingResult
from biasengine.report.results import AnyResult, Summary
from biasengine.report.scores import value_text
from biasengine.report.tables import delimited, html_document, latex_sections, markdown_sections

_DOCUMENTS = {".md": markdown_sections, ".tex": latex_sections, ".html": html_document, ".htm": html_document}
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_TOP = 10


@dataclass(frozen=True)
class Finding:
    """What a report needs of one result. It holds no cases, so that a script can keep many."""

    origin: Origin
    figures: Table
    blocks: Sequence[Block]
    values: dict[Score, list[tuple[str, float]]]
    """Of a comparison: for each score, each plan's name and value."""

    @classmethod
    def of(cls, result: AnyResult, origin: Origin) -> "Finding":
        """The finding of a `result`."""
        values = (
            {
                score: [(row.name, row.value) for row in result.ladders[score] if row.is_plan]
                for score in result.scores
            }
            if isinstance(result, Evaluation)
            else {}
        )
        shown = result if isinstance(result, RatingResult) else Summary(result, _TOP)
        return cls(origin, export.figures_of(result, _TOP), export.blocks_of(shown), values)


def study_kind(path: str) -> str:
    """The file's ending, if a report of all results may have it."""
    if (kind := Path(path).suffix.lower()) not in (known := [*_DELIMITERS, *_DOCUMENTS]):
        raise InputError(
            "a report of all results cannot have this ending", choices(kind, known, "endings"), file=path
        )
    return kind


def write_study(findings: Sequence[Finding], path: str) -> None:
    """Write the `findings` as one table of figures, or as a document, as the ending of `path` says."""
    if (kind := study_kind(path)) in _DELIMITERS:
        text = delimited(_figures(findings), _DELIMITERS[kind])
    else:
        each = (block for finding in findings for block in (Heading(str(finding.origin)), *finding.blocks))
        text = _DOCUMENTS[kind]([*_overviews(findings), *each])
    export.write_text(text, path)


def _figures(findings: Sequence[Finding]) -> Table:
    """A row for each plan of each result. The result's number, its data and the loops' values come first."""
    labels, figures = list[tuple[int, Origin]](), list[dict[str, str]]()
    for number, finding in enumerate(findings, 1):
        labels += [(number, finding.origin)] * len(finding.figures.rows)
        figures += (dict(zip(finding.figures.headings, row, strict=True)) for row in finding.figures.rows)
    columns = as_columns(figures)
    columns = (
        as_columns(
            [{"result": str(number)} | origin.cells({"result", *columns}) for number, origin in labels]
        )
        | columns
    )
    return Table(list(columns), [[cell or "" for cell in row] for row in zip(*columns.values(), strict=True)])


def _overviews(findings: Sequence[Finding]) -> Iterator[Block]:
    """For each comparison in a run of an innermost loop: the loop's values × the plans, and their means."""
    tables: dict[tuple[object, ...], list[tuple[Finding, Score]]] = {}
    in_round = Counter[object]()
    for finding in findings:
        variables = finding.origin.variables
        for score, scored in finding.values.items() if variables else ():
            alike = variables[-1][0], score.key, *(name for name, _ in scored)
            in_round[variables, alike] += 1  # a round may compare the same plans twice, as on two files
            tables.setdefault((variables[:-1], alike, in_round[variables, alike]), []).append(
                (finding, score)
            )
    for rounds in (rounds for rounds in tables.values() if len(rounds) > 1):
        first, score = rounds[0]
        *outer, (variable, _) = first.origin.variables
        labels = [str(finding.origin.variables[-1][1]) for finding, _ in rounds]
        rows = [[value for _, value in finding.values[own]] for finding, own in rounds]
        rows.append([*map(statistics.fmean, zip(*rows, strict=True))])
        cells = [
            [label, *(value_text(score, value) for value in row)]
            for label, row in zip([*labels, "mean"], rows, strict=True)
        ]
        yield Heading("; ".join(filter(None, [score.name, str(Origin(variables=tuple(outer)))])))
        yield Table([variable, *(name for name, _ in first.values[score])], cells, range(1, len(cells[0])))
