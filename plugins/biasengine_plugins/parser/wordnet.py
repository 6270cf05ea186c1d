"""What WordNet says of a word: its first supersense, and for a noun its other senses and hypernyms too."""

import functools
from collections.abc import Iterator
from pathlib import Path

from biasengine.plugin import InputError, Source

# WordNet's lexicographer files 3 to 43, in its own numbering (see its lexnames(5WN) page).
_NOUN_FILES = """tops act animal artifact attribute body cognition communication event feeling food group
    location motive object person phenomenon plant possession process quantity relation shape state
    substance time"""
_VERB_FILES = """body change cognition communication competition consumption contact creation emotion
    motion perception possession social stative weather"""
SUPERSENSES = dict(enumerate([*_NOUN_FILES.split(), *_VERB_FILES.split()], 3))
_DEPTHS, _SECOND_DEPTHS, _DEEPEST = (2, 3, 4, 5, 6, 7), (2, 4, 6), 50
FEATURES = (
    *("sense", "sense-second", "sense-widest"),  # supersenses: the first, the next other, the commonest
    "kind",  # the first sense's hypernym; then its ancestors, and the second sense's, by depth
    *(f"kind{depth}" for depth in _DEPTHS),
    *(f"kind{depth}-second" for depth in _SECOND_DEPTHS),
)


class WordNet:
    """The index and the data of one `part` of speech, `noun` or `verb`, as the wndb(5WN) page has them."""

    def __init__(self, folder: Path, part: str) -> None:
        self.folder, self.part = folder, part
        self.index = {line.partition(" ")[0]: line for line in self._entries("index")}
        self.data = {line[:8]: line.partition("|")[0] for line in self._entries("data")}
        try:
            sense = {offset: SUPERSENSES[int(line[9:11])] for offset, line in self.data.items()}
            rows = map(str.split, self.index.values())
            self.supersenses = {row[0].replace("_", " "): sense[row[-int(row[2])]] for row in rows}
            """Each lemma's supersense: the lexicographer file of its first, commonest, sense."""
        except (KeyError, IndexError, ValueError) as error:
            raise self._malformed() from error

    def _entries(self, kind: str) -> Iterator[str]:
        lines = Source(str(self.folder / f"{kind}.{self.part}")).lines()
        return (line for line in lines if not line.startswith(" "))  # less the licence

    def _malformed(self) -> InputError:
        files = f"`index.{self.part}` and `data.{self.part}`"
        message = f"{files} are not in WordNet's format, or do not belong together"
        return InputError(message, "Name the dict folder of WordNet 3.", file=str(self.folder))

    def describe(self, lemma: str, proper: bool) -> tuple[str, ...]:
        """The FEATURES of a noun in lower case. The senses with a capital come first if it is `proper`."""
        try:
            return self._describe(lemma.replace(" ", "_"), proper)
        except (KeyError, IndexError, ValueError) as error:
            raise self._malformed() from error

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


read_wordnet = functools.lru_cache(maxsize=2)(WordNet)
