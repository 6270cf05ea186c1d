"""The features of a wh-word's case: the phrases before it, and the clause that it opens."""

from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse, coarse, name
from biasengine_plugins.treebank import Word

_PHRASES, _PHRASES_AHEAD = 24, 8
_NOUN_PHRASES_AT_LEAST = 5
_LONGEST_QUANTIFIER, _LONGEST_NAME = 5, 3
_IN_A_QUANTIFIER = ("ADV", "DET", "ADJ", "NUM")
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


def constituents(parse: Parse, focus: Word) -> dict[str, dict[str, str]]:
    """The phrases before a wh-word, in long form, under the paper's names."""
    found = candidates(parse, focus)
    names = name([(parse, phrase) for phrase, _ in found])
    return dict(zip(names, (long for _, long in found), strict=True))


def candidates(parse: Parse, focus: Word) -> list[tuple[Phrase, dict[str, str]]]:
    """The phrases that a wh-word may stand for, left to right, each with its long form.

    That carries what ranking uses of the focus, so that a case has just the paper's features.
    """
    own, opening = _own_phrase(parse, focus), opening_of(parse, focus)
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


def opening_of(parse: Parse, focus: Word) -> Word:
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
