"""CoNLL-U, the format of Universal Dependencies (universaldependencies.org/format.html).

The `conllu` library is not used: it splits a word at two spaces, writes a file back otherwise than it
was read, and gives no line numbers.
"""

import functools
import re
from collections.abc import Iterable, Iterator

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl, notice
from biasengine_plugins.treebank import COLUMNS, DECLARATION, PlusColumns, Sentence, Treebank, Word, blinded

WORDS_IN_A_PART = 50_000
WORDS_IN_A_DOCUMENT = 100_000
"""A longer document is cut between two sentences."""
SENTENCES_CARRIED_OVER = 200
WORDS_IN_A_SENTENCE = 10_000

_NO_WORD = re.compile(r"[0-9]+[-.][0-9]+")
_COMMENT = re.compile(r"#\s*(newdoc|sent_id|speaker|global\.Entity)(?:\s+id)?\s*(?:=(.*))?")
_END_OF_SENTENCE = rb"\s*$"
_IDS = [str(number) for number in range(1, WORDS_IN_A_SENTENCE + 2)]
_HEADS = {"_": -1, "": -1, "0": 0} | {text: int(text) for text in _IDS}


class Conllu(Format):
    """Sentences in CoNLL-U or CoNLL-U Plus, which are written back as they were read but for the answers."""

    name = "conllu"
    suffixes = (".conllu", ".conllup", "*")
    holds = "sentences"

    def read(self, source: Source, expected: Expected) -> Iterator[Treebank]:
        return in_parts(_Reader(source).sentences(), source.name)


def in_parts(sentences: Iterable[Sentence | None], file: str) -> Iterator[Treebank]:
    """The `sentences` of a file, some at a time. None, where an open pipe pauses, ends a part."""
    part, size = Treebank([], file), 0
    for sentence in sentences:
        between_documents = sentence and sentence.starts_document
        if size and (not sentence or size >= (WORDS_IN_A_PART if between_documents else WORDS_IN_A_DOCUMENT)):
            yield part
            part, size = Treebank([], file, [*part.before, *part.sentences][-SENTENCES_CARRIED_OVER:]), 0
        if sentence:
            if between_documents and not size:
                part.before = []
            part.sentences.append(sentence)
            size += len(sentence.words) or 1
    if size or not part.before:
        yield part


