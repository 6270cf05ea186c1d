"""Annotated text for the terminal, as HTML and as JSON. Each is written as the sentences arrive."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from biasengine.core.errors import visible_lines
from biasengine.model.annotating import LinkedSentence, Phrase
from biasengine.plugin.pipelines import AnnotatedWord
from biasengine.report.terminal import json_text

_COLOURS = (34, 32, 35, 36, 33, 31)
"""ANSI's codes, which the chains take in turn."""
_HUES = 8
_STYLE = "".join(
    [
        ".annotated{white-space:pre-wrap;max-width:46em;font:1.05rem/2 system-ui,sans-serif}",
        ".annotated mark{color:#111;padding:.1em .2em;border-radius:.3em}",
        ".annotated a{color:inherit;text-decoration:underline dotted}",
        ".annotated sub{opacity:.75;user-select:none}.annotated :target{outline:2px solid}",
        *(f".annotated .c{n}{{background:hsl({n * 135 % 360},85%,85%)}}" for n in range(_HUES)),
    ]
)
_PAGE_START = (
    '<!doctype html>\n<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    "<title>Annotated text</title></head><body>\n<p>Phrases with one number stand for the same thing."
    " An underlined word is a link: point at it to see where it leads.</p>\n"
)


def _marked(
    linked: LinkedSentence,
    between: Callable[[str], str],
    word_as: Callable[[AnnotatedWord], str],
    brackets: Callable[[int], tuple[str, str]],
) -> str:
    """A sentence with each word and the text between words rewritten, and each mention in brackets."""
    opening, closing = defaultdict[int, str](str), defaultdict[int, str](str)
    for mention in sorted(linked.mentions.values(), key=lambda one: one.phrase.end - one.phrase.start):
        before, after = brackets(mention.chain)
        opening[mention.phrase.start] = before + opening[mention.phrase.start]
        closing[mention.phrase.end] += after
    pieces: list[str] = []
    done = linked.start
    for word in linked.sentence.words:
        gap = linked.sentence.text[done - linked.start : word.start - linked.start]
        pieces += between(gap), opening.pop(word.start, ""), word_as(word), closing.pop(word.end, "")
        done = word.end
    return "".join(pieces)


def _notes(linked: LinkedSentence) -> dict[int, str]:
    """For each word whose link no chain shows: where it attaches, or that it has no antecedent."""
    return {
        word.id: f"→{phrase.head.text if phrase else 'none'}"
        for word, link, phrase in linked.links
        if bool(phrase) != link.corefers
    }


def as_text(sentences: Iterable[LinkedSentence], *, colour: bool = False) -> Iterator[str]:
    """The text with each mention as `[she]#1`, and any other link as `on(→notes)`."""

    def painted(text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    def brackets(chain: int) -> tuple[str, str]:
        code = _COLOURS[(chain - 1) % len(_COLOURS)]
        return painted("[", code), painted(f"]#{chain}", code)

    def one(linked: LinkedSentence) -> str:
        notes = {id: painted(f"({visible_lines(note)})", 2) for id, note in _notes(linked).items()}
        return _marked(linked, visible_lines, lambda w: visible_lines(w.text) + notes.get(w.id, ""), brackets)

    started = False
    for linked in sentences:
        yield "\n\n" * (started and linked.sentence.document is not None) + one(linked)
        started = True
    yield "\n" * started


def as_html(sentences: Iterable[LinkedSentence], *, page: bool = True) -> Iterator[str]:
    """The text with its chains in colour, and its links as links. Unless `page`, it is a part of a page."""
    yield _PAGE_START * page + f"<style>{_STYLE}</style>\n"
    documents = 0
    for linked in sentences:
        if linked.sentence.document is not None:
            # The last two classes keep a notebook's MathJax from reading the text as formulas.
            yield "</div><hr>\n" * bool(documents) + '<div class="annotated tex2jax_ignore mathjax_ignore">'
            documents += 1
        yield _html_sentence(linked, f"d{documents}")
    yield "</div>\n" * bool(documents) + "</body></html>\n" * page


def _escaped(text: str) -> str:
    return html.escape(visible_lines(text))


def _html_sentence(linked: LinkedSentence, document: str) -> str:
    notes, links = _notes(linked), {word.id: (link, phrase) for word, link, phrase in linked.links}

    def word_as(word: AnnotatedWord) -> str:
        link, phrase = links.get(word.id, (None, None))
        own = f'id="{document}-{word.start}"'
        note = f"<sub>{_escaped(notes[word.id])}</sub>" if word.id in notes else ""
        if not (link and phrase):
            title = _escaped(", ".join(word.labels.values()))
            return f'<span {own} title="{title}">{_escaped(word.text)}</span>{note}'
        title = _escaped(f"{link.task}: {phrase.text} ({link.share:.0%})")
        target = f"#{document}-{phrase.head.start}"
        return f'<a {own} href="{target}" title="{title}">{_escaped(word.text)}</a>{note}'

    return _marked(
        linked, _escaped, word_as, lambda n: (f'<mark class="c{n % _HUES}">', f"<sub>{n}</sub></mark>")
    )


def sentence_json(linked: LinkedSentence) -> dict[str, Any]:
    """A sentence with its words, links and mentions, as plain lists and dictionaries."""
    sentence = linked.sentence
    mentions = sorted(linked.mentions.items())
    start, end = sentence.words[0].start, sentence.words[-1].end
    return {
        "id": sentence.id,
        "start": start,
        "end": end,
        "text": sentence.text[start - linked.start :],
        "words": [{**_word_json(word), **word.labels} for word in sentence.words],
        "links": [
            {
                "task": link.task,
                "word": _word_json(word),
                "target": phrase and _phrase_json(phrase),
                "share": round(link.share, 3),
            }
            for word, link, phrase in linked.links
        ],
        "mentions": [{"chain": mention.chain, **_phrase_json(mention.phrase)} for _, mention in mentions],
    }


def _word_json(word: AnnotatedWord) -> dict[str, Any]:
    return {"id": word.id, "text": word.text, "start": word.start, "end": word.end}


def _phrase_json(phrase: Phrase) -> dict[str, Any]:
    place = {"sentence": phrase.sentence, "start": phrase.start, "end": phrase.end}
    return {"text": phrase.text, **place, "head": _word_json(phrase.head)}


def as_json(sentences: Iterable[LinkedSentence], **keys: str) -> Iterator[str]:
    """A line of JSON for each document, with its name and its sentences. `keys` are added to each."""
    started = False
    for linked in sentences:
        if (name := linked.sentence.document) is None:
            yield ", "
        else:
            yield "]}\n" * started + json_text({**keys, "document": name, "sentences": []}).removesuffix("]}")
        yield json_text(sentence_json(linked))
        started = True
    yield "]}\n" * started
