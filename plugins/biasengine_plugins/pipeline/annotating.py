"""The pipeline's decisions, as annotated sentences."""

from collections.abc import Mapping, Sequence

from biasengine.plugin import AnnotatedSentence, AnnotatedWord, Link, Target
from biasengine_plugins.parser.linking import LinkingTask
from biasengine_plugins.parser.steps import Decisions, Site
from biasengine_plugins.treebank import Excerpt, Sentence, Word


def annotated(
    sentence: Sentence, classes: Mapping[Word, str], links: Mapping[LinkingTask, Decisions]
) -> AnnotatedSentence:
    """A tagged sentence with its words' semantic `classes`, and the `links` that each task gave them."""
    written = sentence.excerpt
    excerpt = written or _spelt_out(sentence.words)
    words = [
        AnnotatedWord(
            word.id,
            excerpt.text[start - excerpt.start : end - excerpt.start],
            start,
            end,
            {"lemma": word.lemma, "upos": word.upos}
            | ({"semclass": classes[word]} if word in classes else {}),
            [
                Link(task.name, _target(decision.site), decision.share, task.corefers)
                for task, decisions in links.items()
                if (decision := decisions.get(word))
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


def _target(site: Site | None) -> Target | None:
    if site is None:
        return None
    phrase = site.phrase
    return Target(site.back, phrase.head.id, phrase.start + (phrase.type == "pp"), phrase.end)
