"""Aligning each letter of a word with none, one or several symbols of its transcription.

The chance of each run of symbols, given the letter, is learned by expectation maximisation (Ristad and
Yianilos 1998; Jiampojamarn, Kondrak and Sherif 2007). Letters and symbols may be any texts.
"""

import collections
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.words.word import Units

Pair: TypeAlias = tuple[Units, Units]
"""A word's letters, and its symbols."""

_ROUNDS_ON_A_SAMPLE, _ROUNDS_ON_ALL = 8, 2
_USES_IN_A_SAMPLE = 300
"""How often, on average, each letter is to occur in the sample."""
_USUAL_RUN, _LONGEST_RUN = 3, 12
_SHARE_TO_ALIGN = 0.99
_RUN_PRIOR = 0.4
"""What a letter's chance is multiplied by for each symbol more or less than one."""
_COST_UNIT = 1000
"""Costs are whole thousandths of a nat, so that equal alignments tie exactly."""
_UNSEEN_COST = 15 * _COST_UNIT
_CELLS_AT_ONCE = 1 << 19


class Aligner(NamedTuple):
    """What was learned. A model file can hold it, as a tuple.

    Parameters
    ----------
    longest
        The most symbols that one letter may have.
    costs
        For each letter, the cost of each run of symbols, written with tabs between them.
    """

    longest: int
    costs: dict[str, dict[str, int]]

    @classmethod
    def fit(cls, pairs: Sequence[Pair]) -> "Aligner":
        """Learn from `pairs`, in any order. A letter gets up to three symbols, or what 99% of them need."""
        needed = sorted(math.ceil(len(symbols) / len(letters)) for letters, symbols in pairs) or [0]
        longest = min(max(needed[int(_SHARE_TO_ALIGN * (len(needed) - 1))], _USUAL_RUN), _LONGEST_RUN)
        lattices = _Lattices(sorted(set(pairs)), longest)
        prior = _RUN_PRIOR ** np.abs(lattices.run_length - 1.0)
        chances = np.ones(len(prior))
        step = 1 + int(lattices.uses_of_a_letter / _USES_IN_A_SAMPLE)
        for every in [step] * _ROUNDS_ON_A_SAMPLE + [1] * _ROUNDS_ON_ALL:
            counts = lattices.expected_counts(chances * prior, every)
            counts += 1e-3 * (every > 1)  # a link that the sample lacks must stay possible
            totals = np.bincount(lattices.letter, counts)[lattices.letter]
            chances = counts / np.maximum(totals, 1e-300)
        costs: dict[str, dict[str, int]] = {}
        for link in np.flatnonzero(chances * prior > math.exp(-_UNSEEN_COST / _COST_UNIT)).tolist():
            letter, run = lattices.texts_of(link)
            costs.setdefault(letter, {})[run] = round(-_COST_UNIT * math.log(chances[link] * prior[link]))
        return cls(longest, costs)

    def align(self, pairs: Sequence[Pair]) -> list[tuple[Units, ...] | None]:
        """For each of `pairs`, the symbols of each letter; None if it has too many symbols."""
        lattices = _Lattices(pairs, self.longest)
        costs = _UNSEEN_COST * np.maximum(lattices.run_length, 1.0)
        for link, letter, run in lattices.links_among(self.costs):
            costs[link] = self.costs[letter][run]
        aligned: list[tuple[Units, ...] | None] = [None] * len(pairs)
        for number, bounds in lattices.cheapest_paths(costs):
            aligned[number] = tuple(map(pairs[number][1].__getitem__, map(slice, bounds, bounds[1:])))
        return aligned


