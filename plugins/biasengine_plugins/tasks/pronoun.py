"""Third-person pronouns, within and across sentences."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import NONE, Batch, InputError, Symbols, hookimpl
from biasengine_plugins.parser import gold
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.lexicon import HUMAN, Lexicon
from biasengine_plugins.parser.state import Parse, coarse, name
from biasengine_plugins.tasks._linking import Focus, LinkingTask
from biasengine_plugins.treebank import Sentence, Treebank, Word

_REMEMBERED = 150
"""How many mentions are remembered, and from how many sentences."""
_NEAREST = 10
_FURTHER = 12


@dataclass(frozen=True, slots=True)
class _Mention:
    parse: Parse
    phrase: Phrase
    sentence: int
    kind: str
    """For a pronoun, its kind in the language file."""
    entity: str
    """What mentions of one thing are likely to share: the kind, or else the lemma."""
    long: Mapping[str, str]


class Pronoun(LinkingTask):
    """Links each pronoun to an earlier mention of what it stands for."""

    name = "pronoun"
    key = "Antecedent"

    @property
    def recommended(self) -> str:
        return "base"

    def foci(self, part: Treebank, solved: bool) -> Iterator[Focus]:
        wanted = self.words or self.language.pronouns
        if solved and part.sentences:
            self._require_entities(part)
        discourse, chains = _Discourse(self.lexicon), _Chains()
        for number, sentence in enumerate([*part.before, *part.sentences], -len(part.before)):
            if sentence.starts_document:
                discourse, chains = _Discourse(self.lexicon), _Chains()
            if solved:
                chains.read(sentence)
            for word in discourse.read(sentence):
                if number < 0 or word.lower not in wanted:
                    continue
                earlier = chains.earlier(sentence, word) if solved else set()
                if earlier or not solved:
                    yield discourse.focus(word, earlier if solved else None)

    def _require_entities(self, part: Treebank) -> None:
        wanted = self.words or self.language.pronouns
        words = [word for sentence in part.sentences for word in sentence.words]
        if any(word.lower in wanted for word in words) and not any(word.misc("Entity") for word in words):
            raise InputError(
                "no word has `Entity=` in MISC, and the task `pronoun` learns from those brackets",
                "Fit and evaluate on a treebank with coreference, such as GUM."
                " For answers on other text, use `biasengine predict`.",
                file=part.file,
                line=part.sentences[0].line or None,
            )

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase that is not of another number or gender; else the most recent."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        fits = cases.order >= 0
        for feature in ("number", "gender"):
            own, wanted = cases.attribute(feature).codes, cases.column(f"focus-{feature}").codes[:, None]
            fits &= (own == wanted) | (own == 0) | (wanted == 0)
        best = (cases.order + fits * len(cases.names)).argmax(axis=1)
        return Symbols.of(found or NONE for found in cases.origin[np.arange(len(cases)), best])


class _Chains:
    """A document's annotated mentions so far, by entity."""

    def __init__(self) -> None:
        self.words: dict[str, set[tuple[Sentence, int]]] = {}
        self.entity: dict[int, str] = {}

    def read(self, sentence: Sentence) -> None:
        tree, self.entity = gold.Tree(sentence), {}
        for head, entity, _ in gold.mentions(sentence):
            self.entity.setdefault(head, entity)  # a word that heads several stands for the innermost
            self.words.setdefault(entity, set()).update((sentence, i) for i in tree.stand_ins(head))

    def earlier(self, sentence: Sentence, word: Word) -> set[tuple[Sentence, int]]:
        chain = self.words.get(self.entity.get(word.id, ""), set())
        return chain - {(sentence, i) for i in range(word.id, len(sentence.words) + 1)}


