"""Plain text, as sentences of words that have no annotation."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl
from biasengine_plugins.formats.conllu import WORDS_IN_A_SENTENCE, Conllu
from biasengine_plugins.parser.language import Language, load_language
from biasengine_plugins.parser.task import LanguageOption
from biasengine_plugins.treebank import Treebank, Word, lowered

_CHARACTERS_AT_ONCE = 20_000
_CHARACTERS_IN_A_SENTENCE = 100_000
_CHARACTERS_IN_A_WORD = 2_000
_CONLLU_LINE = re.compile(r"[0-9]+(\t[^\t]+){9}")
_APOSTROPHES = ("'", "’")


@dataclass(frozen=True)
class Text(Format):
    """Running text, which `sentencex` splits into sentences and `syntok` into words. A file is one document.

    A blank line ends a paragraph; any other line break is a space. The answers come back as CoNLL-U.
    """

    name = "text"
    suffixes = (".txt",)
    holds = "sentences"

    language: LanguageOption = "en"

    def read(self, source: Source, expected: Expected) -> Iterator[Treebank]:
        if expected.solved:
            raise InputError(
                "plain text has no answers to learn from or to score",
                "Give a treebank (--format conllu, if this is one). For answers, use `biasengine predict`.",
                file=source.name,
            )
        return Conllu().read(_AsConllu(source.name, source.encoding, source.text, self.language), expected)


@dataclass(frozen=True)
class _AsConllu(Source):
    """A text whose lines are those of its CoNLL-U."""

    language: LanguageOption = "en"

    def lines(self) -> Iterator[str]:
        language = load_language(str(self.language))
        sentences = _sentences(self, super().lines(), _splitter(Path(self.language).stem, language))
        for number, (line, sentence) in enumerate(sentences, 1):
            words = _words(sentence, language)
            if len(words) > WORDS_IN_A_SENTENCE:
                raise _too_long(
                    self, line, f"sentence of more than the limit of {WORDS_IN_A_SENTENCE:,} words"
                )
            if number == 1:
                yield "# newdoc"
            yield from (f"# sent_id = {number}", f"# text = {sentence.strip()}")
            yield from (Word.bare(id, form, spaced).line for id, (form, spaced) in enumerate(words, 1))
            yield ""


def _too_long(source: Source, line: int, what: str) -> InputError:
    hint = "Put spaces between words, and a full stop or a blank line between sentences."
    return InputError(f"here or just before is a {what}", hint, file=source.name, line=line)


def _splitter(code: str, language: Language) -> Callable[[str], list[str]]:
    from sentencex import segment

    def split(text: str) -> list[str]:
        sentences: list[str] = []
        for piece in segment(code, text):
            last_word = sentences[-1].rstrip().rpartition(" ")[2] if sentences else ""
            sentences.append(
                sentences.pop() + piece if lowered(last_word) in language.abbreviations else piece
            )
        return sentences

    return split


def _sentences(
    source: Source, lines: Iterator[str], split: Callable[[str], list[str]]
) -> Iterator[tuple[int, str]]:
    """Each sentence, with the space after it, and the line that was read last."""
    pending, number = "", 0
    for number, line in enumerate(lines, 1):
        if _CONLLU_LINE.fullmatch(line.strip()):
            raise InputError(
                "this is CoNLL-U, not plain text", "Add --format conllu.", file=source.name, line=number
            )
        pieces = unicodedata.normalize("NFC", line).replace("\u200b", " ").replace("\ufeff", "").split()
        for piece in pieces:
            if len(piece) > _CHARACTERS_IN_A_WORD:
                raise _too_long(
                    source, number, f"word of more than the limit of {_CHARACTERS_IN_A_WORD:,} characters"
                )
            before, pending = len(pending), f"{pending}{piece} "
            if len(pending) // _CHARACTERS_AT_ONCE > before // _CHARACTERS_AT_ONCE:
                *whole, pending = split(pending)  # the last sentence may go on
                yield from ((number, sentence) for sentence in whole if sentence.strip())
                if len(pending) > _CHARACTERS_IN_A_SENTENCE:
                    limit = f"{_CHARACTERS_IN_A_SENTENCE:,} characters"
                    raise _too_long(source, number, f"sentence of more than the limit of {limit}")
        if not pieces:
            yield from ((number, sentence) for sentence in split(pending) if sentence.strip())
            pending = ""
    yield from ((number, sentence) for sentence in split(pending) if sentence.strip())


def _words(sentence: str, language: Language) -> list[tuple[str, bool]]:
    """The words as Universal Dependencies has them, each with whether a space follows."""
    from syntok.tokenizer import Tokenizer

    tokenizer = Tokenizer(emit_hyphen_or_underscore_sep=True, replace_not_contraction=False)
    tokens = [token for token in tokenizer.tokenize(sentence) if token.value]
    last_word = max((token.offset for token in tokens if token.value[-1].isalnum()), default=0)
    words: list[tuple[str, bool]] = []
    for token in tokens:
        form, spaced = token.value, sentence.startswith(" ", token.offset + len(token.value))
        if words and not words[-1][1]:
            before = words[-1][0]
            if form.startswith(_APOSTROPHES) and lowered(before) in language.elisions:
                words[-1], form = (before + form[0], spaced and len(form) == 1), form[1:]
            elif (
                (before in ("-", "-t-") and lowered(form) in language.enclitics)
                or (before + form == "-t-" and "t" in language.enclitics)
                or (form.startswith(_APOSTROPHES) and lowered(f"{before}'{form[1:]}") in language.classes)
                or _goes_on(before, form, inside=token.offset < last_word)
            ):
                form = words.pop()[0] + form
        if form:
            words.append((form, spaced))
    return words


def _goes_on(before: str, form: str, inside: bool) -> bool:
    """Whether syntok has cut one word: `Mc|Coy`, `Dr|.`, `O|'Neil`, or before a combining mark."""
    if unicodedata.category(before[-1])[0] not in "LM":
        return False
    if form.startswith(_APOSTROPHES):
        return len(form) > 3  # the clitics are shorter
    if form == ".":  # not after a plain word, where the sentence splitter has more likely missed an end
        return inside and (len(before) <= 3 or "." in before or not before.islower())
    return unicodedata.category(form[0])[0] in "LM" and form[1:2] not in _APOSTROPHES


@hookimpl
def biasengine_formats() -> list[object]:
    return [Text]
