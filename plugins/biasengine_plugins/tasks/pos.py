"""Part-of-speech tagging."""

import json
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from biasengine.plugin import Answers, Batch, CaseBase, Ints, Predictor, State, Symbols, hookimpl, notice
from biasengine_plugins.parser.task import LanguageOption, TreebankTask
from biasengine_plugins.tagging import history, morphology
from biasengine_plugins.tagging.tagger import analyses, usual_classes, word_cases, write_share
from biasengine_plugins.treebank import COLUMNS, Treebank

_LEMMA, _UPOS, _FEATS = map(COLUMNS.index, ("lemma", "upos", "feats"))
_PAIRS = (
    *("prev1&word", "word&next1", "prev1-tag&word", "word&next1-usual", "word&next1-usual&next2-usual"),
    *("prev1-tag&prev2-tag", "prev1-tag&next1-usual", "next1-usual&next2-usual"),
    *("word-classes&prev1", "word-classes&prev1-tag", "word-classes&next1", "word-classes&next1-classes"),
    *("word-classes&shape", "word-classes&suffix2", "form-classes&capitals"),
    *("shape&capitals&prev1-tag", "prev1-shape&shape&next1-shape"),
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
            f" | guess(pairs={json.dumps(_PAIRS)}, passes=4)"
            ' | uniform + 8*focus(guess) + focus("guess-*", prev1-tag, next1-usual)'
            ' | keep("guess*", word-classes, prev1-tag, next1-usual)'
            " -> knn(k=15, vote=exponential, decay=0.5)"
        )

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        return word_cases(part, solved)

    def solve(self, cases: CaseBase, classify: Callable[[Batch], Answers]) -> Answers:
        """Tag word i of all sentences together. Whatever the cases say of earlier tags is thrown away."""
        batch, parts = cases.batch, list[tuple[Ints, Answers]]()
        if absent := [name for name in history.FEATURES if name not in batch.names]:
            batch = batch.with_columns([*batch.names, *absent])
        if not len(cases):
            return classify(batch)
        if len(cases) > 1 and "position" not in cases.carried:
            notice("these cases do not know their sentences, so they are tagged without any earlier tags")

        def decide(rows: Ints, earlier: Mapping[str, Symbols]) -> Symbols:
            answers = classify(batch.take(rows).with_values(earlier))
            parts.append((rows, answers))
            return answers.predictions

        # Equal sentences get equal tags, so they may share a history. A lone case has none.
        position = np.nan_to_num(cases.carry("position").numbers()).astype(np.int64)
        history.walk(cases.carry("sentence").distinct()[1], position, batch.column("word"), decide)
        return Answers.gather(parts)

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        return {"lookup": usual_classes(training, problems, "word")}

    def learn(self, parts: Iterable[Treebank], state: State) -> State:
        return morphology.learn((sentence for part in parts for sentence in part.sentences), state)

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        words = [word for sentence in part.sentences for word in sentence.words]
        if words:
            answers = model.predict(self.extract(part, solved=False))
            for word, (lemma, tag, feats) in zip(words, analyses(part, answers, model), strict=True):
                cells = word.line.split("\t")  # once, where `Word.write` would for each column
                if not word.upos:
                    cells[_LEMMA] = word.lemma or lemma
                    cells[_FEATS] = cells[_FEATS].strip("_") or feats or "_"
                cells[_UPOS] = tag
                word.line = "\t".join(cells)
            if proba:
                write_share(words, answers, "UposShare")
        return part.conllu()


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pos]
