"""Views as HTML, for Jupyter and for the report."""

from collections.abc import Iterable

from biasengine.core.errors import visible
from biasengine.model.explaining.explain import Explanation
from biasengine.model.model import Model
from biasengine.plan.plan import Plan
from biasengine.report.blocks import Block, Heading, Table, counted
from biasengine.report.explanation import explanation_view
from biasengine.report.learned import learned_view
from biasengine.report.plans import plan_view
from biasengine.report.results import AnyResult, result_view
from biasengine.report.tables import html_table, html_text


def blocks_html(blocks: Iterable[Block]) -> str:
    """A view as paragraphs and tables."""

    def one(block: Block) -> str:
        if isinstance(block, Table):
            return html_table(block)
        if isinstance(block, Heading):
            return f"<p><strong>{html_text(block.text)}</strong></p>"
        return block and f"<p>{html_text(block)}</p>"

    return "".join(map(one, blocks))


def _view(shown: object) -> Iterable[Block]:
    match shown:
        case Plan():
            return plan_view(shown)
        case Model():
            stored = f"{counted(len(shown), 'case')} stored"
            return [*plan_view(shown._plan), stored, *learned_view(shown.learned)]
        case Explanation():
            return explanation_view(shown)
    return result_view(shown) if isinstance(shown, AnyResult) else [repr(shown)]


def view_html(blocks: Iterable[Block]) -> str:
    """A view as a notebook shows it."""
    # The classes keep MathJax from reading what lies between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{blocks_html(blocks)}</div>'


def html_of(shown: object) -> str:
    """What a notebook shows of a plan, a model or a result. A plan comes first, in colour."""
    import pygments
    from pygments.formatters import HtmlFormatter

    from biasengine.language.lexer import BiasLexer

    plan = shown._plan if isinstance(shown, Model) else shown
    formatter = HtmlFormatter(noclasses=True, prestyles="white-space: pre-wrap")
    coloured = (
        pygments.highlight(visible(str(plan)), BiasLexer(), formatter) if isinstance(plan, Plan) else ""
    )
    return coloured + view_html(_view(shown))
