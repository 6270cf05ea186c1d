"""The pipeline's step `ppattach`."""

from collections.abc import Iterator

from biasengine_plugins.parser import prepositions
from biasengine_plugins.parser.gold import PREPOSITIONS, Tree
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.pipeline.passage import Linker, Passage, Question, Site, ask, pairs, ranking
from biasengine_plugins.treebank import Word


class Attachment(Linker):
    """Finds the earlier word that each preposition's phrase modifies."""

    name, key, corefers = "ppattach", "Attach", False
    plan = ranking(
        "candidates(none=false) | minimal_attachment | right_association",
        pairs(
            "focus & value type det lemma form ending verbs sense prep lowest inflection previous class",
            "focus & value lemma & focus-class focus-before",
            "focus & lemma & right",
            "focus & det & focus-before",
            "focus & role & verb",
            "focus & category & focus-object focus-det focus-next focus-semclass gap",
            "focus & category & near-value near-det near-type near-lemma verb-det verb-lemma",
            "focus-class focus-left & upos",
            "focus-det focus-left & nodes",
            "focus-ending & marks",
            "focus-tag focus-object path & category",
            "focus-behind & position",
            "focus-ahead & lowest",
            "lemma & focus-object gap",
            "class & focus-semclass",
        ),
        penalty=3,
        keep="focus, focus-object, focus-class, lemma, value, type, prep, position",
    )

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        for sentence in passage.answered:
            tree = Tree(sentence) if solved else None
            for word in sentence.words:
                if tree is None and word in passage.prepositions:
                    yield _question(passage, passage.parse(sentence), word, None)
                elif tree and word.rel in PREPOSITIONS and (heads := tree.attachment(word)):
                    yield _question(passage, passage.parse(sentence), word, heads)


def _question(passage: Passage, parse: Parse, focus: Word, heads: set[int] | None) -> Question:
    features, found = prepositions.about_focus(parse, focus), prepositions.candidates(parse, focus)
    for phrase, long in found:
        head = phrase.head
        long["form"], long["previous"] = head.lower, parse.lemma(head.id - 1)
        long["inflection"] = "".join(head.feature(name) for name in ("VerbForm", "Tense", "Degree"))
        long["class"] = passage.classes.get(head, long["value"])
        long["alike"] = f"{long['lemma'] == features['focus-object']:d}{long['prep'] == focus.lower:d}"
    own = prepositions.object_of(parse, focus)
    nearest = found[-1][1] if found else {}
    verb = next((long for phrase, long in reversed(found) if phrase.type == "v"), {})
    features |= {
        "focus-tag": focus.upos,
        "focus-next": parse.lemma(focus.id + 1),
        "focus-semclass": passage.classes.get(own.head, own.head.upos) if own else "",
        "focus-behind": parse.behind(focus.id, 3),
        "focus-ahead": parse.ahead(own.end if own else focus.id, 2),
        "near-type": nearest.get("prep") or nearest.get("type", ""),
        **{f"near-{key}": nearest.get(key, "") for key in ("value", "det", "lemma")},
        **{f"verb-{key}": verb.get(key, "") for key in ("det", "lemma")},
    }
    candidates = [(Site(parse.sentence, phrase), long) for phrase, long in found]
    right = None if heads is None else [phrase.head.id in heads for phrase, _ in found]
    return ask(parse.sentence, focus, features, candidates, right)
