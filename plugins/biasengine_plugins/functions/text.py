"""Functions of text. Each is computed once for each different value."""

import math
import time
from typing import Any

import numpy as np

from biasengine.plugin import Bools, Count, Floats, InputError, Ints, Symbols, hookimpl

_SECONDS, _SECONDS_FOR_EACH_VALUE = 1.0, 1e-4
_MOST_REPEATS = 100_000


def length(x: Symbols) -> Floats:
    """The number of characters."""
    return x.map(len).numbers()


def lower(x: Symbols) -> Symbols:
    """The text in lower case."""
    return x.map(str.lower)


def first(x: Symbols, n: Count = 1) -> Symbols:
    """The first `n` characters."""
    return x.map(lambda text: text[:n])


def last(x: Symbols, n: Count = 1) -> Symbols:
    """The last `n` characters."""
    return x.map(lambda text: text[-n:])


def join(x: Symbols, *others: Symbols) -> Symbols:
    """The values with `&` between them, which match only where all of them do. Nil if all are nil."""
    joined, *rest = (
        values.map(lambda text: text.replace("\\", "\\\\").replace("&", "\\&")) for values in (x, *others)
    )
    for count, values in enumerate(rest):
        gaps = Symbols.of(["&" * count])[np.zeros(len(x), int)].where(~joined.present & values.present)
        joined = joined.join(gaps, "").join(values)  # nils at the start keep their places
    return joined


def matches(x: Symbols, pattern: str) -> Bools:
    """Whether a regular expression matches anywhere in the text; `^` and `$` tie it to the ends.

    A pattern that takes more than a second, and 0.1 ms for each different value, is an error.
    """
    found, places = _searched(x, pattern, "search")
    return np.array([match is not None for match in found], bool)[places]


def extract(x: Symbols, pattern: str) -> Symbols:
    """What a regular expression first matches, or its first group; nil if it does not match.

    `extract(word, ".*([aeiou])")` is the last vowel. The time is limited as under `matches`.
    """
    found, places = _searched(x, pattern, "search")
    return Symbols.of([(match and match[min(1, match.re.groups)]) or "" for match in found])[places]


def occurrences(x: Symbols, pattern: str) -> Floats:
    """How often a regular expression matches: `occurrences(word, "[aeiou]+")` counts runs of vowels."""
    found, places = _searched(x, pattern, "findall")
    return np.array([math.nan if own is None else len(own) for own in found], float)[places]


def _searched(x: Symbols, pattern: str, method: str) -> tuple[list[Any], Ints]:
    """What the pattern's `method` gives for each different text, or None for nil; and each value's place."""
    import regex

    counts = [
        int(count[:7]) or 1 for count in regex.findall(r"\{0*(\d+)", regex.sub(r"\s|#.*\n", "", pattern))
    ]
    if math.prod(counts) > _MOST_REPEATS:  # compiling would write them all out, and has no timeout
        raise InputError(
            f"the pattern's counts multiply to more than the limit of {_MOST_REPEATS:,}", "Use + or *."
        )
    try:
        search = getattr(regex.compile(pattern), method)
    except (regex.error, RecursionError) as error:
        raise InputError(
            f"this is no regular expression: {error}", "Put \\ before a sign meant as it is."
        ) from None
    texts, places = x.distinct()
    end = time.process_time() + _SECONDS + _SECONDS_FOR_EACH_VALUE * len(texts)
    found = []
    for text in texts:
        try:
            found.append(search(text, timeout=max(end - time.process_time(), 1e-6)) if text else None)
        except TimeoutError:
            hint = "Leave out a repetition inside a repetition, as in (a+)+."
            raise InputError(f"the pattern takes too long on `{text[:40]}`", hint) from None
    return found, places


@hookimpl
def biasengine_functions() -> list[object]:
    return [length, lower, first, last, join, matches, extract, occurrences]
