"""The pipeline's step `relpron`."""

from collections.abc import Iterator

from biasengine.plugin import NONE
from biasengine_plugins.parser import relative
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.pipeline.passage import Linker, Passage, Question, Site, ask, has_tree, pairs, ranking
from biasengine_plugins.pipeline.uses import RELATIVE
from biasengine_plugins.treebank import Word

_PHRASES_AHEAD = 8
_ANIMACY = {HUMAN: HUMAN, "person": HUMAN, "group": "group", "organization": "group"}


class Relatives(Linker):
    """Finds the antecedent of each wh-word, or `none`, and that of each relative "that"."""

    name, key, corefers = "relpron", "Antecedent", True
    plan = ranking(
        "candidates | minimal_attachment | right_association | centering",
        pairs(
            "category & focus focus-tag focus-left focus-after focus-end focus-form focus-wants focus-asked",
            "category & focus-number focus-role focus-verb focus-sense focus-subject focus-predicate",
            "category & focus-complement focus-prep focus-goal near-upos",
            "focus-left & upos marks",
            "det lemma & right",
            "focus-wants & marks animacy class",
            "focus-break & fitting marks",
            "lemma & focus-prep",
            "class & focus-goal-class",
        ),
        penalty=1,
        keep="focus, focus-left, lemma, animacy, type, prep, position",
    )

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        language = passage.lexicon.language
        wanted = language.wh_words | language.may_be_relative
        for sentence in passage.answered:
            for word in sentence.words:
                if word.lower not in wanted:
                    continue
                is_wh = word.lower in language.wh_words
                if not solved:
                    if is_wh or passage.uses.get(word) == RELATIVE:
                        yield _question(passage, passage.parse(sentence), word, None)
                elif has_tree(sentence):
                    tree = Tree(sentence)
                    conjuncts = tree.antecedents(word) if is_wh or tree.is_relative(word) else None
                    if conjuncts is not None:
                        yield _question(passage, passage.parse(sentence), word, set().union(*conjuncts))


def _question(passage: Passage, parse: Parse, focus: Word, heads: set[int] | None) -> Question:
    found = relative.candidates(parse, focus)
    shared = {key: value for _, long in found[:1] for key, value in long.items() if key.startswith("focus-")}
    features = shared | _about_clause(passage, parse, focus)
    features["near-upos"] = found[-1][0].head.upos if found else ""
    number, wants = features["focus-number"], features["focus-wants"]
    candidates = []
    fitting = rivals = verbs = 0
    for phrase, given in reversed(found):
        long = {key: value for key, value in given.items() if key not in shared}
        long["class"] = passage.classes.get(phrase.head, long["value"])
        animacy = _ANIMACY.get(long["value"]) or _ANIMACY.get(long["class"], "thing")
        agrees = phrase.nominal and (not number or long["number"] in ("", number))
        # The lists and the semantic classes each miss some people, so both count the nearer rivals.
        suits = agrees and relative.suits(long["value"], wants)
        fits = agrees and (animacy != "thing" if wants == HUMAN else not wants or animacy != HUMAN)
        long["rivals"] = str(min(rivals, 4)) if suits else "unfit"
        unfit = "unfit" if phrase.nominal else f"{phrase.type}{min(verbs, 2)}"
        long["fitting"] = str(min(fitting, 3)) if fits else unfit
        long["animacy"] = animacy if phrase.nominal else phrase.type
        candidates.append((Site(parse.sentence, phrase), long))
        fitting, rivals, verbs = fitting + fits, rivals + suits, verbs + (phrase.type == "v")
    candidates.reverse()
    if heads is None:
        return ask(parse.sentence, focus, features, candidates, None)
    right = [site.phrase.head.id in heads for site, _ in candidates]
    return ask(parse.sentence, focus, features, candidates, right if heads else NONE)


def _about_clause(passage: Passage, parse: Parse, focus: Word) -> dict[str, str]:
    """Of the clause that the focus opens: what parts it from the last, its number, and its complement."""
    before = parse.word(relative.opening_of(parse, focus).id - 1)
    ahead = parse.after(focus, _PHRASES_AHEAD)
    verb = next((phrase for phrase in ahead if phrase.finite), None)
    goal = next((p for p in ahead if verb and p.start > verb.end and p.type != "advp"), None)
    number = focus.feature("Number") if focus.lower in parse.language.wh_words else ""
    if verb and parse.ahead(focus.id, 3).lstrip("R,").startswith("V"):
        number = number or _shown_number(parse, parse.words[verb.start - 1])
    return {
        "focus-tag": focus.upos,
        "focus-wants": parse.language.wants.get(focus.lower, ""),
        "focus-break": "start" if not before else before.upos if before.upos in ("PUNCT", "CCONJ") else "no",
        "focus-number": number,
        "focus-goal": parse.lemma(goal.head.id) if goal else "",
        "focus-goal-class": passage.classes.get(goal.head, goal.type) if goal else "",
    }


def _shown_number(parse: Parse, verb: Word) -> str:
    """A verb's number, unless the tagger had to guess it, as it must for most English past tenses."""
    shown = verb.feature("Tense") == "Pres" or parse.lemma(verb.id) in parse.language.copulas
    return verb.feature("Number") if shown else ""
