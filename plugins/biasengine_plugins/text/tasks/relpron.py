"""The paper's task: the antecedent of a relative pronoun."""

from collections.abc import Iterator, Mapping

from biasengine.plugin import NONE, Batch, Case, CaseBase, InputError, Symbols, hookimpl
from biasengine_plugins.parser import relative
from biasengine_plugins.parser.gold import RELATIVE_CLAUSE_LABELS, Tree
from biasengine_plugins.parser.linking import Focus, LinkingTask, ranked
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.treebank import Treebank

_NOT_PRONOUNS = ("SCONJ", "CCONJ", "ADP")


class Relpron(LinkingTask):
    """Finds the antecedent of each wh-word, or `none`, among the unattached phrases before it."""

    name = "relpron"
    key = "Antecedent"

    @property
    def recommended(self) -> str:
        return ranked(
            "candidates | minimal_attachment | right_association | centering"
            ' | cross(category, [focus, tag, "focus-*"]) | cross(focus-left, [upos, marks])'
            " | cross([det, lemma], right) | cross(marks, focus-wants) | cross(lemma, focus-prep)",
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
                    constituents = relative.constituents(parse, word)
                    options = _options(constituents, conjuncts) if solved else None
                    features = {"focus": word.lower, "tag": word.upos}
                    context = relative.context(parse, word)
                    yield Focus(sentence, word, constituents, context, features, options)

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
