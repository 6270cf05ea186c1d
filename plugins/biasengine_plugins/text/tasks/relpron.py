"""The paper's task: the antecedent of a relative pronoun."""

from collections.abc import Iterator, Mapping

from biasengine.plugin import NONE, Batch, Case, CaseBase, InputError, Symbols, hookimpl
from biasengine_plugins.parser import relative
from biasengine_plugins.parser.gold import RELATIVE_CLAUSE_LABELS
from biasengine_plugins.parser.linking import SHORTLIST_VOTE, LinkingTask, Question
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.parser.steps import RELATIVE, Passage, Site
from biasengine_plugins.treebank import Word

_NOT_PRONOUNS = ("SCONJ", "CCONJ", "ADP")
_PAPER = """candidates | minimal_attachment | right_association | centering
    | cross(category, [focus, tag, "focus-*"]) | cross(focus-left, [upos, marks])
    | cross([det, lemma], right) | cross(marks, focus-wants) | cross(lemma, focus-prep)
    | uniform -> knn(k=100, metric=learned(penalty=1), vote=exponential, decay=0.5)"""
_PIPELINE = f"""candidates | minimal_attachment | right_association | centering | biasengine.shortlist(pairs=[
    "category & focus focus-tag focus-left focus-after focus-end focus-form focus-wants focus-asked",
    "category & focus-number focus-role focus-verb focus-sense focus-subject focus-predicate",
    "category & focus-complement focus-prep focus-goal near-upos", "focus-left & upos marks",
    "det lemma & right", "focus-wants & marks animacy class", "focus-break & fitting marks",
    "lemma & focus-prep", "class & focus-goal-class"],
    penalty=1, keep=[focus, focus-left, lemma, animacy, type, prep, position]) | {SHORTLIST_VOTE}"""


class Relpron(LinkingTask):
    """Finds the antecedent of each wh-word, or `none`, among the unattached phrases before it."""

    name, key, corefers = "relpron", "Antecedent", True
    needs = f"relative clauses labelled {RELATIVE_CLAUSE_LABELS}"
    plans = (_PAPER, _PIPELINE)

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        wanted = self.words or self.language.wh_words
        for sentence in passage.part.sentences:
            found = [w for w in sentence.words if w.lower in wanted or passage.uses.get(w) == RELATIVE]
            if not solved:
                yield from (self._question(passage, passage.parse(sentence), word, None) for word in found)
            elif found and (tree := self.tree(passage, sentence)):
                for word in found:
                    if (conjuncts := tree.antecedents(word)) is not None:
                        yield self._question(passage, passage.parse(sentence), word, conjuncts)

    def _question(
        self, passage: Passage, parse: Parse, focus: Word, conjuncts: list[set[int]] | None
    ) -> Question:
        found, features, context = relative.candidates(parse, focus), {"focus": focus.lower}, None
        if self.variant == "pipeline":
            features |= relative.elaborate(parse, focus, found, passage.classes)
            conjuncts = conjuncts and [set().union(*conjuncts)]  # an answer is one phrase here
        else:
            features["tag"], context = focus.upos, relative.context(parse, focus)
        sites = self.named([Site(parse, phrase, long) for phrase, long in found])
        options = None if conjuncts is None else _options(sites, conjuncts)
        return Question(parse.sentence, focus, features, options, sites, context)

    def check(self, training: CaseBase) -> None:
        """With other labels for relative clauses, every class would be `none` and every score 100%."""
        if training.classes.tidied().labels == ((NONE,),):
            raise InputError(
                "no relative pronoun here has an antecedent, so there is nothing to learn",
                f"The head of a relative clause must have the DEPREL {RELATIVE_CLAUSE_LABELS}."
                " Check the labels, and --language and --words.",
            )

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
        return next((n for n in phrases if relative.suits(str(long[n]["value"]), wants)), phrases[0])


def _options(sites: dict[str, Site], conjuncts: list[set[int]]) -> list[str]:
    """All conjuncts together, and then each phrase that is right alone, the nearest first."""
    if not conjuncts:
        return [NONE]
    found = [[n for n, site in sites.items() if int(site.long["word"]) in words] for words in conjuncts]
    together = [names[0] for names in found if names]
    alone = [n for n in reversed(sites) if any(n in names for names in found)]
    return ["+".join(together), *alone] if len(together) > 1 else alone


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Relpron]
