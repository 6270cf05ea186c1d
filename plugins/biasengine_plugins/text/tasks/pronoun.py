"""Third-person pronouns, within and across sentences."""

from collections.abc import Iterator

import numpy as np

from biasengine.plugin import NONE, Batch, CaseBase, InputError, Predictor, Symbols, hookimpl
from biasengine_plugins.parser import salience
from biasengine_plugins.parser.discourse import Discourse
from biasengine_plugins.parser.gold import Chains
from biasengine_plugins.parser.linking import SHORTLIST_VOTE, LinkingTask, Question
from biasengine_plugins.parser.steps import EMPTY, Decision, Decisions, Passage, Site
from biasengine_plugins.treebank import Sentence, Treebank, Word

_PAPER = """candidates(none=false) | agreement | centering | right_association
    | cross(focus-role, [local, marks]) | cross(focus-kind, [value, ending, lemma])
    | cross(fit, [subjects, back, role]) | cross(focus-clause, local) | cross(focus-place, commas)
    | cross(focus-owns, value)
    | uniform -> knn(k=100, metric=learned(penalty=10, odds=8), vote=exponential, decay=0.1)"""
_PIPELINE = f"""candidates(none=false) | agreement | centering | right_association
    | biasengine.shortlist(pairs=["focus-role & local marks",
    "focus-kind & value ending lemma form salience pronouns", "focus-kind & class & number",
    "fit & subjects back role", "focus-clause & local", "focus-place & commas", "focus-owns & value",
    "focus-spoken & back"], penalty=10, keep=[focus, focus-role, lemma, role, fit, local, rivals])
    | {SHORTLIST_VOTE}"""


class Pronoun(LinkingTask):
    """Links each pronoun to an earlier mention of what it stands for."""

    name, key, corefers = "pronoun", "Antecedent", True
    needs = "`Entity=` in MISC, and trees"
    plans = (_PAPER, _PIPELINE)

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        wanted = self.words or self.language.pronouns
        discourse, chains = Discourse(self.language), Chains()
        for number, sentence in enumerate(passage.whole.sentences, -len(passage.part.before)):
            if sentence.starts_document:
                discourse, chains = Discourse(self.language), Chains()
            if solved:
                chains.read(sentence, passage.part.file)
            empty = [word for word in sentence.words if passage.uses.get(word) == EMPTY]
            for word in discourse.read(passage.parse(sentence), unless=empty):
                if number < 0 or word.lower not in wanted or word in empty:
                    continue
                earlier = chains.earlier(sentence, word) if solved else None
                if earlier or not solved:
                    yield self._question(passage, discourse, word, earlier)

    def _question(
        self, passage: Passage, discourse: Discourse, focus: Word, earlier: set[tuple[Sentence, int]] | None
    ) -> Question:
        pronoun = discourse.mention(focus)
        features, found = discourse.about(pronoun), discourse.candidates(pronoun)
        if self.variant == "pipeline":
            features |= salience.elaborate(discourse, pronoun, found, passage.classes)
        sites = [Site(one.parse, one.phrase, long, pronoun.sentence - one.sentence) for one, long in found]
        right = None if earlier is None else [(s.parse.sentence, s.phrase.head.id) in earlier for s in sites]
        return self.ask(pronoun.parse.sentence, focus, features, sites, right)

    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        """A pronoun that an earlier step found to be empty has no antecedent."""
        empty = {word: Decision(NONE, {}) for word, use in passage.uses.items() if use == EMPTY}
        return super().decide(passage, model, votes) | empty

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        self.prepare(part)
        if solved:
            self._require_entities(part)
        return super().extract(part, solved)

    def _require_entities(self, part: Treebank) -> None:
        wanted, words = self.words or self.language.pronouns, part.words
        if any(word.lower in wanted for word in words) and not any(word.misc("Entity") for word in words):
            raise InputError(
                "no word has `Entity=` in MISC, and the task `pronoun` learns from those brackets",
                "Fit and evaluate on a treebank with coreference, such as GUM."
                " For answers on other text, use `biasengine predict`.",
                file=part.file,
                line=part.sentences[0].line or None,
            )

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase that may fit the pronoun; else the most recent."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        best = (cases.order + (cases.attribute("rivals") == "0") * len(cases.names)).argmax(axis=1)
        return Symbols.of(found or NONE for found in cases.origin[np.arange(len(cases)), best])


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pronoun]
