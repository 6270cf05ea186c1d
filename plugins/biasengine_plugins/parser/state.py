"""The parser's state at a word: the phrases so far, under the paper's names, each in long form."""

import functools
from collections import Counter
from collections.abc import Sequence

from biasengine_plugins.parser.chunker import Phrase, chunk
from biasengine_plugins.parser.clauses import divide
from biasengine_plugins.parser.lexicon import Lexicon
from biasengine_plugins.treebank import Sentence, Word, lowered

_CLOSED_CLASSES = ("ADP", "PART", "SCONJ", "CCONJ", "PUNCT")
_STEPS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 40)
_PATH = 4
_ENDING = 3


@functools.lru_cache(maxsize=256)
def coarse(count: int) -> str:
    """A count, rounded down more the larger it is."""
    return str(next(step for step in reversed(_STEPS) if step <= max(count, 0)))


class Parse:
    """One sentence, chunked and divided into clauses."""

    def __init__(self, sentence: Sentence, lexicon: Lexicon) -> None:
        self.sentence, self.words = sentence, sentence.words
        self.lexicon, self.language = lexicon, lexicon.language
        self.phrases = chunk(sentence, self.language)
        self.clauses = divide(self.phrases, self.words)
        self._described: dict[Phrase, dict[str, str]] = {}
        self._outline, self._place = self._draw_outline()
        self._phrase_at = {
            i: number for number, p in enumerate(self.phrases) for i in range(p.start, p.end + 1)
        }

    def _draw_outline(self) -> tuple[str, list[int]]:
        """The sentence with one letter to a phrase or a mark, and each word's place in that.

        Besides `letters`: V a finite verb, G any other, W a wh-phrase, `:` other punctuation, x the rest.
        """
        letters = {"np": "N", "pp": "P", "ap": "A", "advp": "R", "CCONJ": "&", "SCONJ": "S", "ADP": "p"}
        starting = {phrase.start: phrase for phrase in self.phrases}
        outline, place, end = [], [0], 0
        for word in self.words:
            if phrase := starting.get(word.id):
                end = phrase.end
                verb = "V" if phrase.finite else "G"
                outline.append("W" if phrase.relative else letters.get(phrase.type, verb))
            elif word.id > end:
                mark = word.form if word.form in (",", "(", ")") else ":" if word.upos == "PUNCT" else "x"
                outline.append(letters.get(word.upos, mark))
            place.append(len(outline) - 1)
        return "".join(outline), place

    def before(self, focus: Word, most: int) -> list[Phrase]:
        """The last `most` phrases that end before the focus."""
        earlier = (self._phrase_at.get(i) for i in range(focus.id - 1, 0, -1))
        last = next((n for n in earlier if n is not None and self.phrases[n].end < focus.id), -1)
        return self.phrases[max(0, last + 1 - most) : last + 1]

    def after(self, focus: Word, most: int) -> list[Phrase]:
        """The phrase that holds the focus, if any does, and the next ones: `most` in all."""
        later = (self._phrase_at.get(i) for i in range(focus.id, len(self.words) + 1))
        first = next((n for n in later if n is not None), len(self.phrases))
        return self.phrases[first : first + most]

    def word(self, id: int) -> Word | None:
        """The word with this id; None beyond the sentence's ends."""
        return self.words[id - 1] if 0 < id <= len(self.words) else None

    def token(self, id: int) -> str:
        """A function word or a mark as itself, and any other word as its tag."""
        word = self.word(id)
        return "edge" if word is None else word.lower if word.upos in _CLOSED_CLASSES else word.upos

    def lemma(self, id: int) -> str:
        """A word's lemma in lower case, or else its form; `edge` beyond the sentence's ends."""
        word = self.word(id)
        return "edge" if word is None else lowered(word.lemma) or word.lower

    def ahead(self, id: int, length: int) -> str:
        """The outline after the phrase that holds a word."""
        return self._outline[self._place[id] + 1 : self._place[id] + 1 + length] or "edge"

    def behind(self, id: int, length: int) -> str:
        """The outline before the phrase that holds a word."""
        return self._outline[max(0, self._place[id] - length) : self._place[id]] or "edge"

    def describe(self, phrase: Phrase) -> dict[str, str]:
        """A phrase's long form, as far as it does not depend on the focus."""
        if phrase not in self._described:
            head, lemma = phrase.head, self.lemma(phrase.head.id)
            verb = self.clauses[phrase.clause].verb
            self._described[phrase] = {
                "value": self.lexicon.semantic_class(head),
                "type": phrase.type,
                "word": str(head.id),
                "lemma": lemma,
                "ending": lemma[-_ENDING:],
                "upos": head.upos,
                "sense": self.lexicon.sense(head) or self.language.verbs.get(lemma, ""),
                "prep": phrase.prep,
                "det": phrase.determiner or phrase.form,
                "role": phrase.role,
                "clause": self.clauses[phrase.clause].kind,
                "number": head.feature("Number") if phrase.type != "v" else "",
                "gender": self._gender(phrase),
                "left": self.token(phrase.start - 1),
                "right": self.token(phrase.end + 1),
                "next": self.ahead(phrase.end, 2),
                "category": "n" if phrase.nominal else phrase.type,
                "verb": self.lemma(verb.head.id) if verb else "",
                "governor": verb.form if verb and verb.end < phrase.start else "",
                "joined": self._joined(phrase),
                "length": coarse(phrase.end - phrase.start),
            }
        return self._described[phrase]

    def _joined(self, phrase: Phrase) -> str:
        """Whether a phrase seems to be the first or the last of a conjunction."""
        if self.ahead(phrase.end, 2) == "&N":
            return "first"
        return (
            "last"
            if phrase.role != "s" and self._outline.endswith(("N&", "P&"), 0, self._place[phrase.start])
            else ""
        )

    def _gender(self, phrase: Phrase) -> str:
        """Grammatical gender, or else natural gender: of the head, or of a title or given name before it."""
        head = phrase.head
        if not phrase.nominal:
            return ""
        name = [w for w in self.words[phrase.start - 1 : head.id] if w.upos == head.upos == "PROPN"]
        known = (self.language.genders.get(text) for text in [self.lemma(head.id), *(w.lower for w in name)])
        return head.feature("Gender") or next(filter(None, known), "").capitalize()

    def between(self, phrase: Phrase, focus: Word) -> dict[str, str]:
        """What lies between a phrase and the focus."""
        path = self._outline[self._place[phrase.end] + 1 : self._place[focus.id]]
        return {"gap": coarse(focus.id - phrase.end - 1), **_along(path)}


