"""Sentences and their words: what a format that holds `sentences` yields, and a treebank task reads."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

__all__ = ["Sentence", "Treebank", "Word"]

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_PLACE = {name: place for place, name in enumerate(COLUMNS)}
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
"""The comment by which CoNLL-U Plus names its columns."""
_TEXT_MARGIN = 40


@functools.lru_cache(maxsize=1 << 16)
def lowered(text: str) -> str:
    """`text` in lower case and composed form, as word lists hold it."""
    return unicodedata.normalize("NFC", text.lower())


def _pairs(cell: str) -> dict[str, str]:
    return {} if cell in ("", "_") else dict(item.partition("=")[::2] for item in cell.split("|"))


_features = functools.lru_cache(maxsize=1 << 14)(_pairs)


@functools.lru_cache(maxsize=1 << 14)
def _without_pron_type(feats: str) -> str:
    return "|".join(item for item in feats.split("|") if item != "_" and not item.startswith("PronType"))


def blinded(form: str, feats: str) -> str:
    """FEATS less what gives an answer away: PronType, and all for "que", which copies its antecedent's."""
    return "" if len(form) == 3 and form.lower() == "que" else _without_pron_type(feats)


@dataclass(slots=True, eq=False)
class Word:
    """One word. Features may read `form`, `lemma`, `upos`, `feats` and `space_after`, and nothing else.

    The middle three are empty where the file has `_`, and a tagger may set them. `line` is the word's line
    of CoNLL-U: the annotation, which only classes are read from, and what is written back.
    """

    id: int
    form: str
    lemma: str
    upos: str
    feats: str
    """As `blinded` leaves them."""
    head: int
    """The head's id; 0 for the root, and -1 where there is no tree."""
    rel: str
    line: str

    @classmethod
    def bare(cls, id: int, form: str, space_after: bool = True) -> "Word":
        """A word of plain text."""
        line = "\t".join([str(id), form, *"_______", "_" if space_after else "SpaceAfter=No"])
        return cls(id, form, "", "", "", -1, "", line)

    @property
    def lower(self) -> str:
        """The form in lower case."""
        return lowered(self.form)

    @property
    def space_after(self) -> bool:
        """Whether a space follows the word in the text."""
        return "SpaceAfter=No" not in self.line

    def feature(self, name: str) -> str:
        """One of `feats`, such as `Number`; empty if the word lacks it."""
        return _features(self.feats).get(name, "")

    def column(self, name: str) -> str:
        """A column of `line`, by its name in lower case; empty for `_`."""
        cell = self.line.split("\t")[_PLACE[name]].strip()
        return "" if cell == "_" else cell

    def misc(self, key: str) -> str:
        """An entry of the MISC column; empty if there is none."""
        return _pairs(self.column("misc")).get(key, "") if key in self.line else ""

    def write(self, name: str, value: str) -> None:
        """Put an answer in a column of `line`."""
        cells = self.line.split("\t")
        cells[_PLACE[name]] = value or "_"
        self.line = "\t".join(cells)

    def write_misc(self, key: str, value: str) -> None:
        """Put an answer in the MISC column, in place of any earlier one and of its `…Share`."""
        stale = ("", key, f"{key}Share")
        kept = [item for item in self.column("misc").split("|") if item.partition("=")[0] not in stale]
        self.write("misc", "|".join([*kept, f"{key}={value.replace('|', '%7C')}"]))


