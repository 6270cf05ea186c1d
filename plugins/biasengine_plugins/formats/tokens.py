"""A token to a line, as Mbt and the CoNLL shared tasks have it."""

import operator
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl
from biasengine_plugins.tagging.tokens import Tokens

TOKENS_IN_A_PART = 100_000
TOKENS_IN_A_SENTENCE = 10_000
MOST_COLUMNS = 100

_DOCUMENT = "-DOCSTART-"
_BREAKS = {"<utt>", _DOCUMENT}
_BREAK_ON_A_PIPE = rb"\s*(?:$|<utt>|-DOCSTART-)"
_VALUE = re.compile(r"[^ \t]+")
_WIDTH = "token-columns"
"""The note of how many columns the training files have, with the label."""


class TokenLines(Format):
    """A token to a line: the word first, the label last, and further features between.

    Spaces or tabs separate the columns. A blank line or `<utt>` ends a sentence, and `-DOCSTART-` begins
    a document.
    """

    name = "tokens"
    suffixes = ("*", ".txt", ".tsv")
    holds = "tokens"

    def read(self, source: Source, expected: Expected) -> Iterator[Tokens]:
        width = None
        for part in _parts(source):
            if part.rows:
                width = width or _width(part, expected)
            yield part.tokens(width or 1, labelled=width == expected.notes.get(_WIDTH))


@dataclass
class _Part:
    """Some lines of a file, with the cells of those that are tokens."""

    file: str
    first_line: int = 1
    first_sentence: int = 1
    lines: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)

    def error(self, token: int, message: str, hint: str) -> InputError:
        return InputError(message, hint, file=self.file, line=self.first_line + self.places[token])

    def tokens(self, width: int, labelled: bool) -> Tokens:
        for token in [token for token, row in enumerate(self.rows) if len(row) != width]:
            # Between tabs, a word may hold a space and a feature may be empty.
            cells = [cell.strip(" ") for cell in self.lines[self.places[token]].rstrip(" \t").split("\t")]
            if len(cells) != width or not cells[0]:
                raise self.error(
                    token,
                    f"this line has {_columns(len(self.rows[token]))}, and the others have {width}",
                    "Give every token the same columns. If a word holds a space, put tabs between them.",
                )
            self.rows[token] = cells
        columns = [list(map(operator.itemgetter(column), self.rows)) for column in range(width)]
        labels = columns.pop() if labelled and self.rows else None
        sentences = self.lengths, self.documents, self.first_sentence
        return Tokens(self.lines, self.places, columns, labels, *sentences, self.file)


def _parts(source: Source) -> Iterator[_Part]:
    part, length, document = _Part(source.name), 0, ""
    for line in source.lines():
        line = line.removesuffix("\n")
        # `str.split` is the quickest, but would cut at a no-break space too.
        cells = line.split() if line.isascii() else _VALUE.findall(line) if line.strip() else []
        part.lines.append(line)
        if cells and cells[0] not in _BREAKS:
            part.places.append(len(part.lines) - 1)
            part.rows.append(cells)
            if (length := length + 1) > TOKENS_IN_A_SENTENCE:
                message = f"the sentence has more than the limit of {TOKENS_IN_A_SENTENCE:,} tokens"
                raise part.error(-1, message, "Put a blank line or <utt> between sentences.")
            continue
        if length:
            part.lengths.append(length)
            part.documents.append(document)
        length, next_line = 0, part.first_line + len(part.lines)
        if cells[:1] == [_DOCUMENT]:
            document = f"{source.name}:{next_line - 1}"
        if len(part.lines) >= TOKENS_IN_A_PART or source.would_wait(_BREAK_ON_A_PIPE):
            yield part
            part = _Part(source.name, next_line, part.first_sentence + len(part.lengths))
    if length:
        part.lengths.append(length)
        part.documents.append(document)
    yield part


def _width(part: _Part, expected: Expected) -> int:
    """How many columns a file has, judged by its first part. Those of the first training file are noted."""
    widths = Counter(map(len, part.rows))
    width = widths.most_common(1)[0][0]
    if len(widths) > 1:  # words with spaces in them may be the majority
        by_tabs = {part.lines[place].strip(" \t").count("\t") + 1 for place in part.places}
        width = min(by_tabs) if len(by_tabs) == 1 and by_tabs != {1} else width
    if width > MOST_COLUMNS:
        hint = "Put each token on a line of its own."
        raise part.error(0, f"has {width:,} columns, and the limit is {MOST_COLUMNS}", hint)
    if width == 1 and expected.solved:
        hint = "Put spaces or tabs, not commas, between each word and its label."
        raise part.error(0, "has one column, so there are no labels to learn from or to score", hint)
    trained = expected.notes.setdefault(_WIDTH, width + (not expected.solved))
    if width != trained and (expected.solved or width != trained - 1):
        raise part.error(
            0,
            f"has {_columns(width)}, and the training file has {trained} with its label",
            "Give each token a line with the same columns as in training."
            + " The label may be left out." * (not expected.solved),
        )
    return width


def _columns(count: int) -> str:
    return f"{count} column{'s' * (count != 1)}"


@hookimpl
def biasengine_formats() -> list[object]:
    return [TokenLines]
