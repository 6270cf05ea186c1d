"""Values that are spelt alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Floats, Metric, State, hookimpl
from biasengine_plugins.timbl.spelling import escaped


@dataclass(frozen=True)
class Levenshtein(Metric):
    """The number of letters to insert, delete or replace, or of neighbours to swap (Damerau 1964).

    With `timbl=true` it counts as TiMBL does: in bytes of UTF-8, with two for a space, a tab or a
    backslash, and with no swap of a first byte. Only the first 1,000 letters or bytes of a value count.
    """

    timbl: bool = False

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        from biasengine_plugins.metrics._edits import edit_distances

        return edit_distances(problem, stored, self.timbl)


@dataclass(frozen=True)
class Dice(Metric):
    """1 - 2 |A ∩ B| / (|A| + |B|), where A and B are two values' sets of adjacent letters (Dice 1945).

    If either value has only one letter, the sets are of single letters. With `timbl=true`, the letters are
    bytes of UTF-8, with two for a space, a tab or a backslash.
    """

    timbl: bool = False

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        ours, theirs = (
            [escaped(text.encode(errors="surrogateescape")) if self.timbl else text for text in texts]
            for texts in (problem, stored)
        )
        short = [np.array([len(word) < 2 for word in words], bool) for words in (ours, theirs)]
        return np.where(short[0][:, None] | short[1], _costs(ours, theirs, 1), _costs(ours, theirs, 2))


def _costs(problem: Sequence[str | bytes], stored: Sequence[str | bytes], length: int) -> Floats:
    ours, theirs = (
        [{word[at : at + length] for at in range(len(word) + 1 - length)} for word in words]
        for words in (problem, stored)
    )
    holders = defaultdict(list)
    for column, pieces in enumerate(theirs):
        for piece in pieces:
            holders[piece].append(column)
    columns = {piece: np.array(holders[piece], np.intp) for piece in set().union(*ours)}
    shared = np.zeros((len(ours), len(theirs)))
    for row, pieces in zip(shared, ours, strict=True):
        for piece in pieces:
            row[columns[piece]] += 2
    sizes = np.add.outer(list(map(len, ours)), list(map(len, theirs)))
    costs: Floats = 1 - shared / np.maximum(sizes, 1)
    return costs


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Dice, Levenshtein]
