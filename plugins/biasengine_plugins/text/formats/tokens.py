"""A token to a line, as Mbt and the CoNLL shared tasks have it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl
from biasengine_plugins.formats.sheets.sheet import counted, located
from biasengine_plugins.tagging.tokens import Tokens
from biasengine_plugins.text.formats._token_columns import choose_columns, counts_tokens

LINES_IN_A_PART = 120_000
TOKENS_IN_A_SENTENCE = 10_000
MOST_COLUMNS = 100

_DOCUMENT = "-DOCSTART-"
_BREAKS = {"<utt>", _DOCUMENT}
_BREAK_ON_A_PIPE = rb"\s*(?:$|<utt>|-DOCSTART-)"
_VALUE = re.compile(r"[^ \t]+")
_WIDTH, _ROLES = "token-columns", "token-roles"
"""The notes of how many columns the training files have, without one that counts, and of what each holds."""
_MOST_LABELS_NOTED = 500


@dataclass(frozen=True, kw_only=True)
class TokenLines(Format):
    """A token to a line: the word first, the label last, and further features between.

    Spaces or tabs separate the columns. A blank line or `<utt>` ends a sentence, and `-DOCSTART-` begins
    a document. A first column that counts the tokens is passed over, and so are comments before a sentence.
    """

    name = "tokens"
    suffixes = ("*", ".txt", ".tsv")
    holds = "tokens"

    class_: Annotated[str | None, "The column of the labels, by its number. Default: the last."] = None
    ignore: Annotated[tuple[str, ...], "Columns that are no features, by their numbers."] = ()

    def read(self, source: Source, expected: Expected) -> Iterator[Tokens]:
        width, label, used = 0, None, [0]
        for part in _parts(source):
            part.skip_comments(width, expected.notes.get(_WIDTH, 0))
            columns = part.columns(width or _width(part, expected))
            if part.places and not width:
                with located(source, part.first_line + part.places[0]):
                    width, (label, used) = len(columns), self._roles(columns, part, expected)
            labels = None if label is None or not part.places else columns[label]
            sentences = part.lengths, part.documents, part.first_sentence
            yield Tokens(part.lines, part.places, [columns[c] for c in used], labels, *sentences, part.file)

    def _roles(
        self, columns: list[list[str]], part: "_Part", expected: Expected
    ) -> tuple[int | None, list[int]]:
        """The place of the labels, if the file has any, and those of the word and the features."""
        notes = expected.notes
        counts = len(columns) > 1 + expected.solved and counts_tokens(columns[0], part.lengths)
        if _WIDTH not in notes:
            word = int(counts and max(part.lengths) > 1)
            notes[_WIDTH] = len(columns) - word + (not expected.solved)
            label, used = len(columns), list(range(word, len(columns)))
            labels: set[str] = set()
            if expected.solved:
                label, used = choose_columns(columns, word, self.class_, self.ignore, part.file)
                labels = set(columns[label]) if set(columns[label]).isdisjoint(columns[used[-1]]) else labels
            notes[_ROLES] = {
                "numbered": bool(word),
                "label": label - word,
                "used": [place - word for place in used],
                "labels": sorted(labels)[:_MOST_LABELS_NOTED],
            }
        trained = notes[_WIDTH]
        roles = notes.get(_ROLES, {"label": trained - 1, "used": range(trained - 1)})
        word = int(counts and _ROLES in notes and (roles["numbered"] or max(part.lengths) > 1))
        width, label, used = len(columns) - word, roles["label"], roles["used"]
        if width == trained:
            return word + label, [word + place for place in used]
        if expected.solved or width not in (trained - 1, len(used)):
            raise InputError(
                f"has {counted(width, 'column')}, and the training file has {trained} with its label",
                "Give each token a line with the same columns as in training."
                + " The label may be left out." * (not expected.solved),
            )
        used = [*range(width)] if width == len(used) else [place - (place > label) for place in used]
        if len(used) > 1 and set(columns[word + used[-1]]) <= set(roles.get("labels", ())):
            hint = "A column seems to be missing. Give each token the same features as in training."
            raise InputError(f"column {word + used[-1] + 1} should hold a feature, but holds labels", hint)
        return None, [word + place for place in used]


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

    def usual_width(self, tokens: Sequence[int]) -> int:
        """How many columns most of these `tokens` have."""
        widths = Counter(map(self.widths.__getitem__, tokens))
        if len(widths) > 1:  # words with spaces in them may be the majority
            by_tabs = {len(self.between_tabs(token)) for token in tokens}
            if len(by_tabs) == 1 and by_tabs != {1}:
                return min(by_tabs)
        return widths.most_common(1)[0][0]

    def skip_comments(self, width: int, trained: int) -> None:
        """Take the comments out of the tokens. `width` and `trained`, that of training files, may be 0."""
        sentences = list(itertools.pairwise(itertools.accumulate(self.lengths, initial=0)))
        starts = list(itertools.accumulate(self.widths, initial=0))
        doubtful = {
            token
            for start, end in sentences
            for token in itertools.takewhile(lambda t: self.cells[starts[t]][0] == "#", range(start, end))
        }
        if not doubtful:
            return
        sure = [token for token in range(len(self.places)) if token not in doubtful]
        widths = {width or self.usual_width(sure)} if width or sure else {trained or 2, (trained or 2) - 1}
        last_cells = {self.cells[starts[token + 1] - 1] for token in sure}
        numbered = bool(sure) and all(self.cells[starts[token]].isdecimal() for token in sure)

        def is_token(token: int) -> bool:
            cells, tabbed = self.cells[starts[token] : starts[token + 1]], self.between_tabs(token)
            if len(tabbed) in widths - {1} and not tabbed[0].startswith("# "):
                return not numbered
            if numbered or "=" in cells[0] or "=" in cells[1:-1] or len(cells) > max(widths):
                return False
            like_label = cells[-1] in last_cells or not re.search("[a-z]|^[0-9]+$", cells[-1])
            return cells[0] != "#" or (len(cells) in widths and like_label)

        kept = [token not in doubtful or is_token(token) for token in range(len(self.places))]
        spans = itertools.compress(itertools.pairwise(starts), kept)
        self.cells = [cell for start, end in spans for cell in self.cells[start:end]]
        self.places = list(itertools.compress(self.places, kept))
        self.widths = list(itertools.compress(self.widths, kept))
        lengths = [sum(kept[start:end]) for start, end in sentences]
        self.lengths = list(filter(None, lengths))
        self.documents = list(itertools.compress(self.documents, lengths))

    def columns(self, width: int) -> list[list[str]]:
        cells = self.cells if set(self.widths) <= {width} else list(self._cells_by_line(width))
        return [cells[column::width] for column in range(width)]

    def _cells_by_line(self, width: int) -> Iterator[str]:
        for token, (start, end) in enumerate(itertools.pairwise([0, *itertools.accumulate(self.widths)])):
            count = end - start
            cells = self.cells[start:end] if count == width else self.between_tabs(token)
            if len(cells) != width or not cells[0]:
                raise self.error(
                    token,
                    f"this line has {counted(count, 'column')}, and the others have {width}",
                    "Give every token the same columns. If a word holds a space, put tabs between them.",
                )
            yield from cells


def _parts(source: Source) -> Iterator[_Part]:
    lines, part, document = source.lines(), _Part(source.name), ""
    while True:
        known, last = len(part.places), _read_sentence(lines, part)
        if length := len(part.places) - known:
            if part.lines[part.places[known]].startswith("# newdoc"):
                document = f"{source.name}:{part.first_line + part.places[known]}"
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
    """How many columns a file has, judged by its first part."""
    if not part.places:
        return 1
    width = part.usual_width(range(len(part.places)))
    if width > MOST_COLUMNS:
        hint = "Put each token on a line of its own."
        raise part.error(0, f"has {width:,} columns, and the limit is {MOST_COLUMNS}", hint)
    if width == 1 and expected.solved:
        hint = "Put spaces or tabs, not commas or semicolons, between each word and its label."
        raise part.error(0, "has one column, so there are no labels to learn from or to score", hint)
    if width > 1 and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in part.cells):
        raise part.error(0, "has every value in quotation marks", "Save it without them.")
    return width


@hookimpl
def biasengine_formats() -> list[object]:
    return [TokenLines]
