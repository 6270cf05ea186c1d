"""What all tasks on treebanks have in common."""

import functools
import json
from pathlib import Path
from typing import Annotated, Literal

from biasengine.plugin import InputError, Task
from biasengine_plugins.parser.language import Language, load_language
from biasengine_plugins.parser.lexicon import Lexicon, load_lexicon
from biasengine_plugins.tagging.tagger import tag, tagger_summary
from biasengine_plugins.treebank import Treebank

__all__ = ["LanguageOption", "LexiconOption", "TaggerOption", "TreebankTask"]

LanguageOption = Annotated[
    Literal["en", "es", "fr"] | Path, "The language: en, es, fr, or the path of a language file."
]
LexiconOption = Annotated[Path | None, "Semantic classes: WordNet's dict folder, or a two-column table."]
TaggerOption = Annotated[Path | None, "A pos model, which supplies tags, lemmas and FEATS from words alone."]


class TreebankTask(Task):
    """A task on sentences. Its `extract` and `write` begin with `prepare`."""

    reads = "sentences"

    def __init__(
        self, language: LanguageOption = "en", lexicon: LexiconOption = None, tagger: TaggerOption = None
    ) -> None:
        self._language, self._lexicon, self.tagger = language, lexicon, tagger

    @functools.cached_property
    def language(self) -> Language:
        return load_language(str(self._language))

    @functools.cached_property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self._lexicon, self.language)

    def summary_of(self, option: str) -> str | None:
        if option == "language":
            lists = {name: words for name, words in vars(self.language).items() if words}
            return json.dumps(lists, sort_keys=True, default=sorted)
        if option == "lexicon":
            return json.dumps([self.lexicon.nouns, self.lexicon.verbs], sort_keys=True)
        return tagger_summary(self.tagger) if option == "tagger" and self.tagger else None

    def prepare(self, part: Treebank) -> None:
        """See that the words have tags: the tagger's if there is one, and else the file's."""
        if self.tagger is not None and not part.tagged:
            tag(part, self.tagger)
            part.tagged = True
        sentences = [sentence for sentence in part.sentences if sentence.words]
        if sentences and not any(word.upos for sentence in sentences for word in sentence.words):
            raise InputError(
                f"the words have no UPOS tags, which the task `{self.name}` reads",
                "Give --tagger MODEL, a model from `biasengine fit --task pos`.",
                file=part.file,
                line=sentences[0].line or None,
            )
