"""The right answers, from a treebank's annotation. Only classes come from here, never features."""

import re
from collections.abc import Iterator

from biasengine.plugin import InputError
from biasengine_plugins.treebank import Sentence, Word

_CLAUSES = ("ccomp", "csubj", "parataxis", "advcl", "acl")
_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<closed>\))?|(?P<closing>[^()]+)\)")


def _relation(word: Word) -> str:
    return word.rel.partition(":")[0]


class Tree:
    """A sentence's dependency tree and entity brackets."""

    def __init__(self, sentence: Sentence) -> None:
        self.words = sentence.words
        self.below: dict[int, list[Word]] = {}
        for word in self.words:
            self.below.setdefault(word.head, []).append(word)

    def dependents(self, head: int, *relations: str) -> list[Word]:
        return [word for word in self.below.get(head, ()) if _relation(word) in relations]

    def stand_ins(self, head: int) -> set[int]:
        """The words that may stand for a phrase: its head, the parts of a name, and appositives."""
        names = [word for word in self.dependents(head, "compound") if word.column("upos") == "PROPN"]
        return {head, *(word.id for word in [*names, *self.dependents(head, "flat", "appos")])}

    def antecedents(self, word: Word) -> list[set[int]] | None:
        """For each conjunct of a wh-word's antecedent, the words that may stand for it.

        Empty where it has no antecedent; None where it is tagged as relative but is in no relative clause.
        """
        if any(below.rel.endswith(":relcl") for below in self.below.get(word.id, ())):
            return []  # a free relative
        tagged = re.search(r"PronType=[\w,]*Rel", word.column("feats"))
        above = word
        for _ in self.words:  # bounded, since a faulty tree may have a cycle
            if above.rel.endswith(":relcl") and 0 < above.head < word.id:
                heads = [above.head, *(other.id for other in self.dependents(above.head, "conj"))]
                conjuncts = [{i for i in self.stand_ins(head) if i < word.id} for head in heads]
                return [conjunct for conjunct in conjuncts if conjunct]
            if above.head <= 0 or (not tagged and _relation(above) in _CLAUSES):
                break
            above = self.words[above.head - 1]
        return None if tagged else []

    def attachment(self, preposition: Word) -> set[int] | None:
        """The words that may stand for what a preposition's phrase modifies; None unless that precedes it."""
        if preposition.rel != "case" or preposition.head <= 0 or preposition.column("upos") != "ADP":
            return None
        noun = self.words[preposition.head - 1]
        if _relation(noun) not in ("nmod", "obl") or not noun.head < preposition.id < noun.id:
            return None
        return {noun.head, *(word.id for word in self.dependents(noun.head, "flat"))}


def mentions(sentence: Sentence, file: str) -> Iterator[tuple[int, str, str]]:
    """The head's id, the entity and its type for each mention in `Entity=`, as the brackets close."""
    unclosed: dict[str, list[tuple[int, str]]] = {}
    for word in sentence.words:
        for bracket in _BRACKET.finditer(word.misc("Entity")):
            entity = bracket["closing"]
            if bracket["opening"] or "-" in entity:
                entity, kind = _entity_and_type(bracket["opening"] or entity, sentence, file)
            if bracket["opening"]:
                unclosed.setdefault(entity, []).append((word.id, kind))
                if not bracket["closed"]:
                    continue
            if unclosed.get(entity):
                first, kind = unclosed[entity].pop()
                span = sentence.words[first - 1 : word.id]
                if len(span) > 1 and all(inner.head < 0 for inner in span):
                    message = "this sentence has no tree, so the heads of its mentions are not known"
                    raise InputError(
                        message, "Give HEAD and DEPREL too.", file=file, line=sentence.line or None
                    )
                roots = [inner for inner in span if not first <= inner.head <= word.id] or span
                yield next((root for root in roots if root.rel != "punct"), roots[0]).id, entity, kind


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