class _Discourse:
    """The mentions that a reader of a document remembers."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.language = lexicon, lexicon.language
        self.mentions: deque[_Mention] = deque(maxlen=_REMEMBERED)
        self.count = 0

    def read(self, sentence: Sentence) -> Iterator[Word]:
        """Each word, at a time when just the mentions before it are remembered."""
        self.count += 1
        self.parse = parse = Parse(sentence, self.lexicon)
        while self.mentions and self.count - self.mentions[0].sentence > _REMEMBERED:
            self.mentions.popleft()
        self.headed = {
            p.head.id: p for whole in parse.phrases for p in (*whole.possessors, whole) if p.nominal
        }
        self.owned = {p.head.id: whole for whole in parse.phrases for p in whole.possessors}
        for word in sentence.words:
            yield word
            phrase = self.headed.get(word.id)
            if (
                phrase
                and not phrase.relative
                and word.feature("Person") not in ("1", "2")
                and word.upos != "ADV"
            ):
                kind = self.language.pronouns.get(word.lower, "")
                long = parse.describe(phrase)
                if kind:
                    self.credit(kind, long)
                self.mentions.append(
                    _Mention(parse, phrase, self.count, kind, self.guess if kind else long["lemma"], long)
                )

    def credit(self, kind: str, long: Mapping[str, str]) -> None:
        """Guess, by a rule of thumb, which noun a pronoun stands for."""
        wanted = {
            "focus-kind": kind,
            "focus-number": long["number"],
            "focus-gender": long["gender"],
            "focus-wants": self.language.wants.get(self.parse.words[int(long["word"]) - 1].lower, ""),
        }
        best, found = -99.0, ""
        for steps, mention in enumerate(reversed(self.mentions)):
            if steps > 30:
                break
            if _may_fit(mention, wanted):
                score = (
                    {"s": 2, "do": 0.7, "poss": 1}.get(mention.phrase.role, 0)
                    - 0.15 * steps
                    - 0.5 * (self.count - mention.sentence)
                    + (1 if mention.kind else 0)
                )
                if score > best:
                    best, found = score, mention.entity
        self.guess = found or kind

    def focus(self, word: Word, earlier: set[tuple[Sentence, int]] | None) -> Focus:
        parse, kind = self.parse, self.language.pronouns.get(word.lower, "")
        own = self.headed.get(word.id) or Phrase("np", word.id, word.id, word)
        described = parse.describe(own)
        features = {
            "focus-kind": kind,
            "focus-number": described["number"],
            "focus-gender": described["gender"],
            "focus-wants": self.language.wants.get(word.lower, ""),
            "focus-role": own.role,
            "focus-prep": own.prep,
            "focus-left": described["left"],
            "focus-clause": described["clause"],
            "focus-verb": described["verb"],
            "focus-place": coarse(word.id - 1),
            "focus-owns": parse.lemma(self.owned[word.id].head.id) if word.id in self.owned else "",
        }
        chosen = self.candidates(word, own, features)
        names = name([(mention.parse, mention.phrase) for mention, _ in chosen])
        constituents = {label: long for label, (_, long) in zip(names, chosen, strict=True)}
        options = None
        if earlier is not None:
            right = [(m.parse.sentence, m.phrase.head.id) in earlier for m, _ in chosen]
            options = [label for label, is_right in zip(names, right, strict=True) if is_right][::-1]
        return Focus(parse.sentence, word, constituents, {"focus": word.lower}, features, options)

    def candidates(
        self, word: Word, own: Phrase, focus: Mapping[str, str]
    ) -> list[tuple[_Mention, dict[str, str]]]:
        """The nearest mentions, and beyond them the latest of each further thing that may fit."""
        often = Counter(mention.entity for mention in self.mentions)
        subjects = Counter(mention.entity for mention in self.mentions if mention.phrase.role == "s")
        passed: Counter[str] = Counter()
        chosen: list[tuple[_Mention, dict[str, str]]] = []
        fitting = same = 0
        called = {m.entity: m.kind for m in self.mentions if m.kind}
        for mention in reversed(self.mentions):
            fits = _may_fit(mention, focus)
            if len(chosen) < _NEAREST or (fits and passed[mention.entity] < 2):
                long = {
                    **mention.long,
                    **self.relation(mention, word, own),
                    "kind": mention.kind,
                    "mentions": coarse(often[mention.entity]),
                    "subjects": coarse(subjects[mention.entity]),
                    "repeated": str(min(passed[mention.entity], 2)),
                    "rivals": coarse(fitting) if fits else "unfit",
                    "fit": _fit(mention, focus) if fits else "no",
                    "pronouns": str(min(same, 2)),
                    "called": ""
                    if mention.entity not in called
                    else "alike"
                    if called[mention.entity] == focus["focus-kind"]
                    else "unlike",
                }
                chosen.append((mention, long))
                if len(chosen) == _NEAREST + _FURTHER:
                    break
            passed[mention.entity] += 1
            fitting += fits
            same += mention.kind == focus["focus-kind"]
        return chosen[::-1]

    def relation(self, mention: _Mention, word: Word, own: Phrase) -> dict[str, str]:
        parse, phrase = mention.parse, mention.phrase
        verb = mention.long["verb"]
        shared = {
            "back": str(self.count - mention.sentence),
            "echo": "yes" if verb and verb == self.parse.describe(own)["verb"] else "no",
            "place": coarse(phrase.start - 1),
            "speaker": "same" if parse.sentence.speaker == self.parse.sentence.speaker else "other",
        }
        if parse is not self.parse:
            end = parse.between(phrase, parse.words[-1])
            return {
                **shared,
                "word": f"{parse.sentence.id}:{phrase.head.id}",
                "verbs": f">{end['verbs']}",
                "local": f"back{min(self.count - mention.sentence, 3)}-{phrase.role}",
            }
        return {**shared, **parse.between(phrase, word), "local": _locality(parse, phrase, own)}


def _locality(parse: Parse, phrase: Phrase, own: Phrase) -> str:
    """How a phrase stands to the pronoun's clause, which is what binding turns on."""
    subject = parse.clauses[own.clause].subject
    if subject and subject.relative and phrase in parse.before(subject.head, 1):
        subject = phrase
    if phrase is subject:
        return "subject" if phrase.clause == own.clause else "shared-subject"
    apart = min(abs(own.clause - phrase.clause), 3)
    return f"{apart}-{'s' if phrase is parse.clauses[phrase.clause].subject else phrase.role}"


def _fit(mention: _Mention, focus: Mapping[str, str]) -> str:
    """In what way a mention that may fit does."""
    if mention.kind:
        return "pronoun"
    return "loosely" if mention.long["number"] != focus["focus-number"] else mention.long["upos"].lower()


def _may_fit(mention: _Mention, focus: Mapping[str, str]) -> bool:
    if mention.kind:
        return mention.kind == focus["focus-kind"]
    long = mention.long
    if focus["focus-wants"] == HUMAN and long["value"] not in (HUMAN, "name"):
        return False
    if focus["focus-wants"] == "thing" and long["value"] == HUMAN:
        return False
    if long["value"] == HUMAN and long["upos"] != "PROPN" and not long["gender"] and not focus["focus-wants"]:
        return True  # "someone lost their way"
    if long["joined"] and focus["focus-number"] == "Plur":
        return True
    clashes = [f for f in ("number", "gender") if long[f] and focus[f"focus-{f}"] not in ("", long[f])]
    return not clashes or long["value"] == "group"


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pronoun]
