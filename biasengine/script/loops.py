"""The statement `for`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from biasengine.core import limits
from biasengine.core.errors import ExpressionError, Span
from biasengine.language import nodes
from biasengine.language.definitions import Definition
from biasengine.language.lines import StatementText, logical_lines
from biasengine.language.parse import (
    STRING_OR_COMMENT,
    parse_tree,
    refuse_outsize_text,
    to_node,
    unquote,
    within,
)
from biasengine.language.print import show

_FOR = re.compile(r"\s*for(?![-.\w])")
_BRACE = re.compile(STRING_OR_COMMENT + r"|[{}]")
_USAGE = "Write it as: for k in 1, 3, 5 { compare base -> knn(k=k) }"


@dataclass(frozen=True)
class Loop:
    """A variable, the values that it takes in turn, and the statements that run for each."""

    variable: str
    values: list[nodes.Number | nodes.Text]
    body: list[StatementText]
    span: Span
    """Where the variable is named."""
    size: int
    """How many statements it runs, with those of the loops inside it."""


def is_loop(source: Span) -> bool:
    """Whether a statement starts with the word `for`."""
    return bool(_FOR.match(source.text))


def parse_loop(source: Span, named: Mapping[str, nodes.Node]) -> Loop:
    """The loop in `source`, perhaps over a `named` list. One that is too long is refused."""
    refuse_outsize_text(source)
    opening, closing = _braces_of_body(source)
    header = Span(source.text[: opening + 1], 0, opening + 1, source.file, source.line)
    name, *items = parse_tree(header, "script", "statement").children
    span = within(source, name.start_pos, name.end_pos)  # type: ignore[union-attr]
    first_line = source.line + source.text.count("\n", 0, opening)
    body = [*logical_lines(source.text[opening + 1 : closing].split("\n"), source.file, first_line)]
    each_round = max(1, sum(parse_loop(inner, named).size if is_loop(inner) else 1 for inner in body))
    values: list[nodes.Number | nodes.Text] = []
    for item in _named_items(items, named) or (_item(item, header) for item in items):
        if isinstance(item, nodes.Range):
            refuse_long_loop((item.last - item.first + 1) * each_round, span)
            values += (nodes.Number(written=str(n)) for n in range(item.first, item.last + 1))
        elif isinstance(item, nodes.Number | nodes.Text):
            values.append(item)
        else:
            hint = "List the numbers, or give a range of whole ones: {1..5}"
            raise ExpressionError("a loop cannot take every number of this range", hint, span=item.span)
        refuse_long_loop(len(values) * each_round, span)
    return Loop(str(name), values, body, span, len(values) * each_round)


def refuse_long_loop(statements: int, span: Span) -> None:
    """Raise an error if so many `statements` are more than a loop may run."""
    if statements > limits.STATEMENTS_IN_A_LOOP:
        raise ExpressionError(
            f"this loop runs more statements than the limit of {limits.STATEMENTS_IN_A_LOOP:,}",
            "Give it fewer values. To try many plans, give their choices to `search`.",
            span=span,
        )


def _named_items(items: list[Any], named: Mapping[str, nodes.Node]) -> list[nodes.Node]:
    """The items of a list or a range, if a loop's only item is its name."""
    meant = named.get(items[0]) if len(items) == 1 and isinstance(items[0], str) else None
    if not isinstance(meant, Definition) or not isinstance(meant.body, nodes.Listing | nodes.Range):
        return []
    if meant.body == nodes.Listing():
        raise ExpressionError("a loop cannot run over this empty list", _USAGE, span=meant.body.span)
    return [
        item
        if isinstance(item, nodes.Number | nodes.Text | nodes.Range | nodes.Interval)
        else nodes.Text(value=show(item))
        for item in meant.body.parts or [meant.body]
    ]


def _item(item: Any, header: Span) -> nodes.Node:
    if not isinstance(item, str):
        return to_node(item, header)
    return nodes.Text(value=unquote(item) if item[0] in "\"'" else str(item))


def _braces_of_body(source: Span) -> tuple[int, int]:
    """Where the last pair of outer braces opens and closes. Only a comment may follow it."""
    depth, opening, closing = 0, None, 0
    for found in _BRACE.finditer(source.text):
        if found[0] == "{":
            depth, opening = depth + 1, opening if depth else found.start()
        elif found[0] == "}":
            depth, closing = depth - 1, found.start()
    if opening is None:
        raise ExpressionError(
            "a loop needs its statements in braces, opened on this line", _USAGE, span=source
        )
    if depth > 0:
        span = within(source, opening, opening + 1)
        raise ExpressionError("this brace is never closed", "End the loop with `}`.", span=span)
    if depth or source.text[closing + 1 :].partition("#")[0].strip():
        span = within(source, closing, len(source.text))
        raise ExpressionError("a loop must end with the brace that closes it", _USAGE, span=span)
    return opening, closing
