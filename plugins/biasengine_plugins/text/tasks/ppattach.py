"""Prepositional-phrase attachment."""

from collections.abc import Iterator, Mapping

import numpy as np

from biasengine.plugin import NONE, Batch, Symbols, hookimpl
from biasengine_plugins.parser import prepositions
from biasengine_plugins.parser.gold import PREPOSITIONS, Tree
from biasengine_plugins.parser.linking import Focus, LinkingTask, ranked
from biasengine_plugins.parser.state import Parse, name
from biasengine_plugins.treebank import Treebank, Word


class Ppattach(LinkingTask):
    """Finds the earlier word that each preposition's phrase modifies."""

    name = "ppattach"
    key = "Attach"

    @property
    def recommended(self) -> str:
        return ranked(
            "candidates(none=false) | minimal_attachment | right_association"
            " | cross(focus, [value, type, det, lemma, ending, verbs, sense, prep])"
            " | cross(focus, [value, lemma], [focus-class, focus-before]) | cross(focus, lemma, right)"
            " | cross(focus, det, focus-before) | cross(focus, category, focus-object)"
            " | cross([focus-class, focus-left], upos) | cross([focus-det, focus-left], nodes)"
            " | cross(focus-ending, marks) | cross(focus, role, verb)",
            learned="penalty=3",
            decay=0.25,
        )

    def foci(self, part: Treebank, solved: bool) -> Iterator[Focus]:
        for sentence in part.sentences:
            found = [w for w in sentence.words if w.upos == "ADP" or (solved and w.rel in PREPOSITIONS)]
            if self.words is not None:
                found = [word for word in sentence.words if word.lower in self.words]
            if not found:
                continue
            if solved:
                self.require_tree(part, sentence)
            parse, tree = Parse(sentence, self.lexicon), Tree(sentence)
            for word in found:
                heads = tree.attachment(word) if solved else set()
                if heads is None:
                    continue
                # A preposition that the tagger missed gets no answer, and so counts as wrong.
                sites = _sites(parse, word) if self.words or word.upos == "ADP" else {}
                options = [n for n, site in sites.items() if int(site["word"]) in heads] if solved else None
                features = prepositions.about_focus(parse, word)
                yield Focus(sentence, word, sites, {"focus": word.lower}, features, options)

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase of any type."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        nearest = cases.origin[np.arange(len(cases)), cases.order.argmax(axis=1)]
        return Symbols.of(site or NONE for site in nearest)


def _sites(parse: Parse, focus: Word) -> dict[str, Mapping[str, str]]:
    found = prepositions.candidates(parse, focus)
    names = name([(parse, phrase) for phrase, _ in found])
    return dict(zip(names, (long for _, long in found), strict=True))


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Ppattach]
