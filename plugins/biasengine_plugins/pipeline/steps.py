"""Runs the pipeline's steps on a part of a file, each on the answers of the earlier ones."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from biasengine import Model
from biasengine.plugin import NONE, Answers
from biasengine_plugins.pipeline.attachment import Attachment
from biasengine_plugins.pipeline.passage import Asker, Linker, Passage, Question, Site, in_batches
from biasengine_plugins.pipeline.pronouns import Pronouns
from biasengine_plugins.pipeline.relatives import Relatives
from biasengine_plugins.pipeline.uses import EMPTY, REFERRING, Uses, is_weather
from biasengine_plugins.tagging.tagger import tag
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.treebank import Word

POS, SEMCLASS = "pos", "semclass"
USES, PRONOUNS = Uses(), Pronouns()
LINKERS: tuple[Linker, ...] = (Relatives(), PRONOUNS, Attachment())

_LEAST_SHARE_OF_ADP = 0.02
"""A word may be a preposition if that tag has this share of the tagger's vote."""
_LEAST_SHARE_OF_EMPTY = 0.6
"""It is worse to deny a pronoun its antecedent than to give an empty one a false one."""


@dataclass(frozen=True, slots=True)
class Decision:
    """One step's answer about one word, as it is written in CoNLL-U."""

    prediction: str
    votes: Mapping[str, float]
    """Empty where a rule answered, or where they were not asked for."""
    site: Site | None = None
    """The phrase that the word is linked to, if any."""

    @property
    def share(self) -> float:
        """The answer's share of the votes; 1 if there are none."""
        return self.votes.get(self.prediction, 0) / sum(self.votes.values()) if self.votes else 1.0


Decisions = dict[str, dict[Word, Decision]]
"""For each step, its decision about each word that it answers."""


def decide(passage: Passage, models: Mapping[str, Model], semclass: Semclass, *, votes: bool) -> Decisions:
    """The answers of all steps. The tags also go into the words, and into their lines.

    Unless `votes`, the decisions of `pos` and `semclass` come without theirs, which saves time.
    """
    words = [word for sentence in passage.sentences for word in sentence.words]
    if (tags := tag(passage.treebank(), models[POS], write=True)) is None:
        return {}
    likely = tags.shares(["ADP"])[:, 0] >= _LEAST_SHARE_OF_ADP
    passage.prepositions = set(itertools.compress(words, likely))
    decisions = {POS: _labelled(words, tags, votes)}
    if SEMCLASS in models:
        decisions[SEMCLASS] = class_nouns(passage, semclass, models[SEMCLASS], votes=votes)
    if USES.name in models:
        decisions[USES.name] = dict(_uses(passage, models[USES.name]))
        passage.uses = {word: decision.prediction for word, decision in decisions[USES.name].items()}
    for linker in LINKERS:
        if linker.name in models:
            decisions[linker.name] = dict(_links(linker, passage, models[linker.name]))
    if PRONOUNS.name in models:
        decisions[PRONOUNS.name] |= {w: Decision(NONE, {}) for w, use in passage.uses.items() if use == EMPTY}
    return decisions


def class_nouns(passage: Passage, semclass: Semclass, model: Model, *, votes: bool) -> dict[Word, Decision]:
    """Find the passage's semantic `classes`, and return the decisions behind them."""
    part, semclass.state = passage.treebank(), model.task_state
    if not (words := semclass.words(part, solved=False)):
        return {}
    answers = model.predict(semclass.extract(part, solved=False))
    passage.classes = dict(zip(words, answers.predictions, strict=True))
    return _labelled(words, answers, votes)


def _labelled(words: Sequence[Word], answers: Answers, votes: bool) -> dict[Word, Decision]:
    found = enumerate(zip(words, answers.predictions, strict=True))
    return {word: Decision(label, answers.votes(number) if votes else {}) for number, (word, label) in found}


def _answered(asker: Asker, passage: Passage, model: Model) -> Iterator[tuple[Question, Decision]]:
    for questions, cases in in_batches(asker.questions(passage, solved=False)):
        decisions = _labelled([question.word for question in questions], model.predict(cases), votes=True)
        yield from zip(questions, decisions.values(), strict=True)


def _uses(passage: Passage, model: Model) -> Iterator[tuple[Word, Decision]]:
    for question, decision in _answered(USES, passage, model):
        word = question.word
        if word.lower not in passage.lexicon.language.may_be_empty:
            yield word, decision
        elif is_weather(passage.parse(question.sentence), word):
            yield word, Decision(EMPTY, {})
        else:
            is_empty = decision.prediction == EMPTY and decision.share >= _LEAST_SHARE_OF_EMPTY
            yield word, Decision(EMPTY if is_empty else REFERRING, decision.votes)


def _links(linker: Linker, passage: Passage, model: Model) -> Iterator[tuple[Word, Decision]]:
    for question, decision in _answered(linker, passage, model):
        written = {name: site.reference() for name, site in question.sites.items()}
        votes = {written.get(name, NONE): vote for name, vote in decision.votes.items()}
        site = question.sites.get(decision.prediction)
        yield question.word, Decision(site.reference() if site else NONE, votes, site)
