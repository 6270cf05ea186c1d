"""The features of a preposition's case: the phrases before it, and its object."""

from collections.abc import Mapping

from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.treebank import Word

_PHRASES = 24
_NEAREST = 6
_VERBS = 3


def candidates(parse: Parse, focus: Word) -> list[tuple[Phrase, dict[str, str]]]:
    """Left to right, in long form: the nearest phrases, and beyond them some verbs with their complements."""
    phrases: list[Phrase] = []
    verbs = 0
    for steps, phrase in enumerate(reversed(parse.before(focus, _PHRASES))):
        if steps < _NEAREST or (verbs < _VERBS and (phrase.type in ("v", "ap") or phrase.role == "do")):
            phrases.insert(0, phrase)
        verbs += phrase.type == "v"
    found = [(phrase, parse.describe(phrase) | parse.between(phrase, focus)) for phrase in phrases]
    for _, site in found:
        del site["clause"], site["commas"], site["gender"], site["governor"], site["joined"], site["length"]
    return found


def _object_of(parse: Parse, focus: Word) -> Phrase | None:
    """The noun or prepositional phrase that holds or follows a preposition."""
    return next((phrase for phrase in parse.after(focus, 1) if phrase.nominal), None)


def about_focus(parse: Parse, focus: Word) -> dict[str, str]:
    """The features of the preposition, its object and the word before it."""
    own = _object_of(parse, focus)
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


def elaborate(
    parse: Parse, focus: Word, found: list[tuple[Phrase, dict[str, str]]], classes: Mapping[Word, str]
) -> dict[str, str]:
    """Add the pipeline's attributes to the candidates that were `found`, and return its further features."""
    own = _object_of(parse, focus)
    lemma = parse.lemma(own.head.id) if own else ""
    for phrase, long in found:
        head = phrase.head
        long["form"], long["previous"] = head.lower, parse.lemma(head.id - 1)
        long["inflection"] = "".join(head.feature(name) for name in ("VerbForm", "Tense", "Degree"))
        long["class"] = classes.get(head, long["value"])
        long["alike"] = f"{long['lemma'] == lemma:d}{long['prep'] == focus.lower:d}"
    nearest = found[-1][1] if found else {}
    verb = next((long for phrase, long in reversed(found) if phrase.type == "v"), {})
    return {
        "focus-tag": focus.upos,
        "focus-next": parse.lemma(focus.id + 1),
        "focus-semclass": classes.get(own.head, own.head.upos) if own else "",
        "focus-behind": parse.behind(focus.id, 3),
        "focus-ahead": parse.ahead(own.end if own else focus.id, 2),
        "near-type": nearest.get("prep") or nearest.get("type", ""),
        **{f"near-{key}": nearest.get(key, "") for key in ("value", "det", "lemma")},
        **{f"verb-{key}": verb.get(key, "") for key in ("det", "lemma")},
    }
