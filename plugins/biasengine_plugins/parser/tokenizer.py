"""Cuts running text into sentences, with `sentencex`, and into words, with `syntok`."""

import re
import unicodedata
from collections.abc import Iterator

from biasengine_plugins.parser.language import Language
from biasengine_plugins.treebank import lowered

_APOSTROPHES = ("'", "’")
_DASHES = "\u2012-\u2015\u2053\u2212\u2e3a\u2e3b\u2e40\u301c\u3030\ufe31\ufe32\ufe58\ufe63\uff0d"
_ELLIPSES = "\u2025\u2026\u22ef\ufe19"
_IN_AN_ADDRESS = rf"[^\s<>\"“”«»(){_DASHES}{_ELLIPSES}]"
_ADDRESS = (
    r"(?<![\w.+-])(?:[a-zA-Z][a-zA-Z0-9+]*://|www\.|[\w+-]+(?:\.[\w+-]+)*@|(?:[\w-]+\.)+(?=[a-z]{2,}/))"
    rf"(?:(?!\.\.\.\w){_IN_AN_ADDRESS}|\({_IN_AN_ADDRESS}*\))+(?<![.,;:!?'’\]])"
)
_KEPT_WHOLE = re.compile(rf"{_ADDRESS}|[{_DASHES}]+|--+|[{_ELLIPSES}]+|\.\.+")
"""Web and mail addresses, which syntok would cut, and dashes and ellipses, at which it would not."""
_HOLDS_ADDRESS = re.compile(_ADDRESS)


def split_sentences(text: str, code: str, language: Language) -> list[str]:
    """The sentences of `text`, each with the space after it. `code` is the language's, such as `en`."""
    from sentencex import segment

    sentences: list[str] = []
    for piece in segment(code, text):
        last = sentences[-1] if sentences else ""
        abbreviated = lowered(last.rstrip().rpartition(" ")[2]) in language.abbreviations
        within_address = _HOLDS_ADDRESS.search(last.rpartition(" ")[2])
        sentences.append(sentences.pop() + piece if abbreviated or within_address else piece)
    return sentences


def split_words(sentence: str, language: Language) -> list[tuple[str, bool]]:
    """The words as Universal Dependencies has them, each with whether a space follows."""
    tokens = sorted(_tokens(sentence))
    last_word = max((offset for offset, form, _ in tokens if form[-1].isalnum()), default=0)
    words: list[tuple[str, bool]] = []
    open_ended = False
    for offset, form, whole in tokens:
        spaced = sentence.startswith(" ", offset + len(form))
        if open_ended and not whole:
            before = words[-1][0]
            if form.startswith(_APOSTROPHES) and lowered(before) in language.elisions:
                words[-1], form = (before + form[0], spaced and len(form) == 1), form[1:]
            elif (
                (before in ("-", "-t-") and lowered(form) in language.enclitics)
                or (before + form == "-t-" and "t" in language.enclitics)
                or (form.startswith(_APOSTROPHES) and lowered(f"{before}'{form[1:]}") in language.classes)
                or _goes_on(before, form, inside=offset < last_word)
            ):
                form = words.pop()[0] + form
        if form:
            words.append((form, spaced))
        open_ended = not (spaced or whole)
    return words


def _tokens(sentence: str) -> Iterator[tuple[int, str, bool]]:
    """Each token's offset and text, and whether it is one that is kept whole."""
    from syntok.tokenizer import Tokenizer

    yield from ((found.start(), found[0], True) for found in _KEPT_WHOLE.finditer(sentence))
    rest = _KEPT_WHOLE.sub(lambda found: " " * len(found[0]), sentence)
    tokenizer = Tokenizer(emit_hyphen_or_underscore_sep=True, replace_not_contraction=False)
    yield from ((token.offset, token.value, False) for token in tokenizer.tokenize(rest) if token.value)


def _goes_on(before: str, form: str, inside: bool) -> bool:
    """Whether syntok has cut one word: `Mc|Coy`, `Dr|.`, `O|'Neil`, or before a combining mark."""
    if unicodedata.category(before[-1])[0] not in "LM":
        return False
    if form.startswith(_APOSTROPHES):
        return len(form) > 3  # the clitics are shorter
    if form == ".":  # not after a plain word, where the sentence splitter has more likely missed an end
        return inside and (len(before) <= 3 or "." in before or not before.islower())
    return unicodedata.category(form[0])[0] in "LM" and form[1:2] not in _APOSTROPHES
