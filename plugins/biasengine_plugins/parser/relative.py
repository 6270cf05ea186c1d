"""The features of a wh-word's case: the phrases before it, and the clause that it opens."""

from collections.abc import Mapping

from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse, coarse
from biasengine_plugins.treebank import Word

_PHRASES, _PHRASES_AHEAD = 24, 8
_NOUN_PHRASES_AT_LEAST = 5
_LONGEST_QUANTIFIER, _LONGEST_NAME = 5, 3
_IN_A_QUANTIFIER = ("ADV", "DET", "ADJ", "NUM")
_ANIMACY = {HUMAN: HUMAN, "person": HUMAN, "group": "group", "organization": "group"}
_NOISE = ("ending", "path", "gap", "verb", "verbs", "clause")
"""The attributes that only do harm, with so few cases."""


def context(parse: Parse, focus: Word) -> dict[str, str]:
    """The paper's context: what stands just before the focus, and the last constituent once more."""
    previous = parse.word(focus.id - 1)
    if previous is None:
        return {"prev1": "start"}
    last = next((p for p in reversed(parse.before(focus, _PHRASES)) if p.nominal or p.type == "v"), None)
    if last and last.end == previous.id:
        prev1 = last.type
    else:
        prev1 = "comma" if previous.form == "," else previous.upos.lower()
    if last is None:
        return {"prev1": prev1}
    return {"prev1": prev1, "last-type": last.type, "last-class": parse.describe(last)["value"]}


def candidates(parse: Parse, focus: Word) -> list[tuple[Phrase, dict[str, str]]]:
    """The phrases that a wh-word may stand for, left to right, each with its long form.

    That carries what ranking uses of the focus, so that a case has just the paper's features.
    """
    own, opening = _own_phrase(parse, focus), _opening_of(parse, focus)
    earlier = parse.before(opening, _PHRASES)
    # In "the man who left and who…", the antecedent lies before the first relative clause.
    twin = next((phrase for phrase in reversed(earlier) if phrase.relative), None)
    reach = twin.start if twin and _is_break(parse.word(opening.id - 1)) else opening.id
    phrases = _clause_so_far(parse, earlier, opening, reach)
    shared = _about_focus(parse, focus, opening, phrases) | _about_clause(parse, focus, opening)
    shared["focus-prep"] = own.prep if own else ""
    conjoined = reach < opening.id and parse.words[opening.id - 2].upos == "CCONJ"

    long: list[dict[str, str]] = []
    rivals = nouns = before_twin = 0
    then = "-"
    for phrase in reversed(phrases):
        said = parse.describe(phrase) | parse.between(phrase, opening) | shared
        agrees = not shared["focus-number"] or said["number"] in ("", shared["focus-number"])
        fits = phrase.nominal and agrees and suits(said["value"], shared["focus-wants"])
        said |= {
            "word": str(_head(parse, phrase).id),
            "rivals": coarse(rivals) if fits else "unfit",
            "nouns": coarse(nouns),
            "then": then,
            "commas": f"{said['commas']}{'+' * _is_break(parse.word(opening.id - 1))}",
            "standing": f"{said['clause']}/{said['verbs']}/{phrase.finite:d}" if phrase.type == "v" else "",
            "twin": ("within" if phrase.end > reach else str(min(before_twin, 2))) if conjoined else "",
        }
        long.append({key: value for key, value in said.items() if key not in _NOISE})
        rivals += fits
        nouns += phrase.nominal and phrase.head.upos == "NOUN"
        before_twin += phrase.nominal and phrase.end < reach
        then = f"{phrase.prep or phrase.type}/{said['value']}"
    return list(zip(phrases, reversed(long), strict=True))


def suits(value: str, wants: str) -> bool:
    """Whether a phrase of this semantic class is the kind of thing that a wh-word wants."""
    return value in (HUMAN, "name", "group") if wants == HUMAN else not (wants and value == HUMAN)


def _own_phrase(parse: Parse, focus: Word) -> Phrase | None:
    return next((phrase for phrase in parse.after(focus, 1) if phrase.start <= focus.id), None)


def _opening_of(parse: Parse, focus: Word) -> Word:
    """The first word of the wh-phrase, such as "in which" or "almost half of whom"."""
    if (own := _own_phrase(parse, focus)) is None:
        return focus
    last = parse.word(own.start - 1)
    if last and own.prep in parse.language.partitives and last.upos not in ("PUNCT", "VERB", "AUX", "PROPN"):
        for word in reversed(parse.words[max(1, last.id - _LONGEST_QUANTIFIER) : last.id]):
            before = parse.words[word.id - 2]
            if _is_break(before):
                return word
            if before.upos not in _IN_A_QUANTIFIER and (before.upos, last.upos) != ("ADP", "NUM"):
                break
    return parse.words[own.start - 1]


def _is_break(word: Word | None) -> bool:
    return word is not None and word.upos in ("CCONJ", "PUNCT")


def _clause_so_far(parse: Parse, earlier: list[Phrase], opening: Word, reach: int) -> list[Phrase]:
    """The clause before the focus, and so much of the earlier ones that a few phrases end before `reach`."""

    def may_be_meant(phrase: Phrase) -> bool:
        demonstrative = phrase.end + 1 == opening.id and phrase.head.lower not in parse.language.wh_words
        return phrase.type != "advp" and (not phrase.relative or demonstrative)  # "that which"

    phrases = list(filter(may_be_meant, earlier))
    kept: list[Phrase] = []
    wanted = _NOUN_PHRASES_AT_LEAST
    for phrase in reversed(phrases):
        if wanted > 0 or phrase.clause == phrases[-1].clause:
            kept.append(phrase)
        wanted -= phrase.nominal and phrase.end < reach
    return kept[::-1]


