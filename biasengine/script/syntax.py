"""From lines to statements."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from biasengine.core import limits
from biasengine.core.errors import ExpressionError, Span
from biasengine.language.nodes import Node
from biasengine.language.parse import (
    STRING_OR_COMMENT,
    own_name,
    parse_tree,
    substitute,
    to_node,
    unquote,
    within,
)
from biasengine.operations.workspace import WrittenPlan

_CONTINUES = ("|", "+", "*", "->", ",")


@dataclass(frozen=True)
class Word:
    """A name, a number or a quoted string."""

    text: str
    quoted: bool
    span: Span

    @property
    def path(self) -> str:
        """The word as a file's name."""
        return home_expanded(self.text)


def home_expanded(name: str) -> str:
    """A file's name with the home folder in place of a leading `~`."""
    return os.path.expanduser(name)  # noqa: PTH111 (a Path would tidy the name that messages show)


def matching_files(names: Iterable[str]) -> list[str]:
    """The files that a shell would make of `names`."""
    return [
        path
        for name in map(home_expanded, names)
        for path in ([name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name])  # noqa: PTH207
    ]


@dataclass(frozen=True)
class Statement:
    """One statement as it was parsed: its first `word`, and then its other words, plans and options."""

    word: str
    span: Span
    words: list[Word] = field(default_factory=list)
    plans: list[WrittenPlan] = field(default_factory=list)
    options: dict[str, str | list[str]] = field(default_factory=dict)
    option_spans: dict[str, Span] = field(default_factory=dict)


def code_of(text: str) -> str:
    """`text` without its comments, and with its strings emptied."""
    return re.sub(STRING_OR_COMMENT, lambda found: "" if found[0][0] == "#" else '""', text).strip()


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def is_complete(text: str) -> bool:
    """Whether `text` is a whole statement, so that no line needs to follow."""
    code = code_of(text)
    return _depth(code) <= 0 and not code.endswith(_CONTINUES)


def logical_lines(lines: Iterable[str], file: str | None) -> Iterator[Span]:
    """Each statement's text, as soon as its last line has been read."""
    held: list[str] = []
    first = depth = size = 0
    for number, line in enumerate(lines, 1):
        code = code_of(line)
        if not held:
            first, depth, size = number, 0, 0
        if held or code:
            held.append(line.rstrip("\r\n"))
            depth, size = depth + _depth(code), size + len(held[-1]) + 1
        if (code and depth <= 0 and not code.endswith(_CONTINUES)) or size > limits.EXPRESSION_LENGTH:
            yield Span(text := "\n".join(held), 0, len(text), file, first)
            held = []
    if held:
        yield Span(text := "\n".join(held), 0, len(text), file, first)


def parse_statement(source: Span, named: Mapping[str, Node]) -> Statement:
    """The statement in `source`, with `named` plans put in."""
    tree, label = parse_tree(source, "script", "statement"), None
    span = within(source, tree.meta.start_pos, tree.meta.end_pos)
    statement = Statement("plan" if tree.data == "show_plan" else str(tree.data), span)
    for child in tree.children:
        if isinstance(child, str):
            statement.words.append(_word(child, source))
        elif tree.data == "apply" and not statement.words and _is_lone_number(child):
            statement.words.append(_word(child.children[0].children[0], source))
        elif child.data == "size":
            statement.words.append(
                replace(_word(child.children[0], source), text="".join(map(str, child.children)))
            )
        elif child.data == "label":
            label = _label(_word(child.children[0], source))
        elif child.data == "expression":
            written = source.text[child.meta.start_pos : child.meta.end_pos]
            one_line = re.sub(
                STRING_OR_COMMENT, lambda found: "" if found[0][0] == "#" else found[0], written
            )
            tree_of_plan = substitute(to_node(child.children[0], source), named)
            statement.plans.append(
                WrittenPlan(" ".join(map(str.strip, one_line.split("\n"))), tree_of_plan, label)
            )
            label = None
        else:
            name, *values = (_word(token, source) for token in child.children)
            if name.text in statement.options:
                raise ExpressionError(f"`{name.text}` is given twice", "Keep one.", span=name.span)
            statement.options[name.text] = (
                values[0].text if len(values) == 1 else [value.text for value in values]
            )
            statement.option_spans[name.text] = within(source, child.meta.start_pos, child.meta.end_pos)
    return statement


def _label(word: Word) -> str:
    if not word.text.strip() or '"' in word.text:
        raise ExpressionError("a label cannot be empty, or hold a double quotation mark", span=word.span)
    return word.text


def _is_lone_number(part: Any) -> bool:
    return bool(part.data == "expression" and own_name(part.children[0].data) == "number")


def _word(token: Any, source: Span) -> Word:
    quoted, start = token[0] in "\"'", token.start_pos
    return Word(unquote(token) if quoted else str(token), quoted, within(source, start, start + len(token)))
