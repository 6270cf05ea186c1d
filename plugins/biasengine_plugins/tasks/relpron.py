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
_NOUN_PHRASES_AT_LEAST = 5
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
        wants = self.language.wants.get(case.features.get("focus") or "", "")
        return next((n for n in phrases if _suits(str(long[n]["value"]), wants)), phrases[0])


def _opening(parse: Parse, focus: Word) -> Word:
    """The first word of the wh-phrase, such as "in which" or "some of whom"."""
    own = next((p for p in parse.after(focus, 1) if p.start <= focus.id), None)
    if own and own.prep in parse.language.partitives:
        for part in parse.before(focus, 1):
            if part.type == "np" and part.end + 1 == own.start and _is_break(parse.word(part.start - 1)):
                return parse.words[part.start - 1]
    return parse.words[own.start - 1] if own else focus


def _is_break(word: Word | None) -> bool:
    return word is not None and word.upos in ("CCONJ", "PUNCT")


def _clause_so_far(parse: Parse, opening: Word) -> list[Phrase]:
    """The clause before the focus, and so much of the earlier ones that there are a few phrases to choose."""
    earlier = parse.before(opening, _PHRASES)
    phrases = [phrase for phrase in earlier if phrase.type != "advp" and not phrase.relative]
    # In "the man who left and who…", the antecedent lies before the first relative clause.
    twin = next((phrase for phrase in reversed(earlier) if phrase.relative), None)
    reach = twin.start if twin and _is_break(parse.word(opening.id - 1)) else opening.id
    kept: list[Phrase] = []
    wanted = _NOUN_PHRASES_AT_LEAST
    for phrase in reversed(phrases):
        if wanted > 0 or phrase.clause == phrases[-1].clause:
            kept.append(phrase)
        wanted -= phrase.nominal and phrase.end < reach
    return kept[::-1]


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
    opening = _opening(parse, focus)
    phrases, start = _clause_so_far(parse, opening), opening.id
    own, *following = parse.after(focus, 6) or [None]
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
        "focus-role": "s" if subject else "" if start < focus.id else "do",
        "focus-form": verb.form if verb else "",
        "focus-sense": parse.language.verbs.get(parse.lemma(verb.head.id), "") if verb else "",
        "focus-asked": "".join(
            parse.language.verbs.get(parse.lemma(p.head.id), "") and p.role for p in phrases[-2:]
        ),
        "focus-last": "/".join(parse.describe(p)[key] for p in phrases[-1:] for key in ("type", "det")),
        "focus-complement": "/".join([verb.form, parse.ahead(verb.end, 1)]) if verb and subject else "",
        "focus-wants": parse.language.wants.get(focus.lower, ""),
    }
    long = [parse.describe(phrase) | parse.between(phrase, opening) | shared for phrase in phrases]
    rivals = 0
    for phrase, described in zip(reversed(phrases), reversed(long), strict=True):
        fits = phrase.nominal and _suits(described["value"], shared["focus-wants"])
        fits = fits and (not number or described["number"] in ("", number))
        described["rivals"] = coarse(rivals) if fits else "unfit"
        described["twin"] = (
            "yes"
            if any(p.relative for p in parse.after(parse.words[phrase.end - 1], 2)[1:] if p.end < start)
            else "no"
        )
        rivals += fits
    return dict(zip(name([(parse, phrase) for phrase in phrases]), long, strict=True))


def _suits(value: str, wants: str) -> bool:
    """Whether a phrase of this semantic class is the kind of thing that a wh-word wants."""
    return value in (HUMAN, "name", "group") if wants == HUMAN else not (wants and value == HUMAN)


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
