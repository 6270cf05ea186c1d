"""Plain text, as sentences of words that have no annotation."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from biasengine.plugin import Expected, Format, InputError, Source, hookimpl
from biasengine_plugins.parser.language import load_language
from biasengine_plugins.parser.offsets import Locator
from biasengine_plugins.parser.task import LanguageOption
from biasengine_plugins.parser.tokenizer import split_sentences, split_words
from biasengine_plugins.text.formats.conllu import WORDS_IN_A_SENTENCE, in_parts
from biasengine_plugins.treebank import Sentence, Treebank, Word

_CHARACTERS_AT_ONCE = 20_000
_CHARACTERS_IN_A_SENTENCE = 100_000
_CHARACTERS_IN_A_WORD = 2_000
_CONLLU_LINE = re.compile(r"[0-9]+(\t[^\t]+){9}")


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
        yield from in_parts(_Reader(source, str(self.language)).sentences(), source.name)


class _Reader:
    def __init__(self, source: Source, language: str) -> None:
        self.source, self.code, self.language = source, Path(language).stem, load_language(language)
        self.locator = Locator()
        self.line = self.count = 0

    def sentences(self) -> Iterator[Sentence | None]:
        """Each sentence; and None where the next line of an open pipe has yet to arrive."""
        pending = ""
        for line in self.source.lines():
            self.line += 1
            self.locator.feed(line)
            pieces = self.pieces(line)
            for piece in pieces:
                before, pending = len(pending), f"{pending}{piece} "
                if len(pending) // _CHARACTERS_AT_ONCE > before // _CHARACTERS_AT_ONCE:
                    *whole, pending = self.split(pending)  # the last sentence may go on
                    yield from self.built(whole)
                    if len(pending) > _CHARACTERS_IN_A_SENTENCE:
                        raise self.too_long("sentence", f"{_CHARACTERS_IN_A_SENTENCE:,} characters")
            if pending and not pieces:
                yield from self.built(self.split(pending))
                pending = ""
            if self.source.would_wait(until=b""):
                yield None
        yield from self.built(self.split(pending))

    def pieces(self, line: str) -> list[str]:
        """What stands between the spaces of a line."""
        if _CONLLU_LINE.fullmatch(line.strip()):
            message = "this is CoNLL-U, not plain text"
            raise InputError(message, "Add --format conllu.", file=self.source.name, line=self.line)
        pieces = unicodedata.normalize("NFC", line).replace("\u200b", " ").replace("\ufeff", "").split()
        if any(len(piece) > _CHARACTERS_IN_A_WORD for piece in pieces):
            raise self.too_long("word", f"{_CHARACTERS_IN_A_WORD:,} characters")
        return pieces

    def split(self, text: str) -> list[str]:
        return split_sentences(text, self.code, self.language)

    def built(self, texts: list[str]) -> Iterator[Sentence]:
        for text in filter(str.strip, texts):
            words = [Word.bare(id, *word) for id, word in enumerate(split_words(text, self.language), 1)]
            if len(words) > WORDS_IN_A_SENTENCE:
                raise self.too_long("sentence", f"{WORDS_IN_A_SENTENCE:,} words")
            self.count += 1
            is_first = self.count == 1
            comments = ["# newdoc"] * is_first + [f"# sent_id = {self.count}", f"# text = {text.strip()}"]
            yield Sentence(
                words,
                id=str(self.count),
                document=f"{self.source.name}:1",
                starts_document=is_first,
                line=1 if is_first else self.line,
                others={0: comments},
                excerpt=self.locator.take([word.form for word in words]),
            )

    def too_long(self, what: str, limit: str) -> InputError:
        return InputError(
            f"here or just before is a {what} of more than the limit of {limit}",
            "Put spaces between words, and a full stop or a blank line between sentences.",
            file=self.source.name,
            line=self.line,
        )


@hookimpl
def biasengine_formats() -> list[object]:
    return [Text]
