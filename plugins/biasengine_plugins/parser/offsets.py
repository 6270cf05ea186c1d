"""Where the words of a sentence stand in the text that they were cut from."""

import re
import unicodedata
from collections.abc import Sequence

from biasengine_plugins.treebank import Excerpt

_BETWEEN_WORDS = re.compile(r"[\s\u200b\ufeff]*")


class Locator:
    """Finds words, which are in composed form (NFC), in a text that arrives line by line."""

    def __init__(self) -> None:
        self._arrived: list[str] = []
        self._text, self._at = "", 0
        self._dropped = 0
        """The number of characters before `_text`."""
        self._owed = 0
        """How many more characters the words so far have than the text so far, both decomposed."""

    def feed(self, line: str) -> None:
        """Add to the text."""
        self._arrived.append(line)

    def take(self, forms: Sequence[str]) -> Excerpt:
        """The next stretch of the text, which ends with the last of these words."""
        if self._arrived:
            self._text = "".join([self._text[self._at :], *self._arrived])
            self._arrived, self._dropped, self._at = [], self._dropped + self._at, 0
        first, spans = self._at, []
        for form in forms:
            start = self._at = _BETWEEN_WORDS.match(self._text, self._at).end()  # type: ignore[union-attr]
            if not self._owed and self._text.startswith(form, start):
                self._at += len(form)
            else:
                self._owed += _decomposed_length(form)
                while self._owed > 0:
                    self._owed -= _decomposed_length(self._text[self._at])
                    self._at += 1
            spans.append((self._dropped + start, self._dropped + self._at))
        return Excerpt(self._text[first : self._at], self._dropped + first, spans)


def _decomposed_length(text: str) -> int:
    return len(unicodedata.normalize("NFD", text.replace("\ufeff", "")))
