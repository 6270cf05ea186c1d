"""From the lines of a script or a `.bias` file to the text of each statement."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from biasengine.core import limits
from biasengine.core.errors import Span
from biasengine.language.parse import STRING_OR_COMMENT

_CONTINUES = ("|", "+", "*", "->", ",")


@dataclass(frozen=True)
class StatementText(Span):
    """The whole text of one statement, and the `comment` that stands directly above it."""

    comment: str = ""


def code_of(text: str) -> str:
    """`text` without its comments, and with its strings emptied."""
    return re.sub(STRING_OR_COMMENT, lambda found: "" if found[0][0] == "#" else '""', text).strip()


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def is_complete(text: str) -> bool:
    """Whether `text` is a whole statement, so that no line needs to follow."""
    code = code_of(text)
    return _depth(code) <= 0 and not code.endswith(_CONTINUES)


def logical_lines(lines: Iterable[str], file: str | None, start: int = 1) -> Iterator[StatementText]:
    """Each statement's text, as soon as its last line has been read. The first line's number is `start`."""
    held: list[str] = []
    comment: list[str] = []
    first = depth = size = 0

    def statement() -> StatementText:
        text = "\n".join(held)
        return StatementText(text, 0, len(text), file, first, comment="\n".join(comment))

    for number, line in enumerate(lines, start):
        code = code_of(line)
        if not held:
            first, depth, size = number, 0, 0
        if held or code:
            held.append(line.rstrip("\r\n"))
            depth, size = depth + _depth(code), size + len(held[-1]) + 1
        elif line.strip():
            comment.append(line.strip().lstrip("#").strip())
        else:
            comment = []
        if (code and depth <= 0 and not code.endswith(_CONTINUES)) or size > limits.EXPRESSION_LENGTH:
            yield statement()
            held, comment = [], []
    if held:
        yield statement()
