"""Inflection: from a lemma and its tags to the form."""

import collections
import functools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from biasengine.plugin import (
    Answers,
    Batch,
    Case,
    CaseBase,
    Classes,
    Floats,
    InputError,
    Ints,
    Predictor,
    Rows,
    Symbols,
    TableColumns,
    Task,
    hookimpl,
    notice,
)
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.columns import name_columns
from biasengine_plugins.words.cutting import graphemes, single_tags, sounds
from biasengine_plugins.words.edits import Edit, parse_edit
from biasengine_plugins.words.word import (
    Segments,
    Word,
    doubt_segments,
    lemmas_of,
    segments_option,
    spaces_part_segments,
    tag_sets_of,
    word_case,
)

_LISTED = 5
"""How many words a notice names, and how many other forms `--proba` lists."""
_MOST_FORMS = 500


class Inflect(Task):
    """Give the form of a lemma that its tags ask for: `sing` and `V;PST` give `sang`.

    It reads UniMorph's and Paralex's files, and tables with the columns `lemma`, `form` and perhaps `tags`.
    A case has the lemma's segments `c1`, `c2`, … and each tag as its features. It is stored with the edit
    that gives its form, and votes for what that edit makes of the problem word, if it applies.

    The input comes back with a column `prediction`. `--proba` adds that form's share of the vote, the next
    best forms, and whether the default rule answered: the commonest edit that applies, or else the lemma.
    """

    name = "inflect"
    table_columns = TableColumns(
        ("lemma", "form", "tags"),
        "form",
        optional=("tags",),
        format="unimorph",
        find_names=name_columns,
        synonyms={"lemma": ("lexeme",), "form": ("orth_form", "phon_form"), "tags": ("cell",)},
        missing=("#DEF#", "#MISSING#"),
    )
    open_classes = True
    unit = "lemma"

    def __init__(
        self,
        segments: Segments = "graphemes",
        cutting: Annotated[
            Literal["full", "plain"], "With `plain`, tie bars, length marks and tags' brackets join nothing."
        ] = "full",
        lemmas: Annotated[
            Literal["like_forms", "spelt"], "With `spelt`, only the forms have spaces between their segments."
        ] = "like_forms",
    ) -> None:
        self.spaced, self.plain = segments == "spaces", cutting == "plain"
        self.spelt_lemmas = self.spaced and lemmas == "spelt"

    def options_for(self, part: Rows) -> Mapping[str, str]:
        table = part.cases
        if table.batch.of_words or any(" " in lemma for lemma in table.batch.column("lemma")):
            return segments_option(table.batch, "lemma")
        forms = [label[0] for label in table.classes.labels]
        return {"segments": "spaces", "lemmas": "spelt"} if spaces_part_segments(forms) else {}

    @property
    def recommended(self) -> str:
        # A lemma's own forms come last, and one on which all models agree outweighs the rest.
        return (
            "r2l | biasengine.word_shape | biasengine.attention -> biasengine.piecewise -> biasengine.analogy"
            " -> biasengine.alternation -> biasengine.contrast -> biasengine.comprehension"
            " -> biasengine.vowel_sequence -> biasengine.paradigms(1.3)"
        )

    def case(self, lemma: str, tags: str = "", form: str | None = None, weight: float = 1.0) -> Case:
        """Make the case of one word.

        Parameters
        ----------
        lemma, tags
            The word, and its tags with `;` between them.
        form
            The right answer, for a case that is to be stored or scored.
        weight
            How often the word was met.

        Examples
        --------
        >>> Inflect().case("sing", "V;PST", "sang").text
        'sing → sang (V;PST)'
        """
        word = Word.of(" ".join(sounds(lemma)) if self.spelt_lemmas else lemma, self.spaced, "lemma")
        return word_case(
            word._replace(cut=graphemes(str(word))) if self.plain and not self.spaced else word,
            dict.fromkeys(filter(None, map(str.strip, tags.split(";"))) if self.plain else single_tags(tags)),
            None if form is None else Word.of(form, self.spaced, "form"),
            weight,
        )

    def extract(self, part: Rows, solved: bool) -> CaseBase:
        table = part.cases
        if table.batch.of_words:  # from a case file
            return table
        lemmas, tags = table.batch.column("lemma"), table.batch.column("tags")
        _check_order(lemmas, table.classes, tags, part.file)
        cases = []
        for row, (lemma, tag_text) in enumerate(zip(lemmas, tags, strict=True)):
            label = table.classes[row]
            try:
                cases.append(self.case(lemma, tag_text, label[0] if label else None))
            except InputError as error:
                error.file, error.line = part.file, part.lines[row] if part.lines else None
                raise
        doubt_segments(lemmas.tolist(), self.spaced and not self.spelt_lemmas, part.file, "lemma")
        words = CaseBase.of(cases)
        forms = Symbols.of([case.class_ for case in cases])
        texts = [
            f"{case.text}: {own}" if own else case.text
            for case, own in zip(cases, table.carry("text"), strict=True)
        ]
        carried = {**table.carried, "lemma": lemmas, "form": forms, "tags": tags, "text": Symbols.of(texts)}
        classes = replace(words.classes, weights=table.classes.weights)
        return replace(table, batch=words.batch, classes=classes, carried=carried)

    def gather(self, cases: CaseBase) -> CaseBase:
        """Rows with one lemma and the same tags are each stored, and any of their forms is right for all."""
        cells, forms = cases.batch.fingerprint.tolist(), collections.defaultdict[int, set[str]](set)
        for row, cell in enumerate(cells):
            forms[cell].update(cases.classes[row] or ())
            if len(forms[cell]) > _MOST_FORMS:
                message = (
                    f"`{cases.carry('text')[row]}` is one of over {_MOST_FORMS} forms with the same tags"
                )
                raise InputError(message, "Give each form its tags.")
        own = (cases.classes[row] for row in range(len(cases)))
        labels = Classes.of(
            label and (*label, *sorted(forms[cell].difference(label)))
            for label, cell in zip(own, cells, strict=True)
        )
        return replace(cases, classes=replace(cases.classes, codes=labels.codes, labels=labels.labels))

    def write(self, part: Rows, model: Predictor, proba: bool) -> str:
        if part.render is None:
            raise InputError("answers cannot be written back in this format", "Add --json.")
        cases = self.extract(part, solved=False).unsolved()
        answers = model.predict(cases)
        if answers.by_default.any():
            words = cases.carry("text")[answers.by_default]
            more = f" and {len(words) - _LISTED:,} more" * (len(words) > _LISTED)
            notice(f"no neighbour voted, so the default rule answered for {', '.join(words[:_LISTED])}{more}")
        columns = {"prediction": answers.predictions.tolist()}
        return part.render(columns | _shares(answers) if proba else columns)

    def stored_classes(self, cases: CaseBase) -> Classes:
        firsts = cases.classes.first_options()
        edits = map(_edit_of, lemmas_of(cases.batch), firsts)
        return Classes.plain(Symbols.of([str(edit) for edit in edits]))

    def adapt(self, cases: Batch, case: Ints, classes: Symbols) -> Symbols:
        return _forms_of(cases, tuple(case.tolist()), tuple(classes.tolist()))

    def default(self, cases: Batch, commonest: str) -> Symbols:
        return Symbols.of([str(lemma) for lemma in lemmas_of(cases)])

    def error_rates(
        self, training: CaseBase, cases: CaseBase, predictions: Symbols
    ) -> Mapping[str, tuple[Floats, Floats]]:
        """`over_regularised`: how often a word that needs a rarer edit gets its tags' commonest ("goed")."""
        commonest = _commonest_edits(training)
        rare, regularised = np.zeros((2, len(cases)))
        for row, (lemma, tags) in enumerate(
            zip(lemmas_of(cases.batch), tag_sets_of(cases.batch), strict=True)
        ):
            form = commonest[tags].apply(lemma.units) if tags in commonest else None
            if form and lemma.write(form) not in (cases.classes[row] or ()):
                rare[row], regularised[row] = 1, predictions[row] == lemma.write(form)
        return {"over_regularised": (regularised, rare)}


