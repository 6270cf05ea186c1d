"""From the text of a statement to its parts."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, cast

from biasengine.core.errors import ExpressionError, Span
from biasengine.language.lines import StatementText
from biasengine.language.nodes import Node, Text
from biasengine.language.parse import (
    STRING_OR_COMMENT,
    own_name,
    parse_tree,
    to_node,
    unquote,
    within,
)
from biasengine.language.print import show
from biasengine.operations.workspace import WrittenPlan

_WORD_OF_RULE = {"show_plan": "plan", "assertion": "assert"}


@dataclass(frozen=True)
class Word:
    """A name, a number or a quoted string."""

    text: str
    quoted: bool
    span: Span
    formula: Node | None = None
    """Its tree, if it is a whole formula, as after `where=`."""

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
    option_spans: dict[str, Span] = field(default_factory=dict)
    option_words: dict[str, list[Word]] = field(default_factory=dict)
    trees: list[Node] = field(default_factory=list)
    """The two sides of a `let`, or the condition of an `assert`, as they were written."""
    comment: str = ""

    @property
    def options(self) -> dict[str, str | list[str]]:
        """Each option's text, or its several texts."""
        return {
            name: words[0].text if len(words) == 1 else [word.text for word in words]
            for name, words in self.option_words.items()
        }

    def without(self, *options: str) -> "Statement":
        """The same statement without some of its options."""
        return replace(self, option_words={k: v for k, v in self.option_words.items() if k not in options})


def parse_statement(source: StatementText) -> Statement:
    """The statement in `source`, as it was written."""
    tree, label = parse_tree(source, "script", "statement"), None
    span = within(source, tree.meta.start_pos, tree.meta.end_pos)
    statement = Statement(_WORD_OF_RULE.get(tree.data, str(tree.data)), span, comment=source.comment)
    if tree.data == "set" and len(tree.children) == 2 and isinstance(tree.children[0], str):
        tree.children = [type(tree)("option", tree.children, tree.meta)]  # `set seed 1` is `set seed=1`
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
            tree_of_plan = to_node(child.children[0], source)
            statement.plans.append(
                WrittenPlan(" ".join(map(str.strip, one_line.split("\n"))), tree_of_plan, label)
            )
            label = None
        elif child.data not in ("option", "where"):
            statement.trees.append(to_node(child, source))
        else:
            name, *values = (_word(part, source) for part in child.children)
            if name.text in statement.option_words:
                raise ExpressionError(f"`{name.text}` is given twice", "Keep one.", span=name.span)
            statement.option_words[name.text] = values
            statement.option_spans[name.text] = within(source, child.meta.start_pos, child.meta.end_pos)
    return statement


def _label(word: Word) -> str:
    if not word.text.strip() or '"' in word.text:
        raise ExpressionError("a label cannot be empty, or hold a double quotation mark", span=word.span)
    return word.text


def _is_lone_number(part: Any) -> bool:
    return bool(part.data == "expression" and own_name(part.children[0].data) == "number")


def _word(token: Any, source: Span) -> Word:
    if not isinstance(token, str):
        node = to_node(token, source)
        text, span = node.value if isinstance(node, Text) else show(node), node.span or source
        return Word(text, isinstance(node, Text), span, None if isinstance(node, Text) else node)
    quoted, start = token[0] in "\"'", cast(Any, token).start_pos
    return Word(unquote(token) if quoted else str(token), quoted, within(source, start, start + len(token)))