@functools.lru_cache(maxsize=1 << 14)
def _fault_in(feats: str) -> str:
    names = set()
    for item in feats.split("|") if feats not in ("_", "") else ():
        name, _, value = item.partition("=")
        if not (name and value):
            return f"FEATS has `{item}`, which is not of the form Name=Value"
        if name in names:
            return f"FEATS gives `{name}` twice"
        names.add(name)
    return ""


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.document, self.count, self.line = "", 0, 0
        self.ids: set[str] = set()
        self.told_of_ids = False
        self.entity_fields: list[str] = []
        self.plus: PlusColumns | None = None
        self.own_cells: list[list[str]] = []
        """Under CoNLL-U Plus, the cells of the lines of the sentence that is being read."""

    def fail(self, message: str, hint: str) -> InputError:
        return InputError(message, hint, file=self.source.name, line=self.line)

    def sentences(self) -> Iterator[Sentence | None]:
        """Each sentence; and None where the next has yet to arrive on an open pipe."""
        words: list[Word] = []
        others: dict[int, list[str]] = {}
        first = 0
        for raw in self.source.lines():
            self.line += 1
            line = raw.rstrip("\n")
            if self.plus:
                line = self.standard_line(self.plus, line, len(words))
            cells = line.split("\t")
            if cells[0] != _IDS[len(words)] or len(cells) != 10:
                if not line.strip():
                    if words:
                        yield self.sentence(words, others, first)
                        words, others, first = [], {}, 0
                        if self.source.would_wait(until=_END_OF_SENTENCE):
                            yield None
                    continue
                if line.lstrip().startswith("#") or not (cells := self.cells(line, len(words))):
                    if not words and (declared := DECLARATION.fullmatch(line)):
                        self.declare(declared[1].split())
                    others.setdefault(len(words), []).append(line)
                    first = first or self.line
                    continue
                line = "\t".join(cells)
            first = first or self.line
            _, form, lemma, upos, _, feats, head, rel, _, _ = cells
            if _fault_in(feats) or head not in _HEADS or not form or len(words) == WORDS_IN_A_SENTENCE:
                raise self.fault(cells)
            lemma, upos = "" if lemma == "_" else lemma, "" if upos == "_" else upos
            words.append(
                Word(len(words) + 1, form, lemma, upos, blinded(form, feats), _HEADS[head], rel, line)
            )
        if words or others:
            yield self.sentence(words, others, first)

    def declare(self, names: list[str]) -> None:
        """Take the columns that `# global.columns` names for those of the lines below it."""
        lower = [name.lower() for name in names]
        if "form" not in lower or len(set(lower)) < len(lower):
            raise self.fail(
                "global.columns lacks FORM, or names a column twice",
                "Name each column once, as in `# global.columns = ID FORM UPOS`.",
            )
        self.plus = None if tuple(lower) == COLUMNS else PlusColumns(names)

    def standard_line(self, plus: PlusColumns, line: str, words_so_far: int) -> str:
        """A line of CoNLL-U Plus with the ten standard columns. Comments and empty lines stay as they are."""
        cells, width = line.split("\t"), len(plus.names)
        # Where the first column is not ID, the word `#` may start a line.
        may_be_word = plus.names[0].lower() != "id" and (len(cells) == width > 1 or line == "#")
        if not line.strip() or (line.lstrip().startswith("#") and not may_be_word):
            return line
        if not "".join(cells[width:]).strip():
            del cells[width:]
        if len(cells) != width:
            raise self.fail(
                f"global.columns names {width} columns, and this line has {len(cells)}",
                "Put one tab between them. Spaces do not separate columns, and an empty one is `_`.",
            )
        self.own_cells.append(cells)
        return "\t".join(plus.standard_cells(cells, _IDS[words_so_far]))

    def cells(self, line: str, words_so_far: int) -> list[str]:
        """The ten cells of a word's line that is not quite regular; none for a range or an empty node."""
        cells = line.lstrip(" ").split("\t")
        if not "".join(cells[10:]).strip():
            del cells[10:]
        if len(cells) != 10:
            raise self.fail(
                f"a line of CoNLL-U has 10 columns with tabs between them, and this has {len(cells)}",
                "Spaces do not separate columns, and an empty one is `_`."
                " If the file is not CoNLL-U, name its --format.",
            )
        if _NO_WORD.fullmatch(cells[0]):
            return []
        if cells[0] != _IDS[words_so_far]:
            raise self.fail(
                f"the ID is `{cells[0][:40]}` where {_IDS[words_so_far]} should come",
                "Number each sentence's words from 1, and put a blank line between sentences.",
            )
        return cells

    def fault(self, cells: list[str]) -> InputError:
        if fault := _fault_in(cells[5]):
            return self.fail(fault, "Write features as in `Number=Sing|Person=3`, or `_` for none.")
        if cells[6] not in _HEADS:
            return self.fail(f"HEAD is `{cells[6][:40]}`", "Give a word's ID, 0 for the root, or `_`.")
        if not cells[1]:
            return self.fail("FORM is empty", "Put the word in the second column.")
        return self.fail(
            f"the sentence has more than the limit of {WORDS_IN_A_SENTENCE:,} words",
            "Split the text into sentences.",
        )

    def sentence(self, words: list[Word], others: dict[int, list[str]], first: int) -> Sentence:
        found = (_COMMENT.fullmatch(line.strip()) for line in others.get(0, ()))
        said = {match[1]: (match[2] or "").strip() for match in found if match}
        self.count += 1
        if "newdoc" in said:
            self.document = said["newdoc"] or f"{self.source.name}:{first}"
            self.ids.clear()
        if "global.Entity" in said:
            self.entity_fields = said["global.Entity"].split("-")
        name = said.get("sent_id") or str(self.count)
        if name in self.ids and not self.told_of_ids:
            self.told_of_ids = True
            notice(f"{self.source.name}, line {first}: the sent_id `{name}` is given twice in one document")
        if len(self.ids) < WORDS_IN_A_DOCUMENT:
            self.ids.add(name)
        for word in words:
            if word.head > len(words):
                above = sum(len(lines) for place, lines in others.items() if place < word.id)
                self.line = first + above + word.id - 1
                raise self.fail(
                    f"HEAD is {word.head}, but the sentence has {len(words)} words",
                    "Correct it, or check whether the sentence was cut short.",
                )
        sentence = Sentence(
            words, name, self.document, "newdoc" in said, said.get("speaker", ""), first, others
        )
        sentence.entity_fields, sentence.plus = self.entity_fields, self.plus
        sentence.own_cells, self.own_cells = self.own_cells, []
        return sentence


@hookimpl
def biasengine_formats() -> list[object]:
    return [Conllu]
