"""Semantic classes of words: from the language file, from word shape, or from a lexicon."""

import csv
import functools
from collections.abc import Mapping
from pathlib import Path

from biasengine.plugin import InputError, Source
from biasengine_plugins.parser.language import Language
from biasengine_plugins.parser.wordnet import WordNet, read_wordnet
from biasengine_plugins.treebank import Word, lowered

HUMAN = "human"
_SHORTEST_STEM = 3


class Lexicon:
    """Classes by lemma, in lower case. `nouns` and `verbs` are what `--lexicon` gave."""

    wordnet: WordNet | None = None
    """Its nouns in full, if it is WordNet."""

    def __init__(self, language: Language, nouns: Mapping[str, str], verbs: Mapping[str, str]) -> None:
        self.language, self.nouns, self.verbs = language, nouns, verbs
        endings = [(word[1:], kind) for word, kind in language.classes.items() if word.startswith("-")]
        self._endings = sorted(endings, key=lambda ending: -len(ending[0]))
        self._by_ending = functools.lru_cache(maxsize=1 << 16)(self._find_ending)

    def sense(self, word: Word) -> str:
        """What the lexicon says of a noun or a verb; empty where it is silent."""
        table = self.verbs if word.upos in ("VERB", "AUX") else self.nouns
        return table.get(lowered(word.lemma)) or table.get(word.lower, "")

    def semantic_class(self, word: Word) -> str:
        """The class of a phrase that `word` heads: by the lists, else the lexicon, else the word's shape."""
        lemma = lowered(word.lemma) or word.lower
        if word.upos in ("VERB", "AUX"):
            return "exists"
        if word.upos in ("NUM", "ADV"):
            return "number" if word.upos == "NUM" else "manner"
        listed = self.language.classes.get(word.lower) or self.language.classes.get(lemma)
        if word.upos == "PROPN":
            return listed or "name"
        if word.upos in ("PRON", "DET"):
            return listed or "pronoun"
        if word.upos == "ADJ":
            return listed or "attribute"
        sense = self.sense(word)
        return listed or (HUMAN if sense == "person" else sense) or self._by_ending(lemma) or "entity"

    def _find_ending(self, lemma: str) -> str:
        fitting = (kind for end, kind in self._endings if lemma[_SHORTEST_STEM:].endswith(end))
        return next(fitting, "")


def load_lexicon(path: Path | None, language: Language) -> Lexicon:
    if path is None:
        return Lexicon(language, {}, {})
    path = Path(path)
    if not path.is_dir():
        table = _read_table(path)
        return Lexicon(language, table, table)
    if not (path / "index.noun").is_file():
        raise InputError(
            "this folder has no `index.noun`",
            "Name WordNet's dict folder, or a table of words and classes.",
            file=str(path),
        )
    nouns = read_wordnet(path, "noun")
    lexicon = Lexicon(language, nouns.supersenses, read_wordnet(path, "verb").supersenses)
    lexicon.wordnet = nouns
    return lexicon


def _read_table(path: Path) -> dict[str, str]:
    table: dict[str, str] = {}
    for number, line in enumerate(Source(str(path)).lines(), 1):
        if not line.strip("\t, \n") or line.startswith("#"):
            continue
        separator = "\t" if "\t" in line.strip() else "," if "," in line else " "
        try:
            cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = []
        cells = [cell.strip() for cell in cells if cell.strip()]
        if len(cells) != 2:
            raise InputError(
                f"a lexicon's line has a word and its class, and this has {len(cells)} values",
                "Put a tab, a comma or a space between the two.",
                file=str(path),
                line=number,
            )
        word, kind = lowered(cells[0]), cells[1]
        if table.setdefault(word, kind) != kind:
            raise InputError(
                f"`{word}` already has the class `{table[word]}`",
                "Give each word one class.",
                file=str(path),
                line=number,
            )
    return table
