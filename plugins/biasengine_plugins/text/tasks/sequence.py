"""Tagging with any labels."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Answers,
    Batch,
    CaseBase,
    Classes,
    Floats,
    Ints,
    Predictor,
    Symbols,
    Task,
    hookimpl,
    notice,
)
from biasengine_plugins.tagging import names, spans
from biasengine_plugins.tagging.common import in_groups, usual_classes, winning_shares
from biasengine_plugins.tagging.history import TWO_TAGS
from biasengine_plugins.tagging.pairs import distinct_pairs
from biasengine_plugins.tagging.tokens import Tokens
from biasengine_plugins.tagging.walk import reading_order
from biasengine_plugins.tagging.window import Window, pattern

_SENTENCES_IN_A_PASSAGE = 10
_PATTERN_LENGTH = 8
_INSIDE = "I-"
"""How the label `I` is stored where it marks spans, to tell it from a tag that happens to be called `I`."""
_PLAN = """ambiguity(word, [prev1, next1, next2, name-last]) | ambiguity(form) | ambiguity(name)
    | guess(pairs=["prev1 & word shape", "word shape & next1", "prev1-tag & word prev2-tag next1-usual",
    "word-classes & prev1-tag shape", "form-classes & capitals", "shape & capitals & prev1-tag",
    "prev1-shape & shape & next1-shape", "prev1-tag & shape & next1-shape & next2-shape",
    "prev1-tag enclosed & word & next1-shape", "prev1-tag prev2 enclosed & prev1 & shape",
    "shape & next1 & next2 next2-shape", "name-size name-last-classes enclosed & prev1-tag",
    "enclosed & prev1-tag & word"], passes=6, averaged=4, dropout=0.3, least=0.05,
    keep=[word-classes, prev1-tag]) | uniform + 8*focus(guess) -> knn(k=15, vote=exponential, decay=0.5)"""


class Sequence(Task):
    """Give each token a label, from its neighbours and the labels before it (Daelemans et al. 1996).

    The input has a token to a line: the word first, the label last, and further features between. Labels
    that mark spans, as BIO and BILOU do, come out well formed and are scored by span.
    """

    name = "sequence"
    reads = "tokens"
    recommended = _PLAN

    def __init__(
        self,
        scheme: Annotated[
            spans.Scheme | None, "How labels mark spans. Default: as in the training file."
        ] = None,
    ) -> None:
        self.scheme = scheme

    def options_for(self, part: Tokens) -> Mapping[str, str]:
        if not part.labels:
            return {}
        first = np.zeros(len(part.labels), bool)
        first[np.cumsum([0, *part.lengths[:-1]])] = True
        scheme = spans.scheme_of(Symbols.of(part.labels), first)
        return {"scheme": scheme} if scheme else {}

    def extract(self, part: Tokens, solved: bool) -> CaseBase:
        window = Window(part.columns[0], part.lengths)
        labels = Symbols.of(part.labels or ()) if solved else None
        if labels is not None and spans.are_spans(labels.distinct()[0]):
            first, scheme = window.first, self.scheme
            labels = spans.in_scheme(labels, first, scheme) if scheme else spans.as_bio(labels, first)
        cases = _cases(part, window, labels)
        numbers = part.first_sentence + np.arange(len(part.lengths))
        passages = Symbols.of((numbers - 1) // _SENTENCES_IN_A_PASSAGE + 1)[window.sentence]
        cases = replace(cases, carried={**cases.carried, "passage": passages})
        return window.identified(cases, window.place >= 0, list(map(str, numbers)), part.documents)

    def stored_classes(self, cases: CaseBase) -> Classes:
        classes = in_groups(cases)
        if self.scheme not in (None, "bio") or not spans.are_spans(classes.names):
            return classes
        return replace(classes, labels=tuple((_INSIDE,) if one == ("I",) else one for one in classes.labels))

    def adapt(self, cases: Batch, case: Ints, classes: Symbols) -> Symbols:
        """A stored `I-PER` votes for `B-PER` where the word before is in no span of that kind."""
        if self.scheme in ("ioe1", "ioe2"):
            return classes
        pairs, places = distinct_pairs(cases.column("prev1-tag")[case], classes)
        return Symbols.of([_vote(previous, stored) for previous, stored in pairs])[places]

    def solve(self, cases: CaseBase, classify: Callable[[Batch], Answers]) -> Answers:
        answers = TWO_TAGS.solve(cases, classify)
        if not self.scheme or not len(cases) or "position" not in cases.carried:
            return answers
        # Whether a word ends its span is known only once the next has its label.
        order, first = reading_order(cases)
        return _renamed(
            answers, spans.in_scheme(answers.predictions[order], first, self.scheme)[order.argsort()]
        )

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        return {"lookup": usual_classes(training, problems, "word")}

    def scores(
        self, training: CaseBase, cases: CaseBase, predictions: Symbols
    ) -> Mapping[str, tuple[Floats, Floats]]:
        if not spans.are_spans(training.classes.names):
            return {}
        order, first = reading_order(cases)
        truth, back = cases.classes.texts(), order.argsort()
        right, true, found = (each[back] for each in spans.counts(truth[order], predictions[order], first))
        return {
            "span_f1": (2 * right, true + found),
            "span_precision": (right, found),
            "span_recall": (right, true),
        }

    def write(self, part: Tokens, model: Predictor, proba: bool) -> str:
        if not part.places:
            return part.with_columns()
        if part.labels is None and len(part.columns) > 1 and set(part.columns[-1]) <= set(model.classes):
            notice(f"{part.file}: the last column is read as a feature, but holds labels. Is one missing?")
        # Making an id for each token, as `extract` does, would add a tenth to the time.
        answers = model.predict(_cases(part, Window(part.columns[0], part.lengths), None), votes=proba)
        shares = [[f"{share:.3f}" for share in winning_shares(answers).tolist()]] if proba else []
        return part.with_columns(answers.predictions.tolist(), *shares)


def _renamed(answers: Answers, predictions: Symbols) -> Answers:
    """`answers` with other `predictions`. Each changes places in the votes with the one that it replaces."""
    case = np.repeat(np.arange(len(answers)), np.diff(answers.starts))
    vocabulary = predictions.vocabulary
    voted, old = (each.codes_in(vocabulary, add=True) for each in (answers.voted, answers.predictions[case]))
    new = predictions.codes[case]
    voted = np.where(voted == old, new, np.where(voted == new, old, voted))
    return replace(answers, predictions=predictions, voted=Symbols(voted, vocabulary))


def _vote(previous: str, stored: str) -> str:
    if stored == "I":
        return stored
    return spans.well_formed(previous, "I" if stored == _INSIDE else stored)


def _cases(part: Tokens, window: Window, labels: Symbols | None) -> CaseBase:
    """All tokens as cases. Without `labels`, the earlier labels are left for the tagger to fill in."""
    features = window.features()
    features |= window.around(features["shape"], "-shape")
    features["prefix4"] = window.affix(slice(4))
    features["pattern"] = window.of_form(lambda form: pattern(form[:_PATTERN_LENGTH]))
    features |= window.around(window.word, reach=3)
    for number, values in enumerate(part.columns[1:], 2):
        column = features[f"column{number}"] = window.column(values)
        features |= window.around(column, f"-column{number}", 1)
    features |= names.name_features(window) | {"enclosed": names.enclosed(window)}
    if labels is None:
        features |= dict.fromkeys(TWO_TAGS.names, window.word.where(window.place < 0))
    else:
        features |= TWO_TAGS.given(window.word, labels, window.first)
    return window.cases(features, labels, window.place >= 0)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Sequence]
