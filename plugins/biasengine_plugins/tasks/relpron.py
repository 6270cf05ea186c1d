"""The paper's task: the antecedent of a relative pronoun."""

from collections import Counter
from collections.abc import Iterator, Mapping

from biasengine.plugin import NONE, Batch, Case, CaseBase, Symbols, hookimpl, notice
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.tasks import _relative
from biasengine_plugins.tasks._linking import Focus, LinkingTask, ranked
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
        if solved:
            _doubt_tree(part)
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
                    constituents = _relative.constituents(parse, word)
                    options = _options(constituents, conjuncts) if solved else None
                    features = {"focus": word.lower, "tag": word.upos}
                    context = _relative.context(parse, word)
                    yield Focus(sentence, word, constituents, context, features, options)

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
        return next((n for n in phrases if _relative.suits(str(long[n]["value"]), wants)), phrases[0])


def _doubt_tree(part: Treebank) -> None:
    """The subtype is optional in Universal Dependencies, and without it every answer would be `none`."""
    relations = Counter(word.rel for sentence in part.sentences for word in sentence.words)
    if relations["acl"] and not any(relation.endswith(":relcl") for relation in relations):
        notice(f"{part.file} has `acl` but no `acl:relcl`, so no wh-word there has an antecedent to learn")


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
