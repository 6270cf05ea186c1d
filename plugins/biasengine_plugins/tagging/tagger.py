"""The part-of-speech tagger, as other tasks use it."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from biasengine.plugin import Answers, Bools, CaseBase, InputError, Predictor, State, Symbols
from biasengine_plugins.tagging.common import require_classes
from biasengine_plugins.tagging.history import CLAUSE
from biasengine_plugins.tagging.morphology import analyse, learn
from biasengine_plugins.tagging.window import TreebankWindow
from biasengine_plugins.treebank import COLUMNS, Treebank, blinded

if TYPE_CHECKING:
    from biasengine import Model

_LEMMA, _UPOS, _FEATS = map(COLUMNS.index, ("lemma", "upos", "feats"))
_HINT = "Give --tagger a model from `biasengine fit --task pos`."
_SURE = "6"
"""The `guess-lead` of a guess that is all but certain."""
_SURE_CASES_KEPT = 20_000


def _unsolved_cases(window: TreebankWindow) -> CaseBase:
    """The cases of `pos` for all words, without ids. The tagger fills in their earlier tags."""
    nil = window.word.where(window.place < 0)
    return window.cases(window.features() | dict.fromkeys(CLAUSE.names, nil), None, ~nil.present)


def word_cases(part: Treebank, solved: bool) -> CaseBase:
    """The cases of `pos`. If `solved`, just the words that have a tag, with the treebank's earlier tags."""
    window = TreebankWindow(part.sentences)
    if not solved:
        return window.named(_unsolved_cases(window), window.place >= 0)
    cases, tagged = _solved_cases(part, window)
    return window.named(cases, tagged)


def _solved_cases(part: Treebank, window: TreebankWindow) -> tuple[CaseBase, Bools]:
    """The cases, without ids, and which words they are."""
    tags = Symbols.of([word.column("upos") for word in window.words])
    require_classes(part, tags, "a UPOS tag")
    features = window.features() | CLAUSE.given(window.word, tags, window.first)
    return window.cases(features, tags, tags.present), tags.present


def fit_tagger(parts: Sequence[Treebank], model: "Model") -> "Model":
    """Fit a small tagger to a treebank, and tag that treebank as if it were new text.

    Each word gets the tag that a linear model gives it which saw nothing of its document, and the lemma and
    FEATS that go with that tag. The words' lines stay as they are. The model forgets most of the cases whose
    tag was beyond doubt, since the few that it keeps give the same votes.

    Parameters
    ----------
    parts
        The annotated sentences.
    model
        A new model of the task `pos`.

    Returns
    -------
    Model
        That model, fitted. Its cases have no ids.
    """
    window = TreebankWindow(whole := [sentence for part in parts for sentence in part.sentences])
    cases, tagged = _solved_cases(Treebank(whole, parts[0].file), window)
    documents = Symbols.of([sentence.document for sentence in whole])[window.sentence[tagged]]
    provenance = replace(cases.provenance, options=model.options, task_state=learn(parts, None))
    cases = replace(cases, carried={**cases.carried, "document": documents}, provenance=provenance)
    rows = model.fit(cases).rows
    tags = rows.column("guess")
    if not tagged.all():
        every = model.predict(_unsolved_cases(window)).predictions
        codes = every.codes_in(tags.vocabulary, add=True).copy()
        codes[tagged] = tags.codes
        tags = Symbols(codes, tags.vocabulary)
    _set_tags(window, tags, model.task_state)
    sure = np.flatnonzero(rows.column("guess-lead") == _SURE)
    spare = sure[cases.batch.take(sure).fingerprint.argsort(kind="stable")[_SURE_CASES_KEPT:]]
    return model.remove((spare + 1).tolist())


def tag(part: Treebank, model: Predictor | Path, *, write: bool = False) -> Answers | None:
    """Give the words the lemmas, tags and FEATS that a tagger finds.

    Parameters
    ----------
    part
        The sentences. Only the words' forms are read.
    model
        A model of the task `pos`, or its file.
    write
        Whether to put the tags in the words' lines too. A word that had no tag also gets a LEMMA and FEATS
        there, where it has none.

    Returns
    -------
    Answers or None
        The answer for each word, if there are words.
    """
    tagger = _opened(Path(model)) if isinstance(model, str | Path) else model
    window = TreebankWindow(part.sentences)
    if not window.words:
        return None
    answers = tagger.predict(_unsolved_cases(window))
    _set_tags(window, answers.predictions, tagger.task_state, write)
    return answers


def write_tags(part: Treebank, tagger: Predictor, votes: bool) -> Answers:
    """Write the lines as `tag` does, for words that nothing will read afterwards."""
    window = TreebankWindow(part.sentences)
    answers = tagger.predict(_unsolved_cases(window), votes=votes)
    tags, needs_analyses = answers.predictions, not all(word.upos for word in window.words)
    _write_lines(window, tags, *analyse(tagger.task_state, window, tags) if needs_analyses else ((), ()))
    return answers


def _write_lines(window: TreebankWindow, tags: Symbols, lemmas: Sequence[str], feats: Sequence[str]) -> None:
    for place, (word, upos) in enumerate(zip(window.words, tags, strict=True)):
        cells = word.line.split("\t", _FEATS + 1)  # once, where `Word.write` would for each column
        if not word.upos:
            cells[_LEMMA] = word.lemma or lemmas[place]
            cells[_FEATS] = cells[_FEATS].strip("_") or feats[place] or "_"
        cells[_UPOS] = upos
        word.line = "\t".join(cells)


def _set_tags(window: TreebankWindow, tags: Symbols, morphology: State, write: bool = False) -> None:
    analyses = analyse(morphology, window, tags)
    if write:
        _write_lines(window, tags, *analyses)
    for word, upos, lemma, feats in zip(window.words, tags, *analyses, strict=True):
        word.lemma, word.upos, word.feats = lemma, upos, blinded(word.form, feats)


def tagger_summary(path: Path) -> str:
    """What a tagger's answers depend on, whichever release wrote its file: its plan, seed and cases."""
    model = _opened(path)
    cases = model.cases
    rows = zip(cases.batch.fingerprint.tolist(), cases.classes.codes.tolist(), strict=True)
    return repr(
        (model.expression, model.seed, sorted((row, cases.classes.names[code]) for row, code in rows))
    )


def _opened(path: Path) -> "Model":
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"the tagger cannot be read: {error.strerror}", _HINT, file=str(path)) from error
    return _load(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@functools.lru_cache(maxsize=2)
def _load(path: Path, version: object) -> "Model":
    """`version` is part of the cache's key, so that a model that was fitted again is read again."""
    from biasengine import Model

    model = Model.load(path)
    if (task := model.options["task"].rpartition(".")[2]) != "pos":
        raise InputError(f"this is a model of the task `{task}`, not a tagger", _HINT, file=str(path))
    return model
