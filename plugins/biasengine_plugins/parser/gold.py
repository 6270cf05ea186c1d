"""The right answers, from a treebank's annotation. Only classes come from here, never features."""

import re
from collections.abc import Iterator
from dataclasses import replace

from biasengine.plugin import InputError
from biasengine_plugins.treebank import Sentence, Word

_CLAUSES = ("ccomp", "csubj", "parataxis", "advcl", "acl")
_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<closed>\))?|(?P<closing>[^()]+)\)")
_PART = re.compile(r"(?P<entity>.*?)(?:\[(?P<number>[0-9]+)/(?P<of>[0-9]+)\])?")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+\t")
_RELATIVE_CLAUSE = re.compile(r"(?:.*[:@_])?(?:relcl|rcmod|rc)", re.IGNORECASE)
PREPOSITIONS = ("case", "prep", "agent", "dative")
"""A preposition's labels. Under `case` it hangs on its noun; under spaCy's labels, on what it modifies."""
RELATIVE_CLAUSE_LABELS = "`acl:relcl`, `relcl`, `rcmod` or `rc`"


def _relation(word: Word) -> str:
    return word.rel.partition(":")[0].lower()


def _heads_relative_clause(word: Word) -> bool:
    """By the labels of Universal Dependencies, spaCy, the Stanford parser and the TIGER treebank."""
    return bool(_RELATIVE_CLAUSE.fullmatch(word.rel))


class Tree:
    """A sentence's annotated dependency tree."""

    def __init__(self, sentence: Sentence) -> None:
        self.words = sentence.words
        self.below: dict[int, list[Word]] = {}
        for word in self.words:
            self.below.setdefault(word.head, []).append(word)

    def dependents(self, head: int, *relations: str) -> list[Word]:
        """The words that hang on a word by one of the `relations`, whatever its subtype."""
        return [word for word in self.below.get(head, ()) if _relation(word) in relations]

    def stand_ins(self, head: int) -> set[int]:
        """The words that may stand for a phrase: its head, the parts of a name, and appositives."""
        names = [word for word in self.dependents(head, "compound") if word.column("upos") == "PROPN"]
        return {head, *(word.id for word in [*names, *self.dependents(head, "flat", "appos")])}

    def antecedents(self, word: Word) -> list[set[int]] | None:
        """For each conjunct of a wh-word's antecedent, the words that may stand for it.

        Empty where it has no antecedent; None where it is tagged as relative but is in no relative clause.
        """
        if any(map(_heads_relative_clause, self.below.get(word.id, ()))):
            return []  # a free relative
        tagged = re.search(r"PronType=[\w,]*Rel", word.column("feats"))
        above = word
        for _ in self.words:  # bounded, since a faulty tree may have a cycle
            if _heads_relative_clause(above) and 0 < above.head < word.id:
                heads = [above.head, *(other.id for other in self.dependents(above.head, "conj"))]
                conjuncts = [{i for i in self.stand_ins(head) if i < word.id} for head in heads]
                return [conjunct for conjunct in conjuncts if conjunct]
            if above.head <= 0 or (not tagged and _relation(above) in _CLAUSES):
                break
            above = self.words[above.head - 1]
        return None if tagged else []

    def is_relative(self, word: Word) -> bool:
        """Whether a word such as "that" opens a relative clause: as its first word, and no determiner."""
        above = self.words[word.head - 1] if word.head > 0 else word
        for _ in self.words:  # bounded, since a faulty tree may have a cycle
            if _heads_relative_clause(above) or above.head < word.id:
                break
            above = self.words[above.head - 1]
        if (
            not _heads_relative_clause(above)
            or not above.head < word.id < above.id
            or _relation(word) == "det"
        ):
            return False
        return all(other.id >= word.id or other.rel in ("punct", "cc") for other in self.below[above.id])

    def attachment(self, preposition: Word) -> set[int] | None:
        """The words that may stand for what a preposition's phrase modifies; None unless that precedes it."""
        if (
            preposition.rel not in PREPOSITIONS
            or preposition.head <= 0
            or preposition.column("upos") != "ADP"
        ):
            return None
        site = preposition.head
        if preposition.rel == "case":
            noun = self.words[site - 1]
            if _relation(noun) not in ("nmod", "obl") or noun.id < preposition.id:
                return None
            site = noun.head
        return {site, *(word.id for word in self.dependents(site, "flat"))} if site < preposition.id else None