def _check_order(lemmas: Symbols, forms: Classes, tags: Symbols, file: str | None) -> None:
    """A header or `--names` may give the columns the wrong names."""

    def like_tags(texts: Iterable[str]) -> bool:
        return 2 * sum(";" in text for text in texts) > len(lemmas)

    written = (label[0] for row in range(len(lemmas)) if (label := forms[row]))
    if not like_tags(tags) and (like_tags(written) or like_tags(lemmas)):
        raise InputError(
            "the tags seem to stand in another column: most lemmas or forms hold a `;`",
            "Put tabs between the columns. Name them in their order, with --names or in a first line.",
            file=file,
        )


_remembered_lemmas = functools.lru_cache(maxsize=1)(lemmas_of)
"""A learner asks what votes become many times for one batch."""


@functools.lru_cache(maxsize=2)  # a fit to people asks the same of every plan
def _forms_of(cases: Batch, case: tuple[int, ...], edits: tuple[str, ...]) -> Symbols:
    return Symbols.of(map(_form_of, map(_remembered_lemmas(cases).__getitem__, case), edits))


@functools.lru_cache(maxsize=1 << 16)
def _form_of(lemma: Word, edit: str) -> str:
    """What an edit makes of a lemma; empty if it does not apply. A search asks again for every plan."""
    return lemma.write(parse_edit(edit).apply(lemma.units) or ())


def _edit_of(lemma: Word, form: str) -> Edit:
    return find_edit(lemma.units, Word.of(form, lemma.spaced, "form").units)


@functools.lru_cache(maxsize=1)
def _commonest_edits(training: CaseBase) -> dict[frozenset[str], Edit]:
    """For each set of tags, the edit that the most words have, whatever their weights."""
    counts: dict[frozenset[str], collections.Counter[Edit]] = collections.defaultdict(collections.Counter)
    for row, (lemma, tags) in enumerate(
        zip(lemmas_of(training.batch), tag_sets_of(training.batch), strict=True)
    ):
        counts[tags].update(_edit_of(lemma, form) for form in (training.classes[row] or ())[:1])
    return {tags: max(sorted(edits), key=edits.__getitem__) for tags, edits in counts.items() if edits}


def _shares(answers: Answers) -> dict[str, list[str]]:
    """The columns that `--proba` adds."""
    scores, others = [], []
    for row, prediction in enumerate(answers.predictions):
        votes = answers.votes(row)
        total = sum(votes.values())
        scores.append(f"{votes.pop(prediction) / total:.6g}" if votes else "")
        others.append(
            " | ".join(f"{form} {vote / total:.3g}" for form, vote in list(votes.items())[:_LISTED])
        )
    marks = ["yes" if by_default else "no" for by_default in answers.by_default]
    return {"p(prediction)": scores, "others": others, "by_default": marks}


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Inflect]