class PlusColumns:
    """The columns that a file of CoNLL-U Plus declares, and any that its answers need besides."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.added: list[str] = []
        self._places = [_PLACE.get(name.lower()) for name in names]
        self._absent = [place for place in range(1, len(COLUMNS)) if place not in self._places]

    def standard_cells(self, own: Sequence[str], id: str) -> list[str]:
        """The ten standard cells of a line. `id` stands in where the file has no ID column."""
        cells = [id, *"_" * (len(COLUMNS) - 1)]
        for place, cell in zip(self._places, own, strict=True):
            if place is not None:
                cells[place] = cell
        return cells

    def own_line(self, line: str, own: Sequence[str]) -> str:
        """A standard `line`, which may hold answers, in the file's columns. `own` are its cells as read."""
        cells = line.split("\t")
        kept = (
            cell if place is None else cells[place] for place, cell in zip(self._places, own, strict=True)
        )
        return "\t".join([*kept, *(cells[_PLACE[name]] for name in self.added)])

    def make_room(self, words: Iterable[Word]) -> bool:
        """Add each standard column that the file lacks and some word has an answer in. True if any is new."""
        rows = [word.line.split("\t") for word in words]
        filled = [COLUMNS[place] for place in self._absent if any(row[place] != "_" for row in rows)]
        new = [name for name in filled if name not in self.added]
        self.added += new
        return bool(new)

    def declaration(self) -> str:
        """The comment that names all these columns."""
        return f"# global.columns = {' '.join([*self.names, *map(str.upper, self.added)])}"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a text: one sentence as it was written, with the white space before it."""

    text: str
    start: int
    """The number of characters before it."""
    spans: Sequence[tuple[int, int]]
    """Where each word starts and ends, counted from the start of the whole text."""


@dataclass(slots=True, eq=False)
class Sentence:
    """`words[i]` has the id `i + 1`. Ranges such as `3-4` and empty nodes such as `5.1` are no words."""

    words: list[Word]
    id: str = ""
    """Its `sent_id`, or else its number in the file."""
    document: str = ""
    """Its document's name; empty in a file that marks none."""
    starts_document: bool = False
    speaker: str = ""
    line: int = 0
    """The number of its first line in the file."""
    others: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The lines that are no words, such as comments, by the number of words that come before them."""
    entity_fields: Sequence[str] = ()
    """The fields of a bracket in `Entity=`, where the file declares them by `# global.Entity`."""
    plus: PlusColumns | None = None
    """The file's columns, if it is CoNLL-U Plus. Lines here have the ten standard columns all the same."""
    own_cells: Sequence[Sequence[str]] = ()
    """Under CoNLL-U Plus, the cells of each line that is no comment, as they were read."""
    excerpt: Excerpt | None = None
    """Where it stands in the text, if it was read from plain text."""

    @property
    def has_tree(self) -> bool:
        """Whether HEAD is filled in."""
        return any(word.head >= 0 for word in self.words)

    def text(self, start: int = 1, end: int | None = None) -> str:
        """The words with the ids `start` to `end`, both included, as running text."""
        words = self.words[max(start, 1) - 1 : end]
        return "".join(word.form + " " * word.space_after for word in words).rstrip()

    def around(self, word: Word) -> str:
        """The text about one word, which stands in brackets."""
        before = self.text(word.id - _TEXT_MARGIN, word.id - 1)
        return f"{before} [{word.form}] {self.text(word.id + 1, word.id + _TEXT_MARGIN // 4)}".strip()

    def conllu(self) -> str:
        """The sentence as it was read, with any answers, and the blank line after it."""
        return self._conllu(bool(self.plus and self.plus.make_room(self.words)))

    def _conllu(self, declare_columns: bool) -> str:
        lines: list[str] = []
        for place, word in enumerate(self.words):
            if place in self.others:
                lines += self.others[place]
            lines.append(word.line)
        lines += self.others.get(len(self.words), ())
        if plus := self.plus:
            own = iter(self.own_cells)
            lines = [
                line if line.lstrip().startswith("#") else plus.own_line(line, next(own)) for line in lines
            ]
            if declare_columns:
                lines = [plus.declaration(), *(line for line in lines if not DECLARATION.fullmatch(line))]
        return "\n".join([*lines, "", ""])


@dataclass(eq=False)
class Treebank:
    """A part of a file: whole documents, unless one is very long."""

    sentences: list[Sentence]
    file: str = ""
    before: Sequence[Sentence] = ()
    """Where a document was cut: its last sentences in the part before."""
    tagged: bool = False
    """Whether a tagger has been over it."""

    @property
    def words(self) -> list[Word]:
        """The words of its sentences, in one row."""
        return [word for sentence in self.sentences for word in sentence.words]

    def conllu(self) -> str:
        """The sentences as they were read, with any answers.

        CoNLL-U Plus keeps its own columns. A column that the answers need and the file lacks comes last.
        """
        texts = []
        for plus, grouped in itertools.groupby(self.sentences, key=lambda sentence: sentence.plus):
            sentences = list(grouped)
            is_wider = bool(plus and plus.make_room(word for each in sentences for word in each.words))
            texts += [each._conllu(is_wider and each is sentences[0]) for each in sentences]
        return "".join(texts)