class Chains:
    """A document's annotated mentions so far, by entity."""

    def __init__(self) -> None:
        self.words: dict[str, set[tuple[Sentence, int]]] = {}
        self.entity: dict[int, str] = {}

    def read(self, sentence: Sentence, file: str) -> None:
        """Take in the next sentence."""
        tree, self.entity = Tree(sentence), {}
        for head, entity, _ in mentions(sentence, file):
            self.entity.setdefault(head, entity)  # a word that heads several stands for the innermost
            self.words.setdefault(entity, set()).update((sentence, i) for i in tree.stand_ins(head))

    def earlier(self, sentence: Sentence, word: Word) -> set[tuple[Sentence, int]]:
        """The words that stand for earlier mentions of what a word of the last sentence mentions."""
        chain = self.words.get(self.entity.get(word.id, ""), set())
        return chain - {(sentence, i) for i in range(word.id, len(sentence.words) + 1)}


def mentions(sentence: Sentence, file: str) -> Iterator[tuple[int, str, str]]:
    """The head's id, the entity and its type for each mention in `Entity=`, as the brackets close.

    The parts of a discontinuous mention, such as `e1[1/2]` and `e1[2/2]`, have one head. A mention that
    crosses a sentence's end has a head on each side, and a type only on the first. One that is nothing but
    an empty node has no head, and is left out.
    """
    earlier_parts: dict[tuple[str, str], list[Word]] = {}
    for label, kind, words in _spans(sentence, file):
        entity, number, of = _PART.fullmatch(label).groups()  # type: ignore[union-attr]
        if number:
            words = earlier_parts.pop((entity, kind), []) + words
        if number != of:
            earlier_parts[entity, kind] = words
        elif words:
            yield _head_of(words, sentence, file), entity, kind
    for (entity, kind), words in earlier_parts.items():
        if words:
            yield _head_of(words, sentence, file), entity, kind


def _spans(sentence: Sentence, file: str) -> Iterator[tuple[str, str, list[Word]]]:
    """The label, the type and the words of each pair of brackets. The sentence's ends close any others."""
    unclosed: dict[str, list[tuple[int, str]]] = {}
    for before, through, brackets in _brackets(sentence):
        for bracket in _BRACKET.finditer(brackets):
            label = bracket["closing"]
            if bracket["opening"] or "-" in label:
                label, kind = _entity_and_type(bracket["opening"] or label, sentence, file)
            if bracket["opening"]:
                unclosed.setdefault(label, []).append((before, kind))
            if bracket["closed"] or bracket["closing"]:
                start, kind = unclosed[label].pop() if unclosed.get(label) else (0, "")
                yield label, kind, sentence.words[start:through]
    rest = [(start, label, kind) for label, opened in unclosed.items() for start, kind in opened]
    for start, label, kind in sorted(rest, reverse=True):
        yield label, kind, sentence.words[start:]


def _brackets(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    """For each word and empty node: the number of words before it, that number with it, and its `Entity=`."""
    for count in range(len(sentence.words) + 1):
        if count:
            yield count - 1, count, sentence.words[count - 1].misc("Entity")
        for line in filter(_EMPTY_NODE.match, sentence.others.get(count, ())):
            yield count, count, replace(Word.bare(count, "_"), line=line).misc("Entity")


def _head_of(words: list[Word], sentence: Sentence, file: str) -> int:
    if len(words) > 1 and all(word.head < 0 for word in words):
        message = "this sentence has no tree, so the heads of its mentions are not known"
        raise InputError(message, "Give HEAD and DEPREL too.", file=file, line=sentence.line or None)
    inside = {word.id for word in words}
    roots = [word for word in words if word.head not in inside or word.head == word.id] or words
    return next((root for root in roots if root.rel != "punct"), roots[0]).id


def _entity_and_type(bracket: str, sentence: Sentence, file: str) -> tuple[str, str]:
    fields = dict(zip(sentence.entity_fields or ("eid", "etype"), bracket.split("-"), strict=False))
    entity, kind = fields.get("eid") or fields.get("GRP"), fields.get("etype") or fields.get("entity", "")
    if not entity or kind.isdecimal():
        raise InputError(
            f"`{bracket[:40]}` in `Entity=` does not give an entity and its type as expected",
            "Declare the fields in their order, in a comment such as `# global.Entity = etype-eid`.",
            file=file,
            line=sentence.line or None,
        )
    return entity, kind
