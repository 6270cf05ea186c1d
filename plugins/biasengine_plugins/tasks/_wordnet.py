"""More of what WordNet says of a noun than its first supersense."""

import functools
from pathlib import Path

from biasengine.plugin import InputError
from biasengine_plugins.parser.lexicon import _SUPERSENSES as SUPERSENSES
from biasengine_plugins.parser.lexicon import _entries as wordnet_entries

_DEPTHS = (3, 4, 5, 6, 7)
FEATURES = ("sense", "sense-second", "sense-widest", "kind", *(f"kind{depth}" for depth in _DEPTHS))
"""Supersenses: the first, the next other, and that of most senses. Then the first sense's hypernyms: the
nearest, and those at some depths below the root."""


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
        path = [senses[0]]
        while len(path) < 50 and (above := [i for i, cell in enumerate(path[0]) if cell in ("@", "@i")]):
            path.insert(0, self.data[path[0][above[0] + 1]].split())
        names = [f"{sense[4]}.{SUPERSENSES[int(sense[1])]}" for sense in path]
        return (
            kinds[0],
            second,
            max(kinds, key=kinds.count),
            names[-2:][0],
            *(names[: d + 1][-1] for d in _DEPTHS),
        )


@functools.lru_cache(maxsize=1)
def nouns(folder: Path) -> Nouns:
    return Nouns(folder)
