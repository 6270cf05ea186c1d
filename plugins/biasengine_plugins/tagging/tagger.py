"""What `pos` and `semclass` share, and tagging on behalf of other tasks."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from biasengine.plugin import Answers, CaseBase, InputError, Predictor, Symbols
from biasengine_plugins.tagging import history
from biasengine_plugins.tagging.morphology import analyse
from biasengine_plugins.tagging.window import Window
from biasengine_plugins.treebank import Treebank, Word, blinded

if TYPE_CHECKING:
    from biasengine import Model

_HINT = "Give --tagger a model from `biasengine fit --task pos`."


def word_cases(part: Treebank, solved: bool) -> CaseBase:
    """The cases of `pos`. Solved ones have the treebank's earlier tags; others wait for the tagger's."""
    window = Window(part.sentences)
    tags = Symbols.of([word.column("upos") if solved else "" for word in window.words])
    if not solved:
        return window.cases(window.features() | dict.fromkeys(history.FEATURES, tags), None, ~tags.present)
    require_classes(part, tags, "a UPOS tag")
    return window.cases(window.features() | window.history(window.word, tags), tags, tags.present)


def tag(part: Treebank, path: Path) -> None:
    """Give the words the lemmas, tags and FEATS that a `pos` model finds. Their lines stay as they are."""
    try:
        status = Path(path).stat()
    except OSError as error:
        raise InputError(f"the tagger cannot be read: {error.strerror}", _HINT, file=str(path)) from error
    model = _load(Path(path), (status.st_ino, status.st_mtime_ns, status.st_size))
    if words := [word for sentence in part.sentences for word in sentence.words]:
        answers = model.predict(word_cases(part, solved=False))
        for word, (lemma, upos, feats) in zip(words, analyses(part, answers, model), strict=True):
            word.lemma, word.upos, word.feats = lemma, upos, blinded(word.form, feats)


@functools.lru_cache(maxsize=2)
def _load(path: Path, version: object) -> "Model":
    """`version` is part of the cache's key, so that a model that was fitted again is read again."""
    from biasengine import Model

    model = Model.load(path)
    if (task := model.options["task"].rpartition(".")[2]) != "pos":
        raise InputError(f"this is a model of the task `{task}`, not a tagger", _HINT, file=str(path))
    return model


def analyses(part: Treebank, answers: Answers, model: Predictor) -> Iterator[tuple[str, str, str]]:
    """Each word's lemma, tag and FEATS, given a tagger's answers for all words of `part`."""
    tags = iter(answers.predictions)
    for sentence in part.sentences:
        forms = [word.form for word in sentence.words]
        yield from analyse(model.task_state, forms, [next(tags) for _ in forms])


def require_classes(part: Treebank, classes: Symbols, what: str) -> None:
    """Refuse a file that begins without annotation. A later part may be too short to have any."""
    if len(classes) and not classes.present.any() and part.sentences[0].line <= 1:
        raise InputError(
            f"no word has {what} to learn from",
            "Fit and evaluate on an annotated treebank. For answers on other text, use `biasengine predict`.",
            file=part.file,
        )


def usual_classes(training: CaseBase, problems: CaseBase, feature: str) -> Symbols:
    """For each problem case, the commonest class of its `feature`; for a new one, that of the rarest."""
    values, places = training.batch.column(feature).distinct()
    classes = training.classes.tidied()
    counts = np.zeros((len(values) + 1, len(classes.labels)), np.int32)
    np.add.at(counts, (places, classes.codes), 1)
    totals = counts[:-1].sum(axis=1)
    counts[-1] = counts[:-1][totals == totals.min()].sum(axis=0)
    place = {value: number for number, value in enumerate(values)}
    asked, where = problems.batch.column(feature).distinct()
    usual = counts[[place.get(value, -1) for value in asked]].argmax(axis=1)
    return Symbols.of(np.array(classes.names, object)[usual[where]])


def write_share(words: Sequence[Word], answers: Answers, key: str) -> None:
    """Put each answer's share of the vote in the MISC column."""
    classes, places = answers.predictions.distinct()
    for word, share in zip(words, answers.shares(classes)[np.arange(len(words)), places], strict=True):
        word.write_misc(key, f"{share:.3f}")
