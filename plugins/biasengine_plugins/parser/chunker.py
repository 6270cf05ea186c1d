"""Cuts a tagged sentence into flat phrases. Nothing is attached."""

from dataclasses import dataclass, field

from biasengine_plugins.parser.language import Language
from biasengine_plugins.treebank import Sentence, Word, lowered

_NOUNS = ("NOUN", "PROPN")
_NOMINAL = (*_NOUNS, "NUM", "SYM", "X")
_VERBS = ("VERB", "AUX")
_OPENING_QUOTES = ('"', "'", "“", "‘", "«")
_LOOKAHEAD = 4


@dataclass(slots=True, eq=False)
class Phrase:
    """The words `start` to `end` (ids, both included). `type` is `np`, `pp`, `v`, `ap` or `advp`."""

    type: str
    start: int
    end: int
    head: Word
    prep: str = ""
    determiner: str = ""
    """Its kind by the language file, `possessive`, `other`, or empty."""
    possessors: list["Phrase"] = field(default_factory=list)
    form: str = ""
    """Of a verb group: `finite`, `passive`, `copula`, `infinitive`, `gerund` or `participle`."""
    relative: bool = False
    """Whether the phrase holds a word that may open a relative clause."""
    role: str = ""
    """`s`, `v`, `do`, `poss`, or empty. This and `clause` are set by `clauses.divide`."""
    clause: int = 0

    @property
    def nominal(self) -> bool:
        return self.type in ("np", "pp")

    @property
    def finite(self) -> bool:
        return self.form in ("finite", "passive", "copula")


def chunk(sentence: Sentence, language: Language) -> list[Phrase]:
    """The phrases, left to right. Punctuation, conjunctions and stranded prepositions are in none."""
    return _Chunker(sentence.words, language).phrases()


