"""A token to a line, as Mbt and the CoNLL shared tasks have it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl
from biasengine_plugins.tagging.tokens import Tokens

LINES_IN_A_PART = 120_000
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
            if part.places:
                width = width or _width(part, expected)
            yield part.tokens(width or 1, labelled=width == expected.notes.get(_WIDTH))


@dataclass
class _Part:
    """Some lines of a file. The cells of those that are tokens are in one row, with `widths` for each."""

    file: str
    first_line: int = 1
    first_sentence: int = 1
    lines: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)

    def error(self, token: int, message: str, hint: str) -> InputError:
        return InputError(message, hint, file=self.file, line=self.first_line + self.places[token])

    def between_tabs(self, token: int) -> list[str]:
        """A token's cells if only tabs separate them. A word may then hold a space, or a cell be empty."""
        return [cell.strip(" ") for cell in self.lines[self.places[token]].rstrip(" \t").split("\t")]

    def tokens(self, width: int, labelled: bool) -> Tokens:
        cells = self.cells if set(self.widths) <= {width} else list(self._cells_by_line(width))
        columns = [cells[column::width] for column in range(width)]
        labels = columns.pop() if labelled and cells else None
        sentences = self.lengths, self.documents, self.first_sentence
        return Tokens(self.lines, self.places, columns, labels, *sentences, self.file)

    def _cells_by_line(self, width: int) -> Iterator[str]:
        for token, (count, end) in enumerate(
            zip(self.widths, itertools.accumulate(self.widths), strict=True)
        ):
            cells = self.cells[end - count : end] if count == width else self.between_tabs(token)
            if len(cells) != width or not cells[0]:
                raise self.error(
                    token,
                    f"this line has {_columns(count)}, and the others have {width}",
                    "Give every token the same columns. If a word holds a space, put tabs between them.",
                )
            yield from cells


def _parts(source: Source) -> Iterator[_Part]:
    lines, part, document = source.lines(), _Part(source.name), ""
    while True:
        known, last = len(part.places), _read_sentence(lines, part)
        if length := len(part.places) - known:
            part.lengths.append(length)
            part.documents.append(document)
        if last is None:
            yield part
            return
        next_line = part.first_line + len(part.lines)
        if last[:1] == [_DOCUMENT]:
            document = f"{source.name}:{next_line - 1}"
        if len(part.lines) >= LINES_IN_A_PART or source.would_wait(_BREAK_ON_A_PIPE):
            yield part
            part = _Part(source.name, next_line, part.first_sentence + len(part.lengths))


def _read_sentence(lines: Iterator[str], part: _Part) -> list[str] | None:
    """Add the lines up to the next break to `part`. Give that break's cells, or None at the end."""
    first = len(part.lines)
    for place, line in enumerate(itertools.islice(lines, TOKENS_IN_A_SENTENCE + 1), first):
        part.lines.append(line := line.removesuffix("\n"))
        # `str.split` is the quickest, but would cut at a no-break space too.
        cells = line.split() if line.isascii() else _VALUE.findall(line) if line.strip() else []
        if not cells or cells[0] in _BREAKS:
            return cells
        part.places.append(place)
        part.widths.append(len(cells))
        part.cells += cells
    if len(part.lines) - first > TOKENS_IN_A_SENTENCE:
        message = f"the sentence has more than the limit of {TOKENS_IN_A_SENTENCE:,} tokens"
        raise part.error(-1, message, "Put a blank line or <utt> between sentences.")
    return None


def _width(part: _Part, expected: Expected) -> int:
    """How many columns a file has, judged by its first part. Those of the first training file are noted."""
    widths = Counter(part.widths)
    width = widths.most_common(1)[0][0]
    if len(widths) > 1:  # words with spaces in them may be the majority
        by_tabs = {len(part.between_tabs(token)) for token in range(len(part.places))}
        width = min(by_tabs) if len(by_tabs) == 1 and by_tabs != {1} else width
    if width > MOST_COLUMNS:
        hint = "Put each token on a line of its own."
        raise part.error(0, f"has {width:,} columns, and the limit is {MOST_COLUMNS}", hint)
    if width == 1 and expected.solved:
        hint = "Put spaces or tabs, not commas or semicolons, between each word and its label."
        raise part.error(0, "has one column, so there are no labels to learn from or to score", hint)
    if width > 1 and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in part.cells):
        raise part.error(0, "has every value in quotation marks", "Save it without them.")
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
