"""What `terms.scores_of` does, as one compiled loop. It is several times as fast, and gives the same sums."""

from typing import Any

import numpy as np

from biasengine.plugin import Hashes, Ints
from biasengine.retrieval import compiled

_Directory = tuple[Hashes, Ints, Any]


def _add_scores(
    codes: Ints,
    hashes: Hashes,
    members: Ints,
    name_hashes: Hashes,
    odd: Any,
    directory: _Directory,
    coefficients: Ints,
    scratch: tuple[Hashes, Ints],
    scores: Ints,
) -> None:
    (keys, starts, shift), (wanted, places) = directory, scratch
    for case in range(len(scores)):
        # Short loops, so that the processor can wait for many places in memory at once.
        for term in range(len(members)):
            key = name_hashes[term]
            for column in range(members.shape[1]):
                if members[term, column] < 0:
                    break
                key = key * odd + hashes[np.uint32(codes[case, np.uint32(members[term, column])])]
            wanted[term], places[term] = key, starts[key >> shift]
        for term in range(len(members)):  # most keys are the first or second, and this takes no branch
            places[term] += keys[np.uint32(places[term])] < wanted[term]
        count = 0
        for term in range(len(members)):
            place = np.uint32(places[term])
            while keys[place] < wanted[term]:
                place += np.uint32(1)
            places[count] = place
            count += int(keys[place] == wanted[term])
        for label in range(scores.shape[1]):
            scores[case, label] = 0
        for found in range(count):
            place = np.uint32(places[found])
            for label in range(scores.shape[1]):
                scores[case, label] += coefficients[place, label]


add_scores = compiled(_add_scores, allocates=False)
"""Fill `scores`, cases × classes. `members` has each term's columns of `codes`, and then -1."""
