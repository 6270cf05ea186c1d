"""Part-of-speech tagging."""

import json
from collections.abc import Callable, Iterable, Mapping

from biasengine.plugin import Answers, Batch, CaseBase, Classes, Predictor, State, Symbols, hookimpl
from biasengine_plugins.parser.task import LanguageOption, TreebankTask
from biasengine_plugins.tagging import morphology
from biasengine_plugins.tagging.common import in_groups, usual_classes, write_share
from biasengine_plugins.tagging.history import CLAUSE
from biasengine_plugins.tagging.tagger import tag, word_cases
from biasengine_plugins.treebank import Treebank

_PAIRS = (
    *("prev1&word", "word&next1", "prev1-tag&word", "word&next1-usual", "word&next1-usual&next2-usual"),
    *("prev1-tag&prev2-tag", "prev1-tag&next1-usual", "next1-usual&next2-usual"),
    *("word-classes&prev1", "word-classes&prev1-tag", "word-classes&next1", "word-classes&next1-classes"),
    *("word-classes&shape", "word-classes&suffix2", "form-classes&capitals"),
    *("shape&capitals&prev1-tag", "prev1-shape&shape&next1-shape"),
    *("shape&suffix2", "shape&suffix3", "prev1-tag&suffix2", "next1-usual&suffix2", "word&v"),
    *("word-classes&prev1-tag&next1-usual", "word-classes&prev1-tag&prev2-tag", "word&prev1-tag&next1-usual"),
    *("word-classes&next1-usual&next2-usual", "word-classes&v-tag&last-type"),
    "form-usual&next1-shape&next1-usual",
)


class Pos(TreebankTask):
    """Give each word its part of speech (UPOS), from the words alone and the tagger's earlier decisions.

    A case is a window of five words, the focus word's morphology, and the clause so far (Cardie 1996).
    A word that had no tag also gets a lemma and FEATS, learned from the same treebank.
    """

    name = "pos"

    def __init__(self, language: LanguageOption = "en") -> None:
        super().__init__(language)

    @property
    def recommended(self) -> str:
        return (
            "ambiguity(word, [prev1, next1, next2]) | ambiguity(form)"
            f" | guess(pairs={json.dumps(_PAIRS)}, passes=5, averaged=3, least=0.05, keep=[word-classes])"
            " | uniform + 8*focus(guess) -> knn(k=40, vote=exponential, decay=0.5)"
        )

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

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        answers = tag(part, model, write=True)
        if answers and proba:
            write_share([word for one in part.sentences for word in one.words], answers, "UposShare")
        return part.conllu()


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pos]
