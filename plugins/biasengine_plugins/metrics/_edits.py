"""Edit distances of one word to many at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from biasengine.plugin import Floats
from biasengine.retrieval import compiled
from biasengine_plugins.timbl.spelling import escaped

_LONGEST = 1000
_WORDS_AT_ONCE = 512


def _letters(texts: Sequence[str], as_bytes: bool) -> tuple[Any, Any, Any]:
    """All letters in a row, and each text's start and length."""
    encoding, errors, width = (
        ("utf-8", "surrogateescape", 1) if as_bytes else ("utf-32-le", "surrogatepass", 4)
    )
    encoded = (text.encode(encoding, errors) for text in texts)
    words = [word[: _LONGEST * width] for word in (map(escaped, encoded) if as_bytes else encoded)]
    lengths = np.fromiter(map(len, words), np.int64, len(words)) // width
    return np.frombuffer(b"".join(words), f"<u{width}").astype(np.int32), lengths.cumsum() - lengths, lengths


def edit_distances(problem: Sequence[str], stored: Sequence[str], timbl: bool) -> Floats:
    words, (letters, starts, lengths) = _letters(problem, timbl), _letters(stored, timbl)
    costs = np.empty((len(problem), len(stored)))
    for length in np.unique(lengths).tolist():
        alike = np.flatnonzero(lengths == length)
        for some in np.array_split(alike, -(-len(alike) // _WORDS_AT_ONCE)):
            found = np.empty((len(problem), len(some)), np.int32)
            rows = np.zeros((3, length + 1, len(some)), np.int32)
            _fill(*words, letters[starts[some] + np.arange(length)[:, None]], 3 if timbl else 2, rows, found)
            costs[:, some] = found
    return costs


@compiled
def _fill(
    letters: Any, starts: Any, lengths: Any, others: Any, first_swap: int, rows: Any, found: Any
) -> None:
    """The usual table, three rows at a time, for words of one length: `others` is letters × words."""
    length, words = others.shape
    for word in range(len(starts)):
        for j in range(length + 1):
            for w in range(words):
                rows[0, j, w] = j
        for i in range(1, lengths[word] + 1):
            letter, last = letters[starts[word] + i - 1], letters[starts[word] + max(0, i - 2)]
            row, above, before = rows[i % 3], rows[(i - 1) % 3], rows[(i + 1) % 3]
            for w in range(words):
                row[0, w] = i
            for j in range(1, length + 1):
                cell, left, up, diagonal, theirs = row[j], row[j - 1], above[j], above[j - 1], others[j - 1]
                for w in range(words):
                    gap = np.int32(min(left[w], up[w]) + 1)
                    cell[w] = min(gap, np.int32(diagonal[w] + (theirs[w] != letter)))
                if min(i, j) >= first_swap:
                    earlier, swapped = others[j - 2], before[j - 2]
                    for w in range(words):
                        crossed = (theirs[w] == last) & (earlier[w] == letter)
                        cell[w] = min(cell[w], np.int32(swapped[w] + (1 if crossed else 2)))
        for w in range(words):
            found[word, w] = rows[lengths[word] % 3, length, w]
