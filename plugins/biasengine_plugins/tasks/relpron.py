"""The paper's task: the antecedent of a relative pronoun."""

from collections.abc import Iterator, Mapping

from biasengine.plugin import NONE, Batch, Case, CaseBase, Symbols, hookimpl
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse, coarse, name
from biasengine_plugins.tasks._linking import Focus, LinkingTask
from biasengine_plugins.treebank import Treebank, Word

_PHRASES = 24
_NOUN_PHRASES_AT_LEAST = 3
_NOT_PRONOUNS = ("SCONJ", "CCONJ", "ADP")


class Relpron(LinkingTask):
    """Finds the antecedent of each wh-word, or `none`, among the unattached phrases before it."""

    name = "relpron"
    key = "Antecedent"

    @property
    def recommended(self) -> str:
        return "r2l | recency + subject*2 | memory(5)"

    def foci(self, part: Treebank, solved: bool) -> Iterator[Focus]:
        wanted = self.words or self.language.wh_words
        for sentence in part.sentences:
            found = [word for word in sentence.words if word.lower in wanted]
            if not found:
                continue
            if solved:
                self.require_tree(part, sentence)
            parse, tree = Parse(sentence, self.lexicon), Tree(sentence)
            for word in found:
                conjuncts = tree.antecedents(word) if solved else []
                if conjuncts is not None:
                    constituents = _constituents(parse, word)
                    options = _options(constituents, conjuncts) if solved else None
                    features = {"focus": word.lower, "tag": word.upos}
                    yield Focus(sentence, word, constituents, _context(parse, word), features, options)

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase; `none` where the word is tagged as a conjunction or a preposition."""
        nearest, other = super().default(cases, commonest), cases.column("tag").isin(_NOT_PRONOUNS)
        return Symbols.of(NONE if no else answer for answer, no in zip(nearest, other, strict=True))

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        return {"rules": Symbols.of(map(self._written_rules, problems))}

    def _written_rules(self, case: Case) -> str:
        """Our stand-in for the paper's heuristics, which it does not list."""
        long = {n: {"value": c} if isinstance(c, str) else c for n, c in (case.constituents or {}).items()}
        phrases = [n for n in reversed(long) if long[n]["value"] != "exists"]
        if not phrases or case.features.get("tag") in _NOT_PRONOUNS:
            return NONE
        if (case.context or {}).get("prev1") in ("v", "sconj"):
            return NONE  # an embedded question
        wants = self.language.wants.get(case.features.get("focus") or "")
        for phrase in phrases:
            value = long[phrase]["value"]
            if wants is None or (value in (HUMAN, "name", "group") if wants == HUMAN else value != HUMAN):
                return phrase
        return phrases[0]


def _clause_so_far(parse: Parse, focus: Word) -> list[Phrase]:
    """The clause before the focus, and so much of the earlier ones that there are a few phrases to choose."""
    phrases = [p for p in parse.before(focus, _PHRASES) if p.type == "v" or (p.nominal and not p.relative)]
    # In "the man who left and who…", the antecedent lies before the first relative clause.
    twin = next((p for p in reversed(parse.before(focus, _PHRASES)) if p.relative), None)
    reach = twin.start if twin and parse.token(focus.id - 1) != "NOUN" and _joined(parse, focus) else focus.id
    kept: list[Phrase] = []
    wanted = _NOUN_PHRASES_AT_LEAST
    for phrase in reversed(phrases):
        if wanted > 0 or phrase.clause == phrases[-1].clause:
            kept.append(phrase)
        wanted -= phrase.nominal and phrase.end < reach
    return kept[::-1]


def _joined(parse: Parse, focus: Word) -> bool:
    """Whether a conjunction or a mark comes just before the focus, or before its preposition."""
    before = parse.word(parse.after(focus, 1)[0].start - 1) if parse.after(focus, 1) else None
    return before is not None and before.upos in ("CCONJ", "PUNCT")


def _context(parse: Parse, focus: Word) -> dict[str, str]:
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


def _constituents(parse: Parse, focus: Word) -> dict[str, Mapping[str, str]]:
    phrases = _clause_so_far(parse, focus)
    own, *following = parse.after(focus, 6) or [None]
    start = own.start if own and own.start <= focus.id else focus.id
    verb = next((p for p in [own, *following] if p and p.finite), None)
    finite = parse.words[verb.start - 1] if verb else None
    subject = finite is not None and parse.ahead(focus.id, 3).lstrip("R,").startswith("V")
    number = focus.feature("Number") or (finite.feature("Number") if finite and subject else "")
    shared = {
        "focus-left": parse.token(start - 1),
        "focus-left2": parse.token(start - 2),
        "focus-before": parse.lemma(start - 1),
        "focus-prep": own.prep if own and own.start < focus.id else "",
        "focus-right": parse.token(focus.id + 1),
        "focus-ahead": parse.ahead(focus.id, 2),
        "focus-verb": parse.lemma(verb.head.id) if verb else "",
        "focus-end": parse.token(len(parse.words)),
        "focus-place": coarse(start - 1),
        "focus-number": number,
        "focus-gender": focus.feature("Gender"),
        "focus-wants": parse.language.wants.get(focus.lower, ""),
    }
    names = name([(parse, phrase) for phrase in phrases])
    return {
        label: parse.describe(phrase) | parse.between(phrase, focus) | shared
        for label, phrase in zip(names, phrases, strict=True)
    }


def _options(constituents: Mapping[str, Mapping[str, str]], conjuncts: list[set[int]]) -> list[str]:
    """All conjuncts together, and then each phrase that is right alone, the nearest first."""
    if not conjuncts:
        return [NONE]
    found = [[n for n, c in constituents.items() if int(c["word"]) in words] for words in conjuncts]
    together = [names[0] for names in found if names]
    alone = [n for n in reversed(constituents) if any(n in names for names in found)]
    return ["+".join(together), *alone] if len(together) > 1 else alone


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Relpron]