class _Chunker:
    """Places count from 0 here, so a phrase's `end` is the place of the word after it."""

    def __init__(self, words: list[Word], language: Language) -> None:
        self.words, self.language = words, language
        self.tags = [*(word.upos for word in words), *[""] * _LOOKAHEAD]
        self.forms = [*(word.lower for word in words), *[""] * _LOOKAHEAD]
        self.relatives = language.wh_words | language.relatives

    def phrases(self) -> list[Phrase]:
        found, at = [], 0
        while at < len(self.words):
            tag = self.tags[at]
            if tag == "ADP":
                phrase = self.prepositional(at)
            elif tag in _VERBS and not self.hyphen(at + 1):
                phrase = self.verbal(at)
            else:
                phrase = self.nominal(at, governed=False)
            if phrase is None and tag in (*_VERBS, "ADV"):
                phrase = self.verbal(at) if tag in _VERBS else Phrase("advp", at + 1, at + 1, self.words[at])
            if phrase:
                found.append(phrase)
            at = phrase.end if phrase else at + 1
        return found

    def hyphen(self, at: int) -> bool:
        """Whether a hyphen here joins two words into one."""
        if self.forms[at] != "-" or not 0 < at < len(self.words) - 1:
            return False
        return not (self.words[at - 1].space_after or self.words[at].space_after)

    def prepositional(self, at: int) -> Phrase | None:
        inner = at + 1
        if self.forms[inner] in _OPENING_QUOTES:
            inner += 1
        if self.tags[inner] == "ADV" and self.tags[inner + 1] in ("NUM", "DET", "SYM"):
            inner += 1
        phrase = self.nominal(inner, governed=True)
        if phrase is None and self.tags[inner] == "ADV":
            phrase = Phrase("np", inner + 1, inner + 1, self.words[inner])
        if phrase:
            phrase.type, phrase.start, phrase.prep = "pp", at + 1, self.forms[at]
        return phrase

    def verbal(self, start: int) -> Phrase:
        last = at = start
        while self.tags[last] == "AUX":
            at += 1
            if self.tags[at] in _VERBS:
                last = at
            elif self.tags[at] not in ("ADV", "PART") or at - last >= _LOOKAHEAD:
                break
        first, head = self.words[start], self.words[last]
        inflection = first.feature("VerbForm")
        if inflection == "Inf":
            form = "infinitive"
        elif inflection in ("Ger", "Part"):
            form = "gerund" if inflection == "Ger" or first.feature("Tense") == "Pres" else "participle"
        elif head.upos == "AUX" or lowered(head.lemma) in self.language.copulas:
            form = "copula"
        else:
            form = "passive" if head.feature("Voice") == "Pass" else "finite"
        return Phrase("v", start + 1, last + 1, head, form=form)

    def modifier(self, at: int, opened: bool) -> bool:
        """Whether the word here may stand before a noun. `opened`: the phrase is known to have begun."""
        tag, following = self.tags[at], self.tags[at + 1]
        if tag == "ADJ" or self.hyphen(at) or (tag and self.hyphen(at + 1)):
            return True
        if tag == "ADV":
            return following == "ADJ" or (opened and following == "VERB" and self.modifier(at + 1, True))
        if tag == "VERB":
            participle = self.words[at].feature("VerbForm") in ("Part", "Ger")
            return at > 0 and (
                self.hyphen(at - 1) or (opened and participle and following in (*_NOUNS, "ADJ"))
            )
        if tag == "CCONJ" or self.forms[at] == ",":
            return opened and self.tags[at - 1] == following == "ADJ"
        return opened and (self.forms[at] in _OPENING_QUOTES or self.hyphen(at - 1))

    def nominal(self, start: int, governed: bool) -> Phrase | None:
        """The noun phrase that begins here, with its possessors; or an adjective phrase."""
        phrase = self.simple(start, governed)
        while phrase and phrase.type == "np":
            at = phrase.end
            if self.tags[at] == "PART" and self.forms[at] in self.language.genitives:
                at += 1
            elif (
                phrase.head.upos not in ("PRON", "DET") or phrase.head.lower not in self.language.possessives
            ):
                break
            owned = None if self.tags[at] in ("DET", "PRON") else self.simple(at, True)
            if owned is None:
                break
            owned.possessors, phrase.possessors, phrase.role = phrase.possessors, [], "poss"
            owned.possessors.append(phrase)
            owned.start, owned.determiner, owned.relative = start + 1, "possessive", phrase.relative
            phrase = owned
        return phrase

    def simple(self, start: int, governed: bool) -> Phrase | None:
        tags, forms, words = self.tags, self.forms, self.words
        possessive = forms[start] in self.language.possessives
        if tags[start] == "PRON" or (tags[start] == "DET" and possessive):
            return Phrase("np", start + 1, start + 1, words[start], relative=forms[start] in self.relatives)
        at = start
        while tags[at] == "DET" and forms[at] not in self.language.possessives:
            at += 1
        body, head = at, None
        while True:
            if tags[at] in _NOMINAL:
                head, at = self.nouns(at)
                # "a three year old child", "a state-run bank": what seemed the head was a modifier.
                numeral = tags[head] == "NUM" and tags[at] == "ADJ" and tags[at + 1] in _NOUNS
                if not (numeral or self.hyphen(at)):
                    break
            elif self.modifier(at, governed or at > start) and tags[at]:
                at += 1
            else:
                break
        if head is None or (at > start and tags[at - 1] not in _NOMINAL and not self.hyphen(at - 2)):
            adjectives = [place for place in range(body, at) if tags[place] in ("ADJ", *_NOUNS)]
            if not adjectives and body == start:
                return None
            head = adjectives[-1] if adjectives else body - 1
            at = head + 1
        if self.language.adjectives == "after" and tags[head] in _NOMINAL:
            at = self.postposed(at)
        determiner = self.language.determiners.get(forms[body - 1], "other") if body > start else ""
        bare = body == start and not governed and forms[head] not in self.language.classes
        kind = "ap" if tags[head] == "ADJ" and bare else "np"
        relative = body > start and forms[body - 1] in self.language.wh_words
        return Phrase(kind, start + 1, at, words[head], determiner=determiner, relative=relative)

    def nouns(self, start: int) -> tuple[int, int]:
        """The head of a run of nouns, and the place after it. A name after a common noun is apart."""
        tags, at = self.tags, start + 1
        while tags[at] in _NOMINAL and not (tags[at] == "PROPN" and tags[at - 1] == "NOUN"):
            at += 1
        run = range(start, at)
        heads = [i for i in run if tags[i] in _NOUNS] or [i for i in run if tags[i] == "SYM"] or run
        return heads[0 if self.language.head == "first" else -1], at

    def postposed(self, at: int) -> int:
        while self.tags[at] == "ADJ" or (
            self.tags[at + 1] == "ADJ"
            and (self.tags[at] == "ADV" or (self.tags[at] == "CCONJ" and self.tags[at - 1] == "ADJ"))
        ):
            at += 1
        return at
