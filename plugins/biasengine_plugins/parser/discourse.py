"""What a reader remembers of a document: its latest mentions, and which of them a pronoun may stand for."""

from collections import Counter, deque
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice

from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.language import Language
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse, coarse
from biasengine_plugins.treebank import Word

_REMEMBERED = 150
"""How many mentions are remembered, and from how many sentences."""
_NEAREST, _FURTHER = 10, 12
_GUESSED_AMONG = 30
_SALIENCE = {"s": 2.0, "poss": 1.0, "do": 0.7}
_SHOWN = "value type word lemma ending upos prep det role clause number gender left verb governor joined"


@dataclass(slots=True, eq=False)
class Mention:
    """A noun phrase as it is remembered. `sentence` counts from the document's start."""

    parse: Parse
    phrase: Phrase
    sentence: int
    long: dict[str, str]
    kind: str
    """For a pronoun, its kind in the language file."""
    wants: str
    entity: str
    """What the mentions of one thing are likely to share: a noun's lemma, also for its pronouns."""

    def fit(self, pronoun: "Mention") -> str:
        """In what way this may be what `pronoun` stands for; empty if it is unlikely to be."""
        if self.kind:
            return "pronoun" if self.kind == pronoun.kind else ""
        long, wanted, value = self.long, pronoun.long, self.long["value"]
        if (value not in (HUMAN, "name")) if pronoun.wants == HUMAN else (pronoun.wants and value == HUMAN):
            return ""
        if not any(long[key] and wanted[key] not in ("", long[key]) for key in ("number", "gender")):
            return long["upos"].lower() if long["number"] == wanted["number"] else "loosely"
        anybody = value == HUMAN and long["upos"] != "PROPN" and not long["gender"] and not pronoun.wants
        several = long["joined"] and wanted["number"] == "Plur"
        return "loosely" if anybody or several or value == "group" else ""


class Discourse:
    """Reads a document sentence by sentence. `parse` is the sentence at hand."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.mentions: deque[Mention] = deque(maxlen=_REMEMBERED)
        self.count = 0

    def read(self, parse: Parse, unless: Container[Word] = ()) -> Iterator[Word]:
        """Each word, when just the mentions before it are remembered. No word in `unless` heads one."""
        self.count += 1
        self.parse = parse
        while self.mentions and self.count - self.mentions[0].sentence > _REMEMBERED:
            self.mentions.popleft()
        wholes = [phrase for phrase in self.parse.phrases if phrase.nominal]
        self.headed = {part.head.id: part for whole in wholes for part in (*whole.possessors, whole)}
        self.owned = {part.head.id: whole for whole in wholes for part in whole.possessors}
        for word in parse.words:
            yield word
            phrase = None if word in unless else self.headed.get(word.id)
            if phrase and not (phrase.relative or word.upos == "ADV" or word.feature("Person") in ("1", "2")):
                mention = self.mention(word)
                mention.entity = self._guess(mention) if mention.kind else mention.entity
                self.mentions.append(mention)

    def mention(self, word: Word) -> Mention:
        """The mention that a word of the sentence at hand heads."""
        phrase = self.headed.get(word.id) or Phrase("np", word.id, word.id, word)
        described = self.parse.describe(phrase)
        long = {key: described[key] for key in _SHOWN.split()}
        kind, wants = self.language.pronouns.get(word.lower, ""), self.language.wants.get(word.lower, "")
        return Mention(self.parse, phrase, self.count, long, kind, wants, long["lemma"])

    def about(self, pronoun: Mention) -> dict[str, str]:
        """The features of a pronoun in the sentence at hand."""
        word, own = pronoun.phrase.head, ("number", "gender", "role", "prep", "clause")
        owned = self.owned.get(word.id)
        return {f"focus-{key}": pronoun.long[key] for key in own} | {
            "focus-kind": pronoun.kind,
            "focus-wants": pronoun.wants,
            "focus-place": coarse(word.id - 1),
            "focus-owns": self.parse.lemma(owned.head.id) if owned else "",
        }

    def _guess(self, pronoun: Mention) -> str:
        """The entity of a pronoun, by a rule of thumb: recent, a subject, or a pronoun itself."""
        scored = [
            (
                _SALIENCE.get(mention.phrase.role, 0)
                + bool(mention.kind)
                - 0.15 * steps
                - 0.5 * (self.count - mention.sentence),
                mention.entity,
            )
            for steps, mention in enumerate(islice(reversed(self.mentions), _GUESSED_AMONG))
            if mention.fit(pronoun)
        ]
        return max(scored)[1] if scored else pronoun.kind

    def candidates(self, pronoun: Mention) -> list[tuple[Mention, dict[str, str]]]:
        """Left to right, in long form: the nearest mentions, and beyond them some more that may fit."""
        often = Counter([mention.entity for mention in self.mentions])
        subjects = Counter([mention.entity for mention in self.mentions if mention.phrase.role == "s"])
        called = {m.entity: "alike" if m.kind == pronoun.kind else "unlike" for m in self.mentions if m.kind}
        passed: dict[str, int] = {}
        chosen: list[tuple[Mention, dict[str, str]]] = []
        rivals = 0
        for mention in reversed(self.mentions):
            fit, entity = mention.fit(pronoun), mention.entity
            passed[entity] = passed.get(entity, 0) + 1
            if len(chosen) < _NEAREST or (fit and passed[entity] <= 2):
                salience = {
                    "fit": fit or "no",
                    "rivals": coarse(rivals) if fit else "unfit",
                    "mentions": coarse(often[entity]),
                    "subjects": coarse(subjects[entity]),
                    "called": called.get(entity, ""),
                }
                chosen.append((mention, mention.long | salience | _relation(mention, pronoun)))
                if len(chosen) == _NEAREST + _FURTHER:
                    break
            rivals += bool(fit)
        return chosen[::-1]


def _relation(mention: Mention, pronoun: Mention) -> dict[str, str]:
    parse, phrase, back = mention.parse, mention.phrase, pronoun.sentence - mention.sentence
    found = {
        "back": str(back),
        "echo": "yes" if mention.long["verb"] and mention.long["verb"] == pronoun.long["verb"] else "no",
        "speaker": "same" if parse.sentence.speaker == pronoun.parse.sentence.speaker else "other",
    }
    if back:
        return found | {
            "word": f"{parse.sentence.id}:{phrase.head.id}",
            "local": f"back{min(back, 3)}-{phrase.role}",
        }
    return (
        found
        | parse.between(phrase, pronoun.phrase.head)
        | {"local": _locality(parse, phrase, pronoun.phrase)}
    )


def _locality(parse: Parse, phrase: Phrase, pronoun: Phrase) -> str:
    """How a phrase stands to the pronoun's clause, which is what binding turns on."""
    subject = parse.clauses[pronoun.clause].subject
    if subject and subject.relative and phrase in parse.before(subject.head, 1):
        subject = phrase
    if phrase is subject:
        return "subject" if phrase.clause == pronoun.clause else "shared-subject"
    apart = min(abs(pronoun.clause - phrase.clause), 3)
    return f"{apart}-{'s' if phrase is parse.clauses[phrase.clause].subject else phrase.role}"
