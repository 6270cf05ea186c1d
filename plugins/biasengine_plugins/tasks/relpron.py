"""The paper's task: the antecedent of a relative pronoun."""

from collections.abc import Iterator, Mapping

from biasengine.plugin import NONE, Batch, Case, CaseBase, Symbols, hookimpl
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.lexicon import HUMAN
from biasengine_plugins.parser.state import Parse, coarse, name
from biasengine_plugins.tasks._linking import Focus, LinkingTask, ranked
from biasengine_plugins.treebank import Treebank, Word

_PHRASES, _PHRASES_AHEAD = 24, 6
_NOUN_PHRASES_AT_LEAST = 5
_NOT_PRONOUNS = ("SCONJ", "CCONJ", "ADP")


class Relpron(LinkingTask):
    """Finds the antecedent of each wh-word, or `none`, among the unattached phrases before it."""

    name = "relpron"
    key = "Antecedent"

    @property
    def recommended(self) -> str:
        return ranked(
            "candidates | minimal_attachment | right_association | centering"
            ' | cross(category, [focus, tag, last-class, "focus-*"])'
            " | cross(focus-left, [upos, marks]) | cross([det, lemma], right)",
            learned="penalty=1",
            decay=0.5,
        )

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
        phrases = [n for n in reversed(long) if long[n]["value"] not in ("exists", "attribute")]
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


def _about_focus(parse: Parse, focus: Word, opening: Word, phrases: list[Phrase]) -> dict[str, str]:
    """What ranking uses of the focus and of the clause that it opens.

    Each constituent carries this in its long form, so that a case has just the paper's features.
    """
    classes = parse.language.verbs
    found = {
        "focus-left": parse.token(opening.id - 1),
        "focus-end": parse.token(len(parse.words)),
        "focus-number": focus.feature("Number"),
        "focus-gender": focus.feature("Gender"),
        "focus-role": "" if opening is not focus else "do",
        "focus-wants": parse.language.wants.get(focus.lower, ""),
        "focus-asked": "".join(p.role for p in phrases[-2:] if parse.lemma(p.head.id) in classes),
    }
    if verb := next((phrase for phrase in parse.after(focus, _PHRASES_AHEAD) if phrase.finite), None):
        lemma = parse.lemma(verb.head.id)
        found |= {"focus-verb": lemma, "focus-sense": classes.get(lemma, "")}
        if parse.ahead(focus.id, 3).lstrip("R,").startswith("V"):
            found["focus-role"], found["focus-complement"] = "s", f"{verb.form}/{parse.ahead(verb.end, 1)}"
            found["focus-number"] = found["focus-number"] or parse.words[verb.start - 1].feature("Number")
    return found


def _constituents(parse: Parse, focus: Word) -> dict[str, dict[str, str]]:
    opening = _opening(parse, focus)
    phrases = _clause_so_far(parse, opening)
    shared = _about_focus(parse, focus, opening, phrases)
    long = [parse.describe(phrase) | parse.between(phrase, opening) | shared for phrase in phrases]
    number, rivals = shared["focus-number"], 0
    for phrase, own in zip(reversed(phrases), reversed(long), strict=True):
        agrees = not number or own["number"] in ("", number)
        fits = phrase.nominal and agrees and _suits(own["value"], shared["focus-wants"])
        own["rivals"] = coarse(rivals) if fits else "unfit"
        own["word"] = str(_head(parse, phrase).id)
        del own["ending"], own["path"], own["gap"], own["verb"]  # with so few cases, these are noise
        rivals += fits
    return dict(zip(name([(parse, phrase) for phrase in phrases]), long, strict=True))


def _head(parse: Parse, phrase: Phrase) -> Word:
    """A phrase's head; but in a name such as "Ada Lovelace" the first word, as the treebanks have it."""
    head, before = phrase.head, parse.word(phrase.head.id - 1)
    if (
        phrase.determiner
        or head.id == phrase.start
        or before is None
        or not before.upos == head.upos == "PROPN"
    ):
        return head
    listed = parse.language.classes
    return (
        head
        if before.lower in listed or head.lower in listed or parse.token(head.id - 2) == "PROPN"
        else before
    )


def _suits(value: str, wants: str) -> bool:
    """Whether a phrase of this semantic class is the kind of thing that a wh-word wants."""
    return value in (HUMAN, "name", "group") if wants == HUMAN else not (wants and value == HUMAN)


def _options(constituents: dict[str, dict[str, str]], conjuncts: list[set[int]]) -> list[str]:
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
