"""Values and trees back to text that parses to the same."""

import re
import unicodedata

from biasengine.language import nodes
from biasengine.language.nodes import Node

_BARE = re.compile(r"[^\W\d](?:[-.]?\w)*")
_RESERVED_VALUES = ("true", "false", "none")
_OPERATORS = {nodes.Arrow: "->", nodes.Stages: "|", nodes.Sum: "+", nodes.Maybe: "?", nodes.Product: "*"}
_LOOSEST_FIRST = ("->", "|", "or", "and", "== != < <= > >= in", "+ -", "?", "* /", "negative", "**")
_TIGHTNESS = {operator: rank for rank, level in enumerate(_LOOSEST_FIRST) for operator in level.split()}


def is_bare_name(text: str) -> bool:
    """Whether `text` may stand in an expression without quotation marks."""
    unmarked = "".join(
        "_" if place and unicodedata.category(c)[0] == "M" else c for place, c in enumerate(text)
    )
    return bool(_BARE.fullmatch(text) or (_BARE.fullmatch(unmarked) and max(text) < "\u2000"))


def quoted(text: str) -> str:
    """`text` as a quoted string."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def show_value(value: object) -> str:
    """An argument's `value` as one would write it in an expression."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, int):
        return str(value)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(show_value, value))}]"
    text = str(value)
    return text if is_bare_name(text) and text.lower() not in _RESERVED_VALUES else quoted(text)


def show_column(name: str) -> str:
    """A feature's `name` as a formula has it: bare if it may be, and else in backticks."""
    return name if is_bare_name(name) and name not in ("true", "false", "nil") else _in_backticks(name)


def _in_backticks(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def operator_of(node: Node) -> str:
    """The operator that joins the parts of `node`: `negative` for a lone minus, and empty for none."""
    if isinstance(node, nodes.Operation):
        return node.operator if len(node.parts) > 1 else "negative"
    return _OPERATORS.get(type(node), "")


def _joined(node: Node, operator: str) -> str:
    tightness = _TIGHTNESS[operator]
    parts = [show(part, tightness) for part in node.parts]
    if operator in ("-", "/") or (operator in ("+", "*") and operator_of(node.parts[0]) != operator):
        parts[0] = show(node.parts[0], tightness - 1)  # these are read from the left
    if operator in ("?", "negative"):
        return f"{parts[0]}?" if operator == "?" else f"-{parts[0]}"
    return (operator if operator in ("*", "**") else f" {operator} ").join(parts) or "base"


def show(node: Node, around: int = -1) -> str:
    """A tree as text. `around` is how tightly the operator beside it binds."""
    if operator := operator_of(node):
        text = _joined(node, operator)
        return f"({text})" if _TIGHTNESS[operator] <= around and node.parts else text
    inner = ", ".join(map(show, node.parts))
    match node:
        case nodes.Number():
            return (
                f"({node.written})" if node.written[0] == "-" and around == _TIGHTNESS["**"] else node.written
            )
        case nodes.Column():
            return _in_backticks(node.name)
        case nodes.Attribute():
            return f"{show_column(node.feature)}@{node.name}"
        case nodes.Supplied():
            return f"@{node.name}"
        case nodes.Text():
            return quoted(node.value)
        case nodes.Call():
            return f"{node.name}({inner})" if node.parts else node.name
        case nodes.Keyword():
            return f"{show_column(node.name)}={inner}"
        case nodes.Range():
            return f"{{{node.first}..{node.last}}}"
        case nodes.Interval():
            return f"{{{node.low!r}..{node.high!r}}}"
    return f"[{inner}]" if isinstance(node, nodes.Listing) else f"{{{inner}}}"
