"""Text to a syntax tree, with errors in plain words."""

import contextlib
import functools
import hashlib
import importlib
import itertools
import math
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biasengine.core import limits
from biasengine.core.errors import ExpressionError, InputError, Span
from biasengine.core.files import write_whole
from biasengine.language import nodes
from biasengine.language.nodes import Node

if TYPE_CHECKING:
    from lark import Lark, Tree, UnexpectedInput

_GRAMMARS = "biasengine.grammars"
_GROUPS: dict[str, type[Node]] = {
    "stages": nodes.Stages,
    "sum": nodes.Sum,
    "product": nodes.Product,
    "maybe": nodes.Maybe,
    "choice": nodes.Choice,
    "listing": nodes.Listing,
}
_PLAIN_WORDS = {
    **dict.fromkeys(("NAME", "COLUMN", "AT_NAME"), "a name"),
    **dict.fromkeys(("NUMBER", "UNSIGNED"), "a number"),
    **dict.fromkeys(("OR", "AND", "IN", "COMPARES"), "an operator"),
    "STRING": "a quoted string",
    "$END": "the end",
}
_OPERATOR_WORDS = {f"`{operator}`" for operator in ("+", "-", "*", "/", "**", "|", "?", "->")}
_CHAINS: dict[str, type[Node]] = {"+": nodes.Sum, "*": nodes.Product}
STRING_OR_COMMENT = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\\n]|\\.)*`?|#.*"""
_BRACKET = re.compile(STRING_OR_COMMENT + r"|([(\[{])|([)\]}])")
_LABELLED = re.compile(r"""\s*(?:"([^"]+)"|([^>="'(){}\[\]|]+))=(.*)""", re.DOTALL)
_DEEPEST_TREE = 3 * limits.EXPRESSION_DEPTH + 10  # well within Python's limit on recursion


@functools.cache
def parser(grammar: str, start: str) -> "Lark":
    """The parser for the rule `start` of the file `grammar`.lark.

    Making its tables would take a sixth of a short command's time, so they are kept as bytecode is.
    """
    import lark

    folder = Path(importlib.import_module(_GRAMMARS).__path__[0])
    sources = [Path(__file__), *sorted(folder.glob("*.lark"))]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:32]
    kept = (
        folder
        / "__pycache__"
        / f"{grammar}.{start}.{sys.implementation.cache_tag}.{lark.__version__}.{digest}"
    )
    with contextlib.suppress(Exception), kept.open("rb") as file:  # a damaged file may raise anything
        return lark.Lark.load(file)
    made = lark.Lark.open_from_package(
        _GRAMMARS, f"{grammar}.lark", ("",), parser="lalr", start=start, propagate_positions=True
    )
    with contextlib.suppress(InputError), write_whole(kept) as draft:
        made.save(draft)
    return made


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


def refuse_outsize_text(whole: Span) -> None:
    """Raise an error if the text of `whole` is past the limits of length or nesting."""
    if len(whole.text) > limits.EXPRESSION_LENGTH:
        raise ExpressionError(
            f"{len(whole.text):,} characters are more than the limit of {limits.EXPRESSION_LENGTH:,}",
            'Shorten the expression; a glob such as "w*" names many features at once.',
            file=whole.file,
            line=whole.line if whole.file else None,
        )
    _refuse_deep_nesting(whole)


def parse_tree(whole: Span, grammar: str, start: str) -> "Tree[Any]":
    """Lark's tree of the text of `whole`. A mistake raises an `ExpressionError` that points at it."""
    from lark import UnexpectedInput

    refuse_outsize_text(whole)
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
    elif token is None and whole.text[start] in "\"'`":
        cause, end = "this quotation mark is never closed", start + 1
    else:
        end = start + (1 if token is None else len(token))
        cause = f"`{whole.text[start:end][:40]}` cannot stand here"
        advice = _advice(whole.text[:start], whole.text[start:])
    accepted = set(error.interactive_parser.accepts())  # type: ignore[no-untyped-call]
    if "an operator" in (_PLAIN_WORDS.get(own_name(t)) for t in accepted):
        accepted = {t for t in accepted if own_name(t) != "AT_NAME"}
    found = {_PLAIN_WORDS.get(own_name(t)) or f"`{lark.get_terminal(t).pattern.value}`" for t in accepted}
    words = sorted(found - _OPERATOR_WORDS if "an operator" in found else found)
    words.sort(key=lambda word: word.startswith("`"))
    listed = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    return ExpressionError(cause, f"What may come here: {listed}.{advice}", span=within(whole, start, end))


def _advice(before: str, rest: str) -> str:
    """What was probably meant, where a mistake lies between the text `before` it and the `rest`."""
    if re.search(r"\bnot\s+$", before) or re.match(r"not\b|!(?!=)", rest):
        return " A condition is denied with brackets: not(x in [1, 2])."
    if re.match(r"[=!]=|[<>]|in\b", rest) and re.search(r"[=!]=|[<>]|\bin\b", before):
        return " Comparisons do not chain: write 1 < x and x < 5."
    if rest.startswith("..") and before.rfind("{") <= before.rfind("}"):
        return " A range stands in braces: {1..3}."
    if operator := {"&": "and", "^": "**", "=": "=="}.get(rest[:1]):
        return f" In a formula, write `{operator}`."
    if before[-1:].strip() and before[-1] not in "(," and before.count("(") > before.count(")"):
        return ' Put a name such as "2nd" or "w+1", and a glob, in straight quotation marks.'
    return ""