class _Lattices:
    """Every way to align some pairs. A link is a letter with a run of symbols, and links are numbered.

    Pairs of one shape form a block, whose links are letters × run lengths × first symbols × pairs. Where a
    run would pass the word's end, the link is the last one, which never counts.
    """

    def __init__(self, pairs: Sequence[Pair], longest: int) -> None:
        shapes = collections.defaultdict(list)
        for number, (letters, symbols) in enumerate(pairs):
            if len(symbols) <= longest * len(letters):
                shapes[len(letters), len(symbols)].append(number)
        self._letter_texts, letter_codes, first_letter = _in_a_row([pair[0] for pair in pairs])
        self.uses_of_a_letter = len(letter_codes) / max(len(self._letter_texts), 1)
        symbol_texts, symbol_codes, first_symbol = _in_a_row([pair[1] for pair in pairs])
        self._runs, run_codes = _runs_from(symbol_texts, symbol_codes, longest)
        no_link, found = len(self._letter_texts) * len(self._runs), []
        for (length, size), numbers in sorted(shapes.items()):
            step = max(1, _CELLS_AT_ONCE // (length * (longest + 1) * (size + 1)))
            for first in range(0, len(numbers), step):
                block = numbers[first : first + step]
                own = letter_codes[first_letter[block] + np.arange(length)[:, None]]
                runs = run_codes[: min(longest, size) + 1, first_symbol[block] + np.arange(size + 1)[:, None]]
                keys = own[:, None, None] * len(self._runs) + runs
                keys[:, np.add(*np.indices(runs.shape[:2])) > size] = no_link
                found.append((block, *_numbered(keys, no_link + 1)))
        self._keys = np.unique(np.concatenate([[no_link], *(own for _, own, _ in found)]))
        self._blocks = [(block, self._keys.searchsorted(own), places) for block, own, places in found]
        self.letter, self._run = np.divmod(self._keys[:-1], len(self._runs))
        self.run_length = np.array([len(run) for run in self._runs], np.int64)[self._run]

    def texts_of(self, link: int) -> tuple[str, str]:
        """A link's letter, and its symbols with tabs between them."""
        return self._letter_texts[self.letter[link]], "\t".join(self._runs[self._run[link]])

    def links_among(self, known: dict[str, dict[str, int]]) -> Iterator[tuple[int, str, str]]:
        """Each link that is one of the `known` runs of its letter, with those two texts."""
        runs = {"\t".join(run): code for code, run in enumerate(self._runs)}
        for code, letter in enumerate(self._letter_texts):
            for run in filter(runs.__contains__, known.get(letter, ())):
                key = code * len(self._runs) + runs[run]
                if self._keys[link := int(self._keys.searchsorted(key))] == key:
                    yield link, letter, run

    def expected_counts(self, chances: Floats, every: int) -> Floats:
        """How often each link is used in one of `every` so many pairs, given the links' `chances`."""
        chances, counts = np.append(chances, 0), np.zeros(len(chances) + 1)
        for numbers, links, of_all in self._blocks:
            places = of_all.compress(np.array(numbers) % every == 0, axis=-1)
            if not places.size:
                continue
            chance = chances[links].take(places)
            letters, lengths, starts, pairs = chance.shape
            before, after = np.zeros((2, letters + 1, starts, pairs))
            before[0, 0] = after[-1, -1] = 1
            for letter in range(letters):
                for length, reached in enumerate(before[letter] * chance[letter]):
                    before[letter + 1, length:] += reached[: starts - length]
            for letter in reversed(range(letters)):
                for length in range(lengths):
                    chance[letter, length, : starts - length] *= after[letter + 1, length:]
                after[letter] = chance[letter].sum(axis=0)
            chance *= (before[:-1] / np.maximum(after[0, 0], 1e-300))[:, None]
            counts[links] += np.bincount(places.ravel(), chance.ravel(), len(links))
        return counts[:-1]

    def cheapest_paths(self, costs: Floats) -> Iterator[tuple[int, list[int]]]:
        """Each pair's number, and where each letter's symbols start and end. In a tie, they come early."""
        costs = np.append(costs, np.inf)
        for numbers, links, places in self._blocks:
            cost = costs[links][places]
            letters, lengths, starts, pairs = cost.shape
            best = np.full((starts, pairs), np.inf)
            best[0] = 0
            choices = []
            for letter in range(letters):
                totals = np.full((lengths, starts, pairs), np.inf)
                for length in range(lengths):
                    totals[length, length:] = (best + cost[letter, length])[: starts - length]
                best = totals.min(axis=0)
                choices.append(totals.argmin(axis=0))
            bounds = [np.full(pairs, starts - 1)]
            for chosen in reversed(choices):
                bounds.append(bounds[-1] - chosen[bounds[-1], np.arange(pairs)])
            yield from zip(numbers, np.array(bounds[::-1]).T.tolist(), strict=True)


def _in_a_row(words: Sequence[Sequence[str]]) -> tuple[list[str], Ints, Ints]:
    """The different units, sorted; the number of each unit of all `words` in turn; and where each starts."""
    units = list(itertools.chain.from_iterable(words))
    numbers = dict(zip(sorted(set(units)), itertools.count()))
    codes = np.fromiter(map(numbers.__getitem__, units), np.int64, len(units))
    return list(numbers), codes, np.cumsum([0, *map(len, words)])


def _runs_from(texts: Sequence[str], symbols: Ints, longest: int) -> tuple[list[Units], Ints]:
    """The different runs of `symbols`; and for each length, the number of the run from each place."""
    runs, codes = [tuple[str, ...]()], np.zeros((longest + 1, len(symbols) + 1), np.int64)
    for length in range(1, min(longest, len(symbols)) + 1):
        longer = codes[length - 1, :-length] * len(texts) + symbols[length - 1 :]
        found, places = _numbered(longer, len(runs) * len(texts))
        codes[length, :-length] = len(runs) + places
        runs += [(*runs[key // len(texts)], texts[key % len(texts)]) for key in found.tolist()]
    return runs, codes


def _numbered(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The different `keys`, all below `bound`, and each one's place among them. Sorting is the slow way."""
    if bound > 64 * keys.size:
        found, places = np.unique(keys, return_inverse=True)
        return found, places.reshape(keys.shape).astype(np.int32)
    seen, places = np.zeros(bound, bool), np.empty(bound, np.int32)
    seen[keys] = True
    found = np.flatnonzero(seen)
    places[found] = np.arange(len(found))
    return found, places[keys]
