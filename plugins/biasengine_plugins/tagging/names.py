"""Features for labels that span several words, as those of names do, and that a window of five misses."""

import numpy as np

from biasengine.plugin import Bools, Ints, Symbols
from biasengine_plugins.tagging.window import Window

_NONE = "(none)"
"""Not nil, so that the features exist in a script without capitals too, for plans to name."""
_LONGEST_NAME = 6
_QUOTES = ('"', "«", "»", "„", "``", "''")


def name_features(window: Window) -> dict[str, Symbols]:
    """For each word with a capital, the run of such words in which it stands."""
    capital = window.of_form(lambda form: "X" * form[0].isupper()).present
    first = np.maximum(window.before(~capital) + 1, window.start)
    last = np.minimum(window.after(~capital), window.end) - 1
    near = {"name-first": first, "name-last": last, "name-before": first - 1, "name-after": last + 1}
    left, right = np.minimum(window.place - first, 2), np.minimum(last - window.place, 3)
    sizes = Symbols.of([f"{before}+{after}" for before in range(3) for after in range(4)])
    features = {name: window.at(window.word, places) for name, places in near.items()}
    features |= {"name-size": sizes[4 * left + right], "name": _rest(window, capital, first, last)}
    return {
        name: Symbols(np.where(capital, values.codes, values.vocabulary.code(_NONE)), values.vocabulary)
        for name, values in features.items()
    }


def _rest(window: Window, capital: Bools, first: Ints, last: Ints) -> Symbols:
    """The words of the run from the focus on, after `…` if the run began earlier."""
    words, places = window.word.tolist(), np.flatnonzero(capital)
    ends = np.minimum(last[places] + 1, places + _LONGEST_NAME)
    bounds = zip(first[places].tolist(), places.tolist(), ends.tolist(), strict=True)
    texts = ("… " * (start < place) + " ".join(words[place:end]) for start, place, end in bounds)
    codes = np.zeros(len(words), np.int32)
    codes[places] = window.word.vocabulary.encode(texts)
    return Symbols(codes, window.word.vocabulary)


def enclosed(window: Window) -> Symbols:
    """Whether each word stands in `quotes`, in `brackets`, or in `both`."""

    def so_far(marks: Ints) -> Ints:
        total = marks.cumsum()
        return np.asarray(total - (total - marks)[window.start])

    quoted = so_far(window.word.isin(_QUOTES).astype(int)) % 2
    bracketed = so_far((window.word == "(").astype(int) - (window.word == ")")) > 0
    return Symbols.of([_NONE, "quotes", "brackets", "both"])[quoted + 2 * bracketed]