def unquote(token: str) -> str:
    """The text in a quoted string. A backslash escapes only a quotation mark or a backslash."""
    return re.sub(r"""\\(["'\\])""", r"\1", token[1:-1])


def _name(token: str) -> str:
    """A name without its backticks, if it has any."""
    return re.sub(r"\\([`\\])", r"\1", token[1:-1]) if token[0] == "`" else str(token)


def refuse_depth(span: Span | None) -> ExpressionError:
    """The error for a formula that is too deep."""
    message = f"this formula is nested deeper than the limit of {limits.FORMULA_DEPTH} operations"
    return ExpressionError(message, "Name its parts: derive(a = …, b = a + …).", span=span)


def to_node(tree: "Tree[Any]", whole: Span, depth: int = 0) -> Node:
    """Lark's tree of an expression as our own nodes, with spans in `whole`."""
    rule, children = own_name(tree.data), tree.children
    span = within(whole, tree.meta.start_pos, tree.meta.end_pos)
    words = [str(child) for child in children if isinstance(child, str)]
    if rule in ("terms", "factors"):  # each operator but a repeated `+` or `*` takes in all before it
        depth += sum(word not in _CHAINS or word != last for last, word in itertools.pairwise(words))
    if depth > _DEEPEST_TREE:
        raise refuse_depth(span)
    parts = tuple(to_node(child, whole, depth + 1) for child in children if not isinstance(child, str))
    match rule:
        case "call":
            return nodes.Call(parts, name=words[0], span=span)
        case "keyword":
            return nodes.Keyword(parts, name=_name(words[0]), span=span)
        case "column":
            return nodes.Column(name=_name(words[0]), span=span)
        case "attribute":
            return nodes.Attribute(feature=_name(words[0]), name=words[1][1:], span=span)
        case "supplied":
            return nodes.Supplied(name=words[0][1:], span=span)
        case "number":
            return nodes.Number(written=words[0], span=span)
        case "text":
            return nodes.Text(value=unquote(words[0]), span=span)
        case "range":
            return _range(
                *(part.written if isinstance(part, nodes.Number) else "" for part in parts), span=span
            )
        case "negative":
            if isinstance(parts[0], nodes.Number) and parts[0].written[0] != "-":
                return nodes.Number(written=f"-{parts[0].written}", span=span)
            return nodes.Operation(parts, operator="-", span=span)
        case "either" | "both" | "comparison" | "power":
            return nodes.Operation(parts, operator=words[0], span=span)
        case "terms" | "factors":
            return _from_the_left(parts, words, span)
        case "arrow":
            empty = (nodes.Stages(span=span),) if isinstance(children[0], str) else ()
            return nodes.Arrow(empty + parts, span=span)
    return _GROUPS[rule](parts, span=span)


def _from_the_left(parts: tuple[Node, ...], operators: list[str], span: Span) -> Node:
    """The tree of `parts` with `operators` of one tightness between them."""
    taken = [parts[0]]
    for part, operator, following in zip(parts[1:], operators, [*operators[1:], ""], strict=True):
        taken.append(part)
        own = within(span, span.start, part.span.end) if following and part.span else span
        if operator not in _CHAINS:
            taken = [nodes.Operation(tuple(taken), operator=operator, span=own)]
        elif following != operator:
            taken = [_CHAINS[operator](tuple(taken), span=own)]
    return taken[0]


def _range(*ends: str, span: Span) -> Node:
    first, last = ends
    if first and last and re.search("[.eE]", first + last):
        if 0 < float(last) - float(first) < math.inf:
            return nodes.Interval(low=float(first), high=float(last), span=span)
    elif all(re.fullmatch(r"-?\d{1,15}", end) for end in (first, last)) and int(first) <= int(last):
        return nodes.Range(first=int(first), last=int(last), span=span)
    hint = "Write {5..9} for whole numbers, or {0.5..2.0} for any number between the two."
    raise ExpressionError("a range runs upwards, between numbers of ordinary size", hint, span=span)


def parse(text: str, *, file: str | None = None, line: int = 1) -> Node:
    """The tree of an expression."""
    whole = Span(text, 0, len(text), file, line)
    children = parse_tree(whole, "expression", "expression").children
    return to_node(children[0], whole) if children else nodes.Stages(span=whole)


def parse_formula(text: str) -> Node:
    """The tree of a formula that stands alone."""
    whole = Span(text, 0, len(text))
    if not re.sub("#.*", "", text).strip():
        raise ExpressionError("the formula is empty", 'Write one such as: Modality == "spoken"')
    return to_node(parse_tree(whole, "expression", "lone_formula").children[0], whole)
