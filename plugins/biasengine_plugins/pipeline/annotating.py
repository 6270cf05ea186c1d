"""The pipeline's decisions, as annotated sentences."""

from collections.abc import Sequence

from biasengine.plugin import AnnotatedSentence, AnnotatedWord, Link, Target
from biasengine_plugins.parser.offsets import Excerpt, WrittenSentence
from biasengine_plugins.pipeline.passage import Site
from biasengine_plugins.pipeline.steps import LINKERS, SEMCLASS, Decisions
from biasengine_plugins.treebank import Sentence, Word


def annotated(sentence: Sentence, decisions: Decisions) -> AnnotatedSentence:
    """A tagged sentence with the decisions about its words."""
    written = sentence.excerpt if isinstance(sentence, WrittenSentence) else None
    excerpt = written or _spelt_out(sentence.words)
    words = [
        AnnotatedWord(
            word.id,
            excerpt.text[start - excerpt.start : end - excerpt.start],
            start,
            end,
            _labels(word, decisions),
            [
                Link(linker.name, _target(decision.site), decision.share, linker.corefers)
                for linker in LINKERS
                if (decision := decisions.get(linker.name, {}).get(word))
            ],
        )
        for word, (start, end) in zip(sentence.words, excerpt.spans, strict=True)
    ]
    document = sentence.document if sentence.starts_document and not written else None
    return AnnotatedSentence(sentence.id, excerpt.text, written.start if written else None, words, document)


def _spelt_out(words: Sequence[Word]) -> Excerpt:
    """A sentence of a treebank as running text."""
    spans, start = [], 0
    for word in words:
        spans.append((start, start + len(word.form)))
        start += len(word.form) + word.space_after
    return Excerpt("".join(word.form + " " * word.space_after for word in words)[: spans[-1][1]], 0, spans)


def _labels(word: Word, decisions: Decisions) -> dict[str, str]:
    labels = {"lemma": word.lemma, "upos": word.upos}
    if decision := decisions.get(SEMCLASS, {}).get(word):
        labels[SEMCLASS] = decision.prediction
    return labels


def _target(site: Site | None) -> Target | None:
    if site is None:
        return None
    phrase = site.phrase
    return Target(site.back, phrase.head.id, phrase.start + (phrase.type == "pp"), phrase.end)
