"""One report of all the results of a script."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from biasengine.core.errors import InputError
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
        shown = result if isinstance(result, RatingResult) else Summary(result, 10)
        return cls(origin, export.figures_of(result), export.blocks_of(shown), values)


def write_study(findings: Sequence[Finding], path: str) -> None:
    """Write the `findings` as one table of figures, or as a document, as the ending of `path` says."""
    kind = Path(path).suffix.lower()
    if kind in _DELIMITERS:
        text = delimited(_figures(findings), _DELIMITERS[kind])
    elif kind in _DOCUMENTS:
        each = (block for finding in findings for block in (Heading(str(finding.origin)), *finding.blocks))
        text = _DOCUMENTS[kind]([*_overviews(findings), *each])
    else:
        hint = f"Choose one of: {', '.join([*_DELIMITERS, *_DOCUMENTS])}."
        raise InputError("a report of all results cannot have this ending", hint, file=path)
    export.write_text(text, path)


def _figures(findings: Sequence[Finding]) -> Table:
    """A row for each plan of each result. The data and the loops' values come first."""
    labels, figures = list[Origin](), list[dict[str, str]]()
    for finding in findings:
        labels += [finding.origin] * len(finding.figures.rows)
        figures += (dict(zip(finding.figures.headings, row, strict=True)) for row in finding.figures.rows)
    columns = as_columns(figures)
    columns = as_columns([origin.cells(columns) for origin in labels]) | columns
    return Table(list(columns), [[cell or "" for cell in row] for row in zip(*columns.values(), strict=True)])


def _overviews(findings: Sequence[Finding]) -> Iterator[Block]:
    """For each run of an innermost loop that compares the same plans: values × plans, and their means."""
    tables: dict[tuple[Origin, str, Score, tuple[str, ...]], list[tuple[str, Sequence[float]]]] = {}
    for finding in findings:
        if finding.origin.variables:
            *outer, (variable, value) = finding.origin.variables
            for score, scored in finding.values.items():
                names, values = zip(*scored, strict=True)
                key = Origin(variables=tuple(outer)), variable, score, names
                tables.setdefault(key, []).append((str(value), values))
    for (outer_values, variable, score, names), rows in tables.items():
        if len(rows) > 1:
            means = [*map(statistics.fmean, zip(*(values for _, values in rows), strict=True))]
            cells = [
                [label, *map(value_text, itertools.repeat(score), values)]
                for label, values in (*rows, ("mean", means))
            ]
            yield Heading("; ".join(filter(None, [score.name, str(outer_values)])))
            yield Table((variable, *names), cells, range(1, len(names) + 1))
