"""The pipeline's step `use`: whether an "it" is empty, and whether a "that" is a relative pronoun."""

from collections.abc import Iterator

from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.pipeline.passage import Asker, Passage, Question, ask, has_tree, pairs
from biasengine_plugins.treebank import Word

EMPTY, REFERRING, RELATIVE, OTHER = "empty", "referring", "relative", "other"
_PHRASES_AHEAD = 5
_WORDS_AHEAD = 8


class Uses(Asker):
    """Classes "it" as `empty` or `referring`, and "that" as `relative` or `other`."""

    name = "use"
    plan = (
        "guess(features=[focus], passes=8, keep=[focus, tag, verb, complement, then], pairs="
        + pairs(
            "focus & tag role prev1 prev2 next1 next2 prev-tag next-tag verb complement then opener ahead",
            "focus & behind last-lemma last-kind",
            "focus & then opener & verb complement complement-type",
            "focus & role & verb ahead next1 opener",
            "focus & verb & complement complement-type",
            "focus & tag & prev-tag next-tag ahead last-kind",
            "focus & prev-tag & next-tag ahead",
        )
        + ") | uniform + 8*focus(guess, focus) + 2*focus(guess-lead)"
        " -> knn(k=25, vote=exponential, decay=0.5)"
    )

    @property
    def task(self) -> str:
        return "table"

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        language = passage.lexicon.language
        wanted = language.may_be_empty | language.may_be_relative
        for sentence in passage.answered if solved else passage.sentences:
            for word in sentence.words:
                if word.lower in wanted and (not solved or has_tree(sentence)):
                    parse = passage.parse(sentence)
                    yield ask(
                        sentence, word, _features(parse, word), None, _use(parse, word) if solved else None
                    )


def _use(parse: Parse, word: Word) -> str:
    if word.lower in parse.language.may_be_empty:
        return EMPTY if word.rel.partition(":")[0] == "expl" else REFERRING
    return RELATIVE if Tree(parse.sentence).is_relative(word) else OTHER


def is_weather(parse: Parse, word: Word) -> bool:
    """Whether a pronoun is the subject of a verb such as "rain", which treebanks have too few of to learn."""
    verbs = [phrase for phrase in parse.after(word, 3) if phrase.type == "v"]
    is_subject = parse.ahead(word.id, 3).lstrip("R").startswith("V")
    return is_subject and any(parse.lemma(verb.head.id) in parse.language.weather for verb in verbs)


def _features(parse: Parse, focus: Word) -> dict[str, str]:
    ahead = parse.after(focus, _PHRASES_AHEAD)
    own = next((phrase for phrase in ahead if phrase.start <= focus.id), None)
    verb = parse.clauses[own.clause].verb if own else next((p for p in ahead if p.type == "v"), None)
    after = max(verb.end if verb else 0, focus.id)
    complement = next((p for p in ahead if p.start > after and p.type != "advp"), None)
    end = complement.end if complement else after
    later = parse.words[after : after + _WORDS_AHEAD]
    openers = (w.lower for w in later if w.upos in ("SCONJ", "PART") or w.lower in parse.language.wh_words)
    last = next(iter(parse.before(focus, 1)), None)
    return {
        "tag": focus.upos,
        "role": (own.role or own.type) if own else "",
        **{f"prev{n}": parse.lemma(focus.id - n) for n in (1, 2)},
        **{f"next{n}": parse.lemma(focus.id + n) for n in (1, 2)},
        "prev-tag": parse.token(focus.id - 1),
        "next-tag": parse.token(focus.id + 1),
        "behind": parse.behind(focus.id, 2),
        "ahead": parse.ahead(focus.id, 3),
        "verb": parse.lemma(verb.head.id) if verb else "",
        "complement": parse.lemma(complement.head.id) if complement else "",
        "complement-type": complement.type + complement.determiner if complement else "",
        "then": parse.token(end + 1),
        "opener": next(openers, ""),
        "last-lemma": parse.lemma(last.head.id) if last else "",
        "last-kind": f"{last.type}/{last.determiner}/{last.role}" if last else "",
    }
