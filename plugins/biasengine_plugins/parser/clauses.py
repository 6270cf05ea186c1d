"""Divides a sentence's phrases into clauses, and guesses each clause's subject and object."""

from dataclasses import dataclass, field

from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.treebank import Word

_STOPS = (";", ":", "--", "—", "–")


@dataclass(slots=True, eq=False)
class Clause:
    """`kind` is `main`, `relative`, `subordinate`, `complement`, `coordinate`, or a non-finite form."""

    kind: str
    phrases: list[Phrase] = field(default_factory=list)
    subject: Phrase | None = None
    """Its own, or the one that it shares with the clause before."""
    verb: Phrase | None = None


def divide(phrases: list[Phrase], words: list[Word]) -> list[Clause]:
    """The clauses, in the order in which they begin. Sets each phrase's `role` and `clause`."""
    divider = _Divider(words)
    end = 0
    for phrase in phrases:
        divider.take(phrase, words[end : phrase.start - 1])
        end = phrase.end
    for number, clause in enumerate(divider.clauses):
        if clause.verb is None and (subject := divider.subject_among(clause.phrases, False)):
            clause.subject, subject.role = subject, "s"
        after_verb = False
        for phrase in clause.phrases:
            for part in (phrase, *phrase.possessors):
                part.clause = number
            if after_verb and phrase.type == "np":
                phrase.role = "do"
            after_verb = phrase is clause.verb or (after_verb and phrase.type == "advp")
    return divider.clauses


class _Divider:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.current = Clause("main")
        self.clauses = [self.current]
        self.waiting: list[Clause] = []
        """Clauses that an embedded one interrupted before their verb."""

    def open(self, kind: str) -> None:
        if not self.current.phrases:
            self.current.kind = kind
            return
        if self.current.verb is None and any(phrase.type == "np" for phrase in self.current.phrases):
            self.waiting.append(self.current)
        self.current = Clause(kind)
        self.clauses.append(self.current)

    def take(self, phrase: Phrase, between: list[Word]) -> None:
        if any(word.lower in _STOPS for word in between) and self.current.verb:
            self.open("main")
        if any(word.upos == "SCONJ" for word in between):
            self.open("subordinate")
        elif phrase.relative and self.current.phrases:
            self.open("relative")
        if phrase.type == "v":
            self.open_for_verb(phrase)
            self.current.verb, phrase.role = phrase, "v"
        self.current.phrases.append(phrase)

    def open_for_verb(self, verb: Phrase) -> None:
        last = self.current
        before = self.word_before(verb)
        if not verb.finite:
            if last.verb or any(phrase.type != "advp" for phrase in last.phrases):
                self.open(verb.form)
            self.current.kind, self.current.subject = verb.form, last.subject
            return
        if last.verb is not None:
            if before == "CCONJ":
                self.open("coordinate")
                self.current.subject = last.subject
                return
            tail = last.phrases[last.phrases.index(last.verb) + 1 :]
            subject = self.subject_among(tail, True)
            own = subject and (subject.head.upos == "PRON" or self.word_before(subject) in (",", "CCONJ"))
            if self.waiting and (not own or before == ","):
                self.current = self.waiting.pop()
            else:
                marked = subject is not None and self.word_before(subject) in (",", "CCONJ")
                self.open("main" if marked else "complement")
                if subject:
                    cut = last.phrases.index(subject)
                    self.current.phrases, last.phrases = last.phrases[cut:], last.phrases[:cut]
        if subject := self.subject_among(self.current.phrases, False):
            self.current.subject, subject.role = subject, "s"

    def word_before(self, phrase: Phrase) -> str:
        """The tag of the last word before a phrase that is no adverb; for punctuation, the mark."""
        for word in reversed(self.words[max(0, phrase.start - 4) : phrase.start - 1]):
            if word.upos != "ADV":
                return word.form if word.upos == "PUNCT" else word.upos
        return ""

    def subject_among(self, phrases: list[Phrase], after_verb: bool) -> Phrase | None:
        """The last noun phrase that does not merely go on with an earlier one."""
        subject = None
        for phrase in phrases:
            if phrase.type != "np":
                continue
            before = self.word_before(phrase)
            closed = phrase.end >= len(self.words) or self.words[phrase.end].form in (",", ")")
            joined = before == "CCONJ" and not after_verb
            goes_on = joined or before == "(" or (before == "," and closed)
            apposed = before == "NOUN" and phrase.head.upos == "PROPN"
            if subject is None or subject.relative or phrase.head.upos == "PRON" or not (goes_on or apposed):
                subject = phrase
        return subject