@functools.lru_cache(maxsize=1 << 12)
def _along(path: str) -> dict[str, str]:
    finite = path.count("V")
    return {
        "path": (path if len(path) <= _PATH else f"{path[:2]}…{path[-2:]}") or "-",
        "marks": "".join(sorted(set(path) - set("NPAR"))) or "-",
        "verbs": f"{min(finite + path.count('G'), 3)}/{min(finite, 2)}",
        "commas": str(min(path.count(","), 3)),
        "brackets": str(max(-1, min(path.count("(") - path.count(")"), 1))),
    }


def name(phrases: Sequence[tuple[Parse, Phrase]]) -> list[str]:
    """The paper's names: `s`, `v`, `do`, and `s-pp1`, `do-np1`, … for what follows each.

    What comes before all three is `pre-…`. Earlier clauses, counted back, have `c1-`, `c2-`, … in front.
    """
    clauses = [(parse, phrase.clause) for parse, phrase in phrases]
    back = {clause: number for number, clause in enumerate(dict.fromkeys(reversed(clauses)))}
    anchors: dict[tuple[Parse, int], str] = {}
    counts: Counter[str] = Counter()
    names = []
    for clause, (_, phrase) in zip(clauses, phrases, strict=True):
        prefix = f"c{back[clause]}-" if back[clause] else ""
        if phrase.role in ("s", "v", "do") and not counts[prefix + phrase.role]:
            anchors[clause] = phrase.role
            counts[prefix + phrase.role] = 1
            names.append(prefix + phrase.role)
        else:
            stem = f"{prefix}{anchors.get(clause, 'pre')}-{'poss' if phrase.role == 'poss' else phrase.type}"
            counts[stem] += 1
            names.append(f"{stem}{counts[stem]}")
    return names
