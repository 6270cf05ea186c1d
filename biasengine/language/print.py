"""Values and trees back to text that parses to the same."""

import re
import unicodedata

from biasengine.language import nodes
from biasengine.language.nodes import Node

_BARE = re.compile(r"[^\W\d](?:[-.]?\w)*")
_RESERVED_VALUES = ("true", "false", "none")
_OPERATORS = {
    nodes.Arrow: " -> ",
    nodes.Stages: " | ",
    nodes.Sum: " + ",
    nodes.Maybe: "?",
    nodes.Product: "*",
}
_TIGHTNESS = {kind: rank for rank, kind in enumerate(_OPERATORS)}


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


def show(node: Node, around: int = -1) -> str:
    """A tree as text. `around` is how tightly the operator beside it binds."""
    if type(node) in _OPERATORS:
        tightness, operator = _TIGHTNESS[type(node)], _OPERATORS[type(node)]
        parts = [show(part, tightness) for part in node.parts]
        text = parts[0] + operator if isinstance(node, nodes.Maybe) else operator.join(parts) or "base"
        return f"({text})" if tightness <= around and node.parts else text
    inner = ", ".join(map(show, node.parts))
    match node:
        case nodes.Number():
            return node.written
        case nodes.Text():
            return quoted(node.value)
        case nodes.Call():
            return f"{node.name}({inner})" if node.parts else node.name
        case nodes.Keyword():
            return f"{node.name}={inner}"
        case nodes.Range():
            return f"{{{node.first}..{node.last}}}"
        case nodes.Interval():
            return f"{{{node.low!r}..{node.high!r}}}"
    return f"[{inner}]" if isinstance(node, nodes.Listing) else f"{{{inner}}}"
