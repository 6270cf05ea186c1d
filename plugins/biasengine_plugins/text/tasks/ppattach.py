"""Prepositional-phrase attachment."""

from collections.abc import Iterator

import numpy as np

from biasengine.plugin import NONE, Batch, Symbols, hookimpl
from biasengine_plugins.parser import prepositions
from biasengine_plugins.parser.gold import PREPOSITIONS
from biasengine_plugins.parser.linking import SHORTLIST_VOTE, LinkingTask, Question
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.parser.steps import Passage, Site
from biasengine_plugins.treebank import Word

_PAPER = """candidates(none=false) | minimal_attachment | right_association
    | cross(focus, [value, type, det, lemma, ending, verbs, sense, prep])
    | cross(focus, [value, lemma], [focus-class, focus-before]) | cross(focus, lemma, right)
    | cross(focus, det, focus-before) | cross(focus, category, focus-object)
    | cross([focus-class, focus-left], upos) | cross([focus-det, focus-left], nodes)
    | cross(focus-ending, marks) | cross(focus, role, verb)
    | uniform -> knn(k=100, metric=learned(penalty=3), vote=exponential, decay=0.25)"""
_PIPELINE = f"""candidates(none=false) | minimal_attachment | right_association | biasengine.shortlist(pairs=[
    "focus & value type det lemma form ending verbs sense prep lowest inflection previous class",
    "focus & value lemma & focus-class focus-before", "focus & lemma & right", "focus & det & focus-before",
    "focus & role & verb", "focus & category & focus-object focus-det focus-next focus-semclass gap",
    "focus & category & near-value near-det near-type near-lemma verb-det verb-lemma",
    "focus-class focus-left & upos", "focus-det focus-left & nodes", "focus-ending & marks",
    "focus-tag focus-object path & category", "focus-behind & position", "focus-ahead & lowest",
    "lemma & focus-object gap", "class & focus-semclass"],
    penalty=3, keep=[focus, focus-object, focus-class, lemma, value, type, prep, position])
    | {SHORTLIST_VOTE}"""


class Ppattach(LinkingTask):
    """Finds the earlier word that each preposition's phrase modifies."""

    name, key, corefers = "ppattach", "Attach", False
    needs = "HEAD and DEPREL"
    plans = (_PAPER, _PIPELINE)

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        for sentence in passage.part.sentences:
            asked = [word for word in sentence.words if self._is_asked(passage, word)]
            if not solved:
                yield from (self._question(passage, passage.parse(sentence), word, None) for word in asked)
                continue
            annotated = [] if self.words else [word for word in sentence.words if word.rel in PREPOSITIONS]
            if (asked or annotated) and (tree := self.tree(passage, sentence)):
                for word in annotated or asked:
                    if heads := tree.attachment(word):
                        yield self._question(passage, passage.parse(sentence), word, heads)

    def _is_asked(self, passage: Passage, word: Word) -> bool:
        return word.lower in self.words if self.words else word.upos == "ADP" or word in passage.prepositions

    def _question(self, passage: Passage, parse: Parse, focus: Word, heads: set[int] | None) -> Question:
        # A preposition that the tagger missed gets no answer, and so counts as wrong.
        found = prepositions.candidates(parse, focus) if self._is_asked(passage, focus) else []
        features = prepositions.about_focus(parse, focus)
        if self.variant == "pipeline":
            features |= prepositions.elaborate(parse, focus, found, passage.classes)
        sites = [Site(parse, phrase, long) for phrase, long in found]
        right = None if heads is None else [site.phrase.head.id in heads for site in sites]
        question = self.ask(parse.sentence, focus, features, sites, right)
        if self.variant == "paper" and question.options:  # the head of a name comes before its other parts
            question.options = question.options[::-1]
        return question

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase of any type."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        nearest = cases.origin[np.arange(len(cases)), cases.order.argmax(axis=1)]
        return Symbols.of(site or NONE for site in nearest)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Ppattach]
