"""Text to a syntax tree, with errors in plain words."""

import functools
import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from biasengine.core import limits
from biasengine.core.errors import ExpressionError, Span
from biasengine.language import nodes
from biasengine.language.nodes import Node

if TYPE_CHECKING:
    from lark import Lark, Tree, UnexpectedInput

_GROUPS: dict[str, type[Node]] = {
    "stages": nodes.Stages,
    "sum": nodes.Sum,
    "product": nodes.Product,
    "maybe": nodes.Maybe,
    "choice": nodes.Choice,
    "listing": nodes.Listing,
}
_PLAIN_WORDS = {"NAME": "a name", "NUMBER": "a number", "STRING": "a quoted string", "$END": "the end"}
STRING_OR_COMMENT = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|#.*"""
_BRACKET = re.compile(STRING_OR_COMMENT + r"|([(\[{])|([)\]}])")
_LABELLED = re.compile(r"""\s*(?:"([^"]+)"|([^>="'(){}\[\]|]+))=(.*)""", re.DOTALL)
_DEEPEST_TREE = 3 * limits.EXPRESSION_DEPTH + 10  # well within Python's limit on recursion


@functools.cache
def parser(grammar: str, start: str) -> "Lark":
    """The parser for the rule `start` of the file `grammar`.lark."""
    from lark import Lark

    return Lark.open_from_package(
        "biasengine.grammars", f"{grammar}.lark", ("",), parser="lalr", start=start, propagate_positions=True
    )


def split_label(text: str) -> tuple[str | None, str]:
    """The label of `near=r2l | recency` or `"k = 5"=base -> knn(k=5)`, if any; and the expression."""
    found = _LABELLED.fullmatch(text)
    label = found and (found[1] or found[2]).strip()
    return (label, found[3].strip()) if found and label else (None, text)


def own_name(symbol: str) -> str:
    """A rule's or a terminal's name without the prefix that importing it adds."""
    return symbol.rpartition("__")[2]


def _refuse_deep_nesting(whole: Span) -> None:
    depth = 0
    for found in _BRACKET.finditer(whole.text):
        depth += bool(found[1]) - bool(found[2])
        if depth > limits.EXPRESSION_DEPTH:
            raise ExpressionError(
                f"brackets are nested deeper than the limit of {limits.EXPRESSION_DEPTH}",
                "Leave out the brackets that are not needed.",
                span=within(whole, *found.span()),
            )


def within(whole: Span, start: int, end: int) -> Span:
    """The part of `whole` from the character `start` up to `end`."""
    return Span(whole.text, start, end, whole.file, whole.line)


def parse_tree(whole: Span, grammar: str, start: str) -> "Tree[Any]":
    """Lark's tree of the text of `whole`. A mistake raises an `ExpressionError` that points at it."""
    from lark import UnexpectedInput

    if len(whole.text) > limits.EXPRESSION_LENGTH:
        raise ExpressionError(
            f"{len(whole.text):,} characters are more than the limit of {limits.EXPRESSION_LENGTH:,}",
            'Shorten the expression; a glob such as "w*" names many features at once.',
            file=whole.file,
            line=whole.line if whole.file else None,
        )
    _refuse_deep_nesting(whole)
    try:
        return parser(grammar, start).parse(whole.text)
    except UnexpectedInput as error:
        raise _syntax_error(error, whole, parser(grammar, start)) from None


def _syntax_error(error: "UnexpectedInput", whole: Span, lark: "Lark") -> ExpressionError:
    token = getattr(error, "token", None)
    start = error.pos_in_stream or 0
    advice = ""
    if token is not None and token.type == "$END":
        start = token.end_pos or 0
        cause, end = f"something is missing after `{whole.text[token.start_pos : start][:40]}`", start + 1
    elif token is None and whole.text[start] in "\"'":
        cause, end = "this quotation mark is never closed", start + 1
    else:
        end = start + (1 if token is None else len(token))
        cause = f"`{whole.text[start:end][:40]}` cannot stand here"
        if (
            start
            and whole.text[start - 1].isalnum()
            and whole.text[:start].count("(") > whole.text[:start].count(")")
        ):
            advice = ' Put a name such as "2nd" or "w+1", and a glob, in straight quotation marks.'
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    words = sorted(
        _PLAIN_WORDS.get(own_name(t)) or f"`{lark.get_terminal(t).pattern.value}`" for t in accepted
    )
    words.sort(key=lambda word: word.startswith("`"))
    listed = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    return ExpressionError(cause, f"What may come here: {listed}.{advice}", span=within(whole, start, end))


def unquote(token: str) -> str:
    """The text in a quoted string. A backslash escapes only a quotation mark or a backslash."""
    return re.sub(r"""\\(["'\\])""", r"\1", token[1:-1])


def to_node(tree: "Tree[Any]", whole: Span) -> Node:
    """Lark's tree of an expression as our own nodes, with spans in `whole`."""
    rule, children = own_name(tree.data), tree.children
    span = within(whole, tree.meta.start_pos, tree.meta.end_pos)
    parts = tuple(to_node(child, whole) for child in children if not isinstance(child, str))
    match rule:
        case "call":
            return nodes.Call(parts, name=str(children[0]), span=span)
        case "keyword":
            return nodes.Keyword(parts, name=str(children[0]), span=span)
        case "number":
            return nodes.Number(written=str(children[0]), span=span)
        case "text":
            return nodes.Text(value=unquote(str(children[0])), span=span)
        case "range":
            return _range(str(children[0]), str(children[1]), span)
        case "arrow":
            empty = (nodes.Stages(span=span),) if isinstance(children[0], str) else ()
            return nodes.Arrow(empty + parts, span=span)
    return _GROUPS[rule](parts, span=span)


def _range(first: str, last: str, span: Span) -> Node:
    if re.search("[.eE]", first + last):
        if 0 < float(last) - float(first) < math.inf:
            return nodes.Interval(low=float(first), high=float(last), span=span)
    elif all(re.fullmatch(r"-?\d{1,15}", end) for end in (first, last)) and int(first) <= int(last):
        return nodes.Range(first=int(first), last=int(last), span=span)
    hint = "Write {5..9} for whole numbers, or {0.5..2.0} for any number between the two."
    raise ExpressionError("a range runs upwards, between numbers of ordinary size", hint, span=span)


def parse(
    text: str, named: Mapping[str, Node] | None = None, *, file: str | None = None, line: int = 1
) -> Node:
    """The tree of an expression, with `named` plans put in."""
    whole = Span(text, 0, len(text), file, line)
    children = parse_tree(whole, "expression", "expression").children
    return substitute(to_node(children[0], whole) if children else nodes.Stages(span=whole), named or {})


def substitute(tree: Node, named: Mapping[str, Node]) -> Node:
    """`tree` with each named plan in the place of its name, as if bracketed."""

    def put(node: Node) -> Node:
        if not isinstance(node, nodes.Call):
            return node.map(put)
        if node.name in named and node.parts:
            raise ExpressionError(f"`{node.name}` is a named plan, and takes no arguments", span=node.span)
        return named.get(node.name, node)

    result = put(tree) if named else tree
    for count, (_, depth) in enumerate(result.walk()):
        if count > limits.EXPRESSION_LENGTH or depth > _DEEPEST_TREE:
            raise ExpressionError(
                "with its named plans written out, this expression is past the limits of length or nesting",
                "Build it from fewer parts.",
                span=tree.span,
            )
    return result
