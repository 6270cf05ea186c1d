"""Part-of-speech tagging."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence

from biasengine.plugin import Answers, Batch, CaseBase, Classes, Predictor, State, Symbols, hookimpl
from biasengine_plugins.parser.gold import PREPOSITIONS
from biasengine_plugins.parser.steps import Decisions, NewModel, Passage, StepModel, StepTask, decisions_of
from biasengine_plugins.parser.task import LanguageOption
from biasengine_plugins.tagging import morphology
from biasengine_plugins.tagging.common import in_groups, usual_classes, winning_shares
from biasengine_plugins.tagging.history import CLAUSE
from biasengine_plugins.tagging.tagger import fit_tagger, tag, word_cases, write_tags
from biasengine_plugins.treebank import Treebank

_PLAN = """ambiguity(word, [prev1, next1, next2]) | ambiguity(form) | guess(pairs=[
    "prev1 prev1-tag & word", "word & next1 next1-usual v", "word word-classes & next1-usual & next2-usual",
    "prev1-tag & prev2-tag next1-usual suffix2", "next1-usual & next2-usual suffix2",
    "word-classes & prev1 prev1-tag next1 next1-classes shape suffix2", "form-classes & capitals",
    "shape & capitals & prev1-tag", "prev1-shape & shape & next1-shape", "shape & suffix2 suffix3",
    "word word-classes & prev1-tag & next1-usual", "word-classes & prev1-tag & prev2-tag",
    "word-classes & v-tag & last-type", "form-usual & next1-shape & next1-usual"],
    passes=5, averaged=3, least=0.05, keep=[word-classes])
    | uniform + 8*focus(guess) -> knn(k=40, vote=exponential, decay=0.5)"""
_LEAST_SHARE_OF_ADP = 0.02
"""A word may be a preposition if that tag has this share of the tagger's vote."""


class Pos(StepTask):
    """Give each word its part of speech (UPOS), from the words alone and the tagger's earlier decisions.

    A case is a window of five words, the focus word's morphology, and the clause so far (Cardie 1996).
    A word that had no tag also gets a lemma and FEATS, learned from the same treebank.
    """

    name, recommended = "pos", _PLAN

    def __init__(self, language: LanguageOption = "en") -> None:
        super().__init__(language)

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        return word_cases(part, solved)

    def stored_classes(self, cases: CaseBase) -> Classes:
        return in_groups(cases)

    def solve(self, cases: CaseBase, classify: Callable[[Batch], Answers]) -> Answers:
        return CLAUSE.solve(cases, classify)

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        return {"lookup": usual_classes(training, problems, "word")}

    def learn(self, parts: Iterable[Treebank], state: State) -> State:
        return morphology.learn(parts, state)

    def fit_in_pipeline(self, passages: Sequence[Passage], new_model: NewModel) -> StepModel:
        """`ppattach` then learns from every annotated preposition, also where the tagger misses it."""
        for passage in passages:
            passage.prepositions = {word for word in passage.part.words if word.rel in PREPOSITIONS}
        model = new_model(task="biasengine.pos", options={"language": str(self._language)})
        return fit_tagger([passage.part for passage in passages], model)

    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        """The tags go into the words and their lines, so there are decisions only for their `votes`."""
        if (answers := tag(passage.whole, model, write=True)) is None:
            return {}
        likely = answers.shares(["ADP"])[:, 0] >= _LEAST_SHARE_OF_ADP
        passage.prepositions = set(itertools.compress(passage.whole.words, likely))
        return decisions_of(passage.whole.words, answers, votes) if votes else {}

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        """On its own it needs no tags, and no decision for each word, which would take half as long again."""
        if part.words and (answers := write_tags(part, model, proba)) and proba:
            for word, share in zip(part.words, winning_shares(answers), strict=True):
                word.write_misc("UposShare", f"{share:.3f}")
        return part.conllu()

    def write_decisions(self, part: Treebank, decisions: Decisions, proba: bool) -> None:
        for word, decision in decisions.items():
            word.write_misc("UposShare", f"{decision.share:.3f}")


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pos]