def _about_focus(parse: Parse, focus: Word, opening: Word, phrases: list[Phrase]) -> dict[str, str]:
    classes = parse.language.verbs
    return {
        "focus-left": parse.token(opening.id - 1),
        "focus-after": classes.get(parse.lemma(opening.id - 1), ""),
        "focus-end": parse.token(len(parse.words)),
        "focus-gender": focus.feature("Gender"),
        "focus-form": focus.lower + "+" * (opening is not focus),
        "focus-wants": parse.language.wants.get(focus.lower, ""),
        "focus-asked": "".join(p.role for p in phrases[-2:] if parse.lemma(p.head.id) in classes),
        "focus-last-det": parse.describe(phrases[-1])["det"] if phrases else "",
    }


def _about_clause(parse: Parse, focus: Word, opening: Word) -> dict[str, str]:
    """Of the clause that the focus opens."""
    found = {"focus-number": focus.feature("Number"), "focus-role": "" if opening is not focus else "do"}
    ahead = parse.after(focus, _PHRASES_AHEAD)
    if verb := next((phrase for phrase in ahead if phrase.finite), None):
        lemma = parse.lemma(verb.head.id)
        subject = next((p.head for p in ahead[1:3] if p.type == "np" and p.end < verb.start), None)
        complement = next((p.head.upos for p in ahead if p.start > verb.end and p.type != "advp"), "")
        found |= {
            "focus-verb": lemma,
            "focus-sense": parse.language.verbs.get(lemma, ""),
            "focus-subject": "" if not subject else subject.lower if subject.upos == "PRON" else subject.upos,
            "focus-predicate": f"{'be' if verb.form == 'copula' else 'do'}/{complement}",
        }
        if parse.ahead(focus.id, 3).lstrip("R,").startswith("V"):
            found["focus-role"], found["focus-complement"] = "s", f"{verb.form}/{parse.ahead(verb.end, 1)}"
            found["focus-number"] = found["focus-number"] or parse.words[verb.start - 1].feature("Number")
    return found


def _head(parse: Parse, phrase: Phrase) -> Word:
    """A phrase's head; but in a name such as "Ada Lovelace" the first word, as the treebanks have it."""
    head, listed = phrase.head, parse.language.classes
    if head.upos != "PROPN" or phrase.determiner or head.lower in listed:
        return head
    first = head.id
    while first > phrase.start and parse.words[first - 2].upos == "PROPN":
        first -= 1
    titles = (w.lower in listed or w.form.endswith(".") for w in parse.words[first - 1 : head.id - 1])
    first += next((place for place, title in enumerate(titles) if not title), head.id - first)
    too_long = head.id - first >= _LONGEST_NAME or parse.token(first - 1) == "ADJ"
    return head if too_long else parse.words[first - 1]


def elaborate(
    parse: Parse, focus: Word, found: list[tuple[Phrase, dict[str, str]]], classes: Mapping[Word, str]
) -> dict[str, str]:
    """Add the pipeline's attributes to the candidates that were `found`, and return its features.

    What the candidates say of the focus moves from them to those features.
    """
    shared = {key: value for _, long in found[:1] for key, value in long.items() if key.startswith("focus-")}
    features = shared | _more_about_clause(parse, focus, classes)
    features["near-upos"] = found[-1][0].head.upos if found else ""
    number, wants = features["focus-number"], features["focus-wants"]
    fitting = rivals = verbs = 0
    for phrase, long in reversed(found):
        for key in shared:
            del long[key]
        long["word"] = str(phrase.head.id)
        long["class"] = classes.get(phrase.head, long["value"])
        animacy = _ANIMACY.get(long["value"]) or _ANIMACY.get(long["class"], "thing")
        agrees = phrase.nominal and (not number or long["number"] in ("", number))
        # The lists and the semantic classes each miss some people, so both count the nearer rivals.
        is_rival = agrees and suits(long["value"], wants)
        fits = agrees and (animacy != "thing" if wants == HUMAN else not wants or animacy != HUMAN)
        long["rivals"] = str(min(rivals, 4)) if is_rival else "unfit"
        unfit = "unfit" if phrase.nominal else f"{phrase.type}{min(verbs, 2)}"
        long["fitting"] = str(min(fitting, 3)) if fits else unfit
        long["animacy"] = animacy if phrase.nominal else phrase.type
        fitting, rivals, verbs = fitting + fits, rivals + is_rival, verbs + (phrase.type == "v")
    return features


def _more_about_clause(parse: Parse, focus: Word, classes: Mapping[Word, str]) -> dict[str, str]:
    """Of the clause that the focus opens: what parts it from the last, its number, and its complement."""
    before = parse.word(_opening_of(parse, focus).id - 1)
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
        "focus-goal-class": classes.get(goal.head, goal.type) if goal else "",
    }


def _shown_number(parse: Parse, verb: Word) -> str:
    """A verb's number, unless the tagger had to guess it, as it must for most English past tenses."""
    shown = verb.feature("Tense") == "Pres" or parse.lemma(verb.id) in parse.language.copulas
    return verb.feature("Number") if shown else ""
