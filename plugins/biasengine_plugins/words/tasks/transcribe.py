"""Transcription: from a word's letters to its symbols."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from biasengine.plugin import (
    Batch,
    Case,
    CaseBase,
    Classes,
    Floats,
    InputError,
    Predictor,
    Rows,
    Symbols,
    TableColumns,
    Task,
    brings,
    hookimpl,
)
from biasengine_plugins.words.word import EMPTY, Segments, Word, doubt_segments, segments_option

_FEWEST_DOUBTED = 5


@brings(lambda: "biasengine.letters")
class Transcribe(Task):
    """Give a word's symbols: its pronunciation, its transliteration or its syllables.

    It reads lexicons, and tables with the columns `word` and `pronunciation`, whose symbols have spaces
    between them. A word's lines make one case, and any of them is right. The bias `letters` makes a row of
    each letter. The scores are the share of words without an error, and `symbol-error-rate`.

    A lexicon comes back as a lexicon, and a table with the columns `prediction` and `unseen`: the word's
    letters that no stored word has. `--proba` adds the prediction's share of the vote.
    """

    name = "transcribe"
    table_columns = TableColumns(
        ("word", "pronunciation"),
        "pronunciation",
        format="lexicon",
        suffixes=(".txt", ".tsv"),
        synonyms={"pronunciation": ("ipa", "transcription", "phonemes")},
    )
    open_classes = shows_error_rates = True

    def __init__(self, segments: Segments = "graphemes") -> None:
        self.spaced = segments == "spaces"

    def options_for(self, part: Rows) -> Mapping[str, str]:
        return segments_option(part.cases.batch, "word")

    @property
    def recommended(self) -> str:
        return (
            "biasengine.letters | biasengine.vowel_context | biasengine.attention(by=letter)"
            " -> knn(k=40, vote=exponential) -> biasengine.best_sequence -> biasengine.sound_pattern"
            " -> biasengine.recall"
        )

    def case(self, word: str, *pronunciations: str, weight: float = 1.0) -> Case:
        """Make the case of one word.

        Parameters
        ----------
        word
            The word as it is spelt.
        *pronunciations
            Each right answer, with spaces between its symbols, for a case that is to be stored or scored.
        weight
            How often the word was met.

        Examples
        --------
        >>> Transcribe().case("read", "r iː d", "r ɛ d").options
        ('r iː d', 'r ɛ d')
        """
        spelt = Word.of(word, self.spaced)
        options = list(dict.fromkeys(str(Word.of(text, True, "pronunciation")) for text in pronunciations))
        if EMPTY in spelt.units or any(EMPTY in text.split() for text in options):
            raise InputError(
                f"`{EMPTY}` stands for no symbol, so it cannot be one", "Delete it, or replace it."
            )
        class_ = options[0] if len(options) == 1 else options or None
        return Case(constituents=spelt.constituents(), class_=class_, text=str(spelt), weight=weight)

    def extract(self, part: Rows, solved: bool) -> CaseBase:
        table = part.cases
        if table.batch.of_words:  # from a case file
            return table
        texts, cases = table.batch.column("word").tolist(), []
        for row, text in enumerate(texts):
            try:
                cases.append(self.case(text, *table.classes[row] or ()))
            except InputError as error:
                error.file, error.line = part.file, part.lines[row] if part.lines else None
                raise
        doubt_segments(texts, self.spaced, part.file, "word")
        words = CaseBase.of(cases)
        carried = {**table.carried, "word": words.carry("text"), "text": words.carry("text")}
        classes = replace(words.classes, weights=table.classes.weights)
        return replace(table, batch=words.batch, classes=classes, carried=carried)

    def gather(self, cases: CaseBase) -> CaseBase:
        """One case for each word, with all its pronunciations and the sum of their weights."""
        _, first, word = np.unique(cases.batch.fingerprint, return_index=True, return_inverse=True)
        if len(first) == len(cases):
            return cases
        options: list[dict[str, None]] = [{} for _ in first]
        for case, own in enumerate(word.tolist()):
            options[own] |= dict.fromkeys(cases.classes[case] or ())
        order, weights = first.argsort(), cases.classes.weights
        kept, labels = cases.take(first[order]), [tuple(options[own]) for own in order.tolist()]
        classes = replace(
            Classes.of(labels),
            weights=None if weights is None else np.bincount(word, weights)[order].astype(float),
        )
        return replace(kept, classes=classes)

    def check(self, training: CaseBase) -> None:
        texts = [text for label in training.classes.labels for text in label]
        is_long = 2 * sum(len(text) > 2 for text in texts) > len(texts) >= _FEWEST_DOUBTED
        if (
            is_long
            and not any(" " in text for text in texts)
            and training.batch.present.sum() > 2 * len(training)
        ):
            hint = "Give the word first, then symbols as in `k æ t`. For one class, give --task word."
            raise InputError("no pronunciation has a space, so each would be a single symbol", hint)

    def write(self, part: Rows, model: Predictor, proba: bool) -> str:
        if part.render is None:
            raise InputError("answers cannot be written back in this format", "Add --json.")
        answers = model.predict(self.extract(part, solved=False).unsolved())
        unseen = [""] * len(answers) if answers.unseen is None else answers.unseen.tolist()
        columns = {"prediction": answers.predictions.tolist(), "unseen": unseen}
        if proba:
            votes = (answers.votes(case).values() for case in range(len(answers)))
            columns["p(prediction)"] = [f"{max(own) / sum(own) if own else 1:.6g}" for own in votes]
        return part.render(columns)

    def default(self, cases: Batch, commonest: str) -> Symbols:
        return Symbols.of([EMPTY] * len(cases))

    def error_rates(
        self, training: CaseBase, cases: CaseBase, predictions: Symbols
    ) -> Mapping[str, tuple[Floats, Floats]]:
        """`symbol_error_rate`: the edits to the nearest right answer, per symbol of that answer."""
        from rapidfuzz.distance.Levenshtein import distance

        marks = np.zeros((len(cases), 2))
        for case, prediction in enumerate(predictions):
            options = [text.split() for text in cases.classes[case] or ()]
            marks[case] = min(((distance(prediction.split(), own), len(own)) for own in options), default=0)
        return {"symbol_error_rate": (marks[:, 0], marks[:, 1])}


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Transcribe]
