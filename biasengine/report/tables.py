"""A table as CSV, Markdown, LaTeX or HTML. In each, a cell's text stays text."""

import csv
import html
import io
import re
from collections.abc import Callable, Sequence

from biasengine.core.errors import visible
from biasengine.core.spreadsheet_cells import guard_cell
from biasengine.report.blocks import Block, Heading, Table

_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # A row that starts with `*` or `[` would be read as an argument of the line break before it.
        **{sign: f"{{{sign}}}" for sign in "*[]"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "–": "--",
        "−": "$-$",
        "…": r"\dots{}",
    }
)


def delimited(table: Table, delimiter: str) -> str:
    """A table as CSV or TSV. A cell that a spreadsheet would run gets an apostrophe before it."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(guard_cell, row) for row in (table.headings, *table.rows))
    return out.getvalue()


def markdown_text(text: str) -> str:
    """Text with a backslash before each sign that Markdown would obey."""
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", visible(text))


def markdown(table: Table) -> str:
    """A table with pipes, as GitHub and Pandoc read it."""
    rule = ["--:" if place in table.numeric else ":--" for place in range(len(table.headings))]
    head, *rows = ([markdown_text(cell) for cell in row] for row in (table.headings, *table.rows))
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows))


def markdown_document(tables: Sequence[Table], legend: Sequence[str]) -> str:
    """The tables, and below them a paragraph for each line of the legend."""
    return "\n".join([*map(markdown, tables), *(markdown_text(line) + "\n" for line in legend)])


def markdown_sections(blocks: Sequence[Block]) -> str:
    """Headings, tables and lines in their order."""
    return _sections(blocks, markdown, markdown_text, "## {}\n", "{}\n")


def latex_sections(blocks: Sequence[Block]) -> str:
    """The same for the body of a LaTeX document."""
    return _sections(blocks, latex, latex_text, "\\subsection*{{{}}}\n", "{}\\par\n")


def html_document(blocks: Sequence[Block]) -> str:
    """The same as a page that needs no other file."""
    style = "body{font-family:system-ui,sans-serif}td,th{padding:.1em .6em}table{margin:1em 0}"
    head = f'<!doctype html>\n<meta charset="utf-8"><title>Results</title><style>{style}</style>\n'
    return head + _sections(blocks, html_table, html_text, "<h2>{}</h2>", "<p>{}</p>") + "\n"


def _sections(
    blocks: Sequence[Block],
    table: Callable[[Table], str],
    safe: Callable[[str], str],
    heading: str,
    line: str,
) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Table):
            return table(block)
        return heading.format(safe(block.text)) if isinstance(block, Heading) else line.format(safe(block))

    return "\n".join(map(written, filter(None, blocks)))


def latex_text(text: str) -> str:
    """Text with each sign that LaTeX would obey spelt out."""
    return visible(text).translate(_LATEX)


def latex_document(tables: Sequence[Table], legend: Sequence[str]) -> str:
    """The tables and below them the legend, in small type: the body of a `table` environment."""
    lines = "".join(latex_text(line) + "\\par\n" for line in legend)
    return "{\\footnotesize\n" + "\n\\smallskip\n".join([*map(latex, tables), lines]) + "}\n"


def latex(table: Table) -> str:
    """A `tabular` that needs no package."""
    columns = "".join("r" if place in table.numeric else "l" for place in range(len(table.headings)))

    def cell(place: int, text: str) -> str:
        return latex_text(text.replace("-", "−") if place in table.numeric else text)

    head = " & ".join(map(latex_text, table.headings)) + r" \\"
    rows = [" & ".join(cell(*placed) for placed in enumerate(row)) + r" \\" for row in table.rows]
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *rows, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def html_text(text: str) -> str:
    """Text with no markup and no control character left in it."""
    return html.escape(visible(text))


def html_table(table: Table) -> str:
    """A `table` element that needs no style sheet."""

    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("right" if place in table.numeric else "left" for place in range(len(cells)))
        pairs = zip(sides, map(html_text, cells), strict=True)
        inner = "".join(f'<{tag} style="text-align:{side}">{text}</{tag}>' for side, text in pairs)
        return f"<tr>{inner}</tr>"

    head = f"<thead>{row(table.headings, 'th')}</thead>" if any(table.headings) else ""
    return f"<table>{head}<tbody>{''.join(row(cells, 'td') for cells in table.rows)}</tbody></table>"
