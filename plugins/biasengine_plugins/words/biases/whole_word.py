"""A word as one feature."""

from biasengine.plugin import Batch, hookimpl, needs
from biasengine_plugins.words.word import lemmas_of, with_constituents


@needs("words")
def whole_word(cases: Batch) -> Batch:
    """Put one feature, `word`, in place of a word's segments, for a metric such as `edit_distance`."""
    described = [{"word": word.part(str(word), "word")} for word in lemmas_of(cases)]
    return with_constituents(cases, described)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [whole_word]
