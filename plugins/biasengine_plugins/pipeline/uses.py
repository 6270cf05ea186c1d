"""The pipeline's step `use`: whether an "it" is empty, and whether a "that" is a relative pronoun."""

from collections.abc import Iterator, Sequence

from biasengine.plugin import Predictor
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.linking import AskingTask, Question
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.parser.steps import EMPTY, RELATIVE, Decision, Decisions, NewModel, Passage, StepModel
from biasengine_plugins.treebank import Word

REFERRING, OTHER = "referring", "other"
_PHRASES_AHEAD = 5
_WORDS_AHEAD = 8
_LEAST_SHARE_OF_EMPTY = 0.6
"""It is worse to deny a pronoun its antecedent than to give an empty one a false one."""
_PLAN = """guess(features=[focus], passes=8, keep=[focus, tag, verb, complement, then], pairs=[
    "focus & tag role prev1 prev2 next1 next2 prev-tag next-tag verb complement then opener ahead",
    "focus & behind last-lemma last-kind", "focus & then opener & verb complement complement-type",
    "focus & role & verb ahead next1 opener", "focus & verb & complement complement-type",
    "focus & tag & prev-tag next-tag ahead last-kind", "focus & prev-tag & next-tag ahead"])
    | uniform + 8*focus(guess, focus) + 2*focus(guess-lead) -> knn(k=25, vote=exponential, decay=0.5)"""


class Uses(AskingTask):
    """Classes "it" as `empty` or `referring`, and "that" as `relative` or `other`."""

    name = "use"

    def unfitted(self, new_model: NewModel) -> StepModel:
        return new_model(_PLAN, task="biasengine.table")

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        wanted = self.language.may_be_empty | self.language.may_be_relative
        for sentence in passage.part.sentences if solved else passage.whole.sentences:
            for word in sentence.words:
                if word.lower in wanted and (not solved or sentence.has_tree):
                    parse = passage.parse(sentence)
                    options = [_use(parse, word)] if solved else None
                    yield Question(sentence, word, _features(parse, word), options)

    def fit_in_pipeline(self, passages: Sequence[Passage], new_model: NewModel) -> "StepModel | None":
        """`relpron` then learns from each "that" which the tree shows to be relative."""
        for passage in passages:
            passage.uses = {
                word: RELATIVE
                for sentence in passage.part.sentences
                for word in sentence.words
                if word.lower in self.language.may_be_relative and Tree(sentence).is_relative(word)
            }
        return super().fit_in_pipeline(passages, new_model)

    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        decisions = super().decide(passage, model, votes)
        passage.uses = {word: decision.prediction for word, decision in decisions.items()}
        return decisions

    def interpret(self, passage: Passage, question: Question, answer: Decision) -> Decision:
        if question.word.lower not in self.language.may_be_empty:
            return answer
        if _is_weather(passage.parse(question.sentence), question.word):
            return Decision(EMPTY, {})
        is_empty = answer.prediction == EMPTY and answer.share >= _LEAST_SHARE_OF_EMPTY
        return Decision(EMPTY if is_empty else REFERRING, answer.votes)


def _use(parse: Parse, word: Word) -> str:
    if word.lower in parse.language.may_be_empty:
        return EMPTY if word.rel.partition(":")[0] == "expl" else REFERRING
    return RELATIVE if Tree(parse.sentence).is_relative(word) else OTHER


def _is_weather(parse: Parse, word: Word) -> bool:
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
        "focus": focus.lower,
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
