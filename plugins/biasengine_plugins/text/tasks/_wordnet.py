"""More of what WordNet says of a noun than its first supersense."""

import functools
from pathlib import Path

from biasengine.plugin import InputError
from biasengine_plugins.parser.lexicon import SUPERSENSES, wordnet_entries

_DEPTHS, _SECOND_DEPTHS, _DEEPEST = (2, 3, 4, 5, 6, 7), (2, 4, 6), 50
FEATURES = (
    *("sense", "sense-second", "sense-widest"),  # supersenses: the first, the next other, the commonest
    "kind",  # the first sense's hypernym; then its ancestors, and the second sense's, by depth
    *(f"kind{depth}" for depth in _DEPTHS),
    *(f"kind{depth}-second" for depth in _SECOND_DEPTHS),
)


class Nouns:
    """The files `index.noun` and `data.noun`, as their wndb(5WN) page describes them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = {line.partition(" ")[0]: line for line in wordnet_entries(folder / "index.noun")}
        self.data = {line[:8]: line.partition("|")[0] for line in wordnet_entries(folder / "data.noun")}

    def describe(self, lemma: str, proper: bool) -> tuple[str, ...]:
        """The FEATURES of a lemma in lower case. The senses with a capital come first if it is `proper`."""
        try:
            return self._describe(lemma.replace(" ", "_"), proper)
        except (KeyError, IndexError, ValueError) as error:
            raise InputError(
                f"what `data.noun` says of `{lemma}` is not in WordNet's format",
                "Name the dict folder of WordNet 3.",
                file=str(self.folder),
            ) from error

    def _describe(self, lemma: str, proper: bool) -> tuple[str, ...]:
        if not (entry := self.index.get(lemma, "").split()):
            return ("",) * len(FEATURES)
        senses = [self.data[offset].split() for offset in entry[-int(entry[2]) :]]
        senses.sort(key=lambda sense: any(w.lower() == lemma and w[0].isupper() for w in sense[4:]) != proper)
        kinds = [SUPERSENSES[int(sense[1])] for sense in senses]
        second = next((kind for kind in kinds if kind != kinds[0]), "")
        first, other = self._ancestry(senses[0]), self._ancestry(senses[:2][-1])
        return (
            *(kinds[0], second, max(kinds, key=kinds.count), first[-2:][0]),
            *(first[: depth + 1][-1] for depth in _DEPTHS),
            *(other[: depth + 1][-1] for depth in _SECOND_DEPTHS),
        )

    def _ancestry(self, sense: list[str]) -> list[str]:
        """Names for the senses from the root down to this one."""
        path = [sense]
        while len(path) < _DEEPEST and (up := [i for i, cell in enumerate(path[0]) if cell in ("@", "@i")]):
            path.insert(0, self.data[path[0][up[0] + 1]].split())
        return [f"{step[4]}.{SUPERSENSES[int(step[1])]}" for step in path]


@functools.lru_cache(maxsize=1)
def nouns(folder: Path) -> Nouns:
    return Nouns(folder)
