"""Any class from a word's form, or a bare lexicon."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from biasengine.plugin import (
    Case,
    CaseBase,
    Classes,
    InputError,
    Predictor,
    Rows,
    Symbols,
    TableColumns,
    choices,
    hookimpl,
)
from biasengine_plugins.tasks.table import Table
from biasengine_plugins.words.word import Segments, Word, doubt_segments, segments_option


@dataclass(eq=False)
class WordTable(Table):
    """Give a word's class, such as its gender or its stress; or only say how familiar it is.

    It reads tables with a column `word`. A case has the word's segments `c1`, `c2`, … as its features, and
    the other columns as context, at the distance 0. The class is the one that `--class` names, or else the
    last that is not called `frequency`, `freq` or `count`. Without one, or under `--class none`, the words
    are a lexicon, whose plan is `wordlike`.

    The input comes back as a table's does; from a lexicon, with a column `familiarity`.
    """

    name = "word"

    word_column: Annotated[str, "The column that holds the word."] = "word"
    segments: Segments = "graphemes"

    def __post_init__(self) -> None:
        self.table_columns = TableColumns((self.word_column,), "", format="tsv", takes_others=True)

    def options_for(self, part: Rows) -> Mapping[str, str]:
        return segments_option(part.cases.batch, self.word_column)

    @property
    def recommended(self) -> str:
        return "r2l | biasengine.word_shape | biasengine.attention -> knn(k=50, vote=biasengine.exponential)"

    def recommended_for(self, cases: CaseBase) -> str:
        return "biasengine.wordlike" if cases.classes.is_classless else self.recommended

    def extract(self, part: Rows, solved: bool) -> CaseBase:
        cases = part.cases if part.cases.batch.of_words else self._words(part)
        if solved and not cases.classes.labels:
            return replace(
                cases, classes=replace(Classes.classless(len(cases)), weights=cases.classes.weights)
            )
        return super().extract(replace(part, cases=cases), solved)

    def _words(self, part: Rows) -> CaseBase:
        """The rows of a table, with the word's segments in place of its column."""
        table, spaced = part.cases, self.segments == "spaces"
        if self.word_column not in (names := table.batch.names):
            hint = f"Name the words' column with --word-column. {choices(self.word_column, names, 'columns')}"
            raise InputError(f"there is no column `{self.word_column}`", hint, file=part.file)
        names += self.table_columns.features if self.table_columns else ()  # a lexicon's items may lack some
        others = {name: table.batch.column(name) for name in names if name != self.word_column}
        for name in filter(re.compile("[cr][0-9]+").fullmatch, others):
            hint = "Rename it, or leave it out with --ignore."
            raise InputError(f"the column `{name}` has the name of a segment", hint, file=part.file)
        texts, words = table.batch.column(self.word_column), []
        for row, text in enumerate(texts):
            try:
                words.append(Word.of(text, spaced))
            except InputError as error:
                error.file, error.line = part.file, part.lines[row] if part.lines else None
                raise
        doubt_segments(texts.tolist(), spaced, part.file, "word")
        batch = CaseBase.of([Case(constituents=word.constituents()) for word in words]).batch
        carried = {"text": Symbols.of(map(str, words)), **table.carried, self.word_column: texts}
        return replace(table, batch=batch.with_features(others, 0), carried=carried)

    def write(self, part: Rows, model: Predictor, proba: bool) -> str:
        part = replace(part, cases=self.extract(part, solved=False))
        if part.render is None or list(model.classes) != Classes.classless(0).names:
            return super().write(part, model, proba)
        familiarity = model.predict(part.cases.unsolved()).familiarity
        return part.render({"familiarity": [f"{number:.6g}" for number in familiarity.tolist()]})


@hookimpl
def biasengine_tasks() -> list[object]:
    return [WordTable]
