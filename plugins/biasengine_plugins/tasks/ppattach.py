"""Prepositional-phrase attachment."""

from collections.abc import Iterator, Mapping

import numpy as np

from biasengine.plugin import NONE, Batch, Symbols, hookimpl
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.state import Parse, name
from biasengine_plugins.tasks._linking import Focus, LinkingTask, ranked
from biasengine_plugins.treebank import Treebank, Word

_PHRASES = 24
_NEAREST = 6
_VERBS = 3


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
            found = [w for w in sentence.words if w.upos == "ADP" or (solved and w.rel == "case")]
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
                yield Focus(sentence, word, sites, {"focus": word.lower}, _features(parse, word), options)

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase of any type."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        nearest = cases.origin[np.arange(len(cases)), cases.order.argmax(axis=1)]
        return Symbols.of(site or NONE for site in nearest)


def _sites(parse: Parse, focus: Word) -> dict[str, Mapping[str, str]]:
    """The nearest phrases, and beyond them the nearest verbs with their complements."""
    phrases: list[Phrase] = []
    verbs = 0
    for steps, phrase in enumerate(reversed(parse.before(focus, _PHRASES))):
        if steps < _NEAREST or (verbs < _VERBS and (phrase.type in ("v", "ap") or phrase.role == "do")):
            phrases.insert(0, phrase)
        verbs += phrase.type == "v"
    names = name([(parse, phrase) for phrase in phrases])
    long = [parse.describe(phrase) | parse.between(phrase, focus) for phrase in phrases]
    for site in long:
        del site["clause"], site["commas"], site["gender"], site["governor"], site["joined"], site["length"]
    return dict(zip(names, long, strict=True))


def _features(parse: Parse, focus: Word) -> dict[str, str]:
    own = next((p for p in parse.after(focus, 1) if p.nominal), None)
    described = parse.describe(own) if own else {}
    return {
        "focus-object": described.get("lemma", ""),
        "focus-class": described.get("value", ""),
        "focus-det": described.get("det", ""),
        "focus-left": parse.token(focus.id - 1),
        "focus-before": parse.lemma(focus.id - 1),
        "focus-prep": focus.lower,
        "focus-ending": described.get("ending", ""),
        "focus-number": described.get("number", ""),
    }


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Ppattach]
