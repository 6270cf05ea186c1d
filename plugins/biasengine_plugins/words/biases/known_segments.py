"""Reading a new word in the segments of the stored ones."""

from collections.abc import Container

from biasengine.plugin import Batch, Classes, State, hookimpl, needs
from biasengine_plugins.words.word import Units, Word, lemmas_of, with_constituents


@needs("words")
class KnownSegments:
    """Read a segment that no stored word has as two that they do have, if it can be spelt so.

    Transcriptions differ on whether `ts` or `aɪ` is one segment or two, and no edit finds what is hidden
    inside a segment. Under `piecewise` a form has the segment in one piece again, if its edit left it alone.
    Put this bias first. It changes only words that are parted by spaces.
    """

    uses_case_weights = True

    def fit(self, cases: Batch, classes: Classes) -> State:
        return sorted({unit for word in lemmas_of(cases) if word.spaced for unit in word.units})

    def apply(self, state: State, cases: Batch) -> Batch:
        known, given = set(state), lemmas_of(cases)
        words = [_in_known_segments(word, known) if word.spaced else word for word in given]
        return cases if words == given else with_constituents(cases, [word.constituents() for word in words])


def _in_known_segments(word: Word, known: Container[str]) -> Word:
    def cut(segment: str) -> Units:
        halves = ((segment[:at], segment[at:]) for at in range(len(segment) - 1, 0, -1))
        both_known = (two for two in halves if two[0] in known and two[1] in known)
        return (segment,) if segment in known else next(both_known, (segment,))

    cuts = [cut(segment) for segment in word.units]
    split = tuple(" ".join(halves) for halves in cuts if len(halves) > 1)
    return Word(tuple(unit for halves in cuts for unit in halves), True, split) if split else word


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [KnownSegments]
