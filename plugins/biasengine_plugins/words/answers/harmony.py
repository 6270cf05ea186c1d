"""Vowel harmony, as a stage on the forms that were voted for."""

import collections
from collections.abc import Iterator

from biasengine.plugin import Memory, Poll, State, hookimpl, needs
from biasengine_plugins.words import attention
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.answers._forms import Problem, problems, stored_words
from biasengine_plugins.words.edits import Edit, parse_edit
from biasengine_plugins.words.harmony import Harmony
from biasengine_plugins.words.stored import StoredWords, usual_weights
from biasengine_plugins.words.voting import Voters
from biasengine_plugins.words.word import Units

_ENDINGS_TRIED = 3
"""How many of the strongest endings harmony may fix, when it is tested on a stored word."""


@needs("words")
class HarmonyStage:
    """Let the vowels of each form's ending follow the word's, as they do in the stored words.

    The rules are learned from like endings of the stored words. A form passes a share of its vote to its
    respelling: the more, the more often the rules fix the neighbours' endings for a left-out word.
    """

    name = "harmony"

    def fit(self, memory: Memory) -> State:
        harmony, training = stored_words(memory).harmony(), memory.training
        share = 0.0
        if harmony.rules:
            weights = usual_weights(training)
            share = _trust(harmony, StoredWords(training.rows, training.classes, weights), weights)
        rules = sorted([*key, new] for key, new in harmony.rules.items())
        return {"rules": rules if share else [], "share": share}

    def apply(self, state: State, poll: Poll) -> list[dict[str, float]]:
        if not state["rules"]:
            return poll.votes
        harmony, answers = Harmony({(vowel, before): new for vowel, before, new in state["rules"]}), []
        for problem, by_edit in zip(problems(poll), poll.row_votes, strict=True):
            lemma, votes = problem.lemma.units, collections.defaultdict[Units, float](float)
            for form, edit, share in _with_edits(problem, by_edit):
                respelt = edit._replace(end=harmony.respell(lemma, edit.end)).apply(lemma) or form
                votes[form] += share * (1 - state["share"])
                votes[respelt] += share * state["share"]
            answers.append(problem.written(votes))
        return answers


def _with_edits(problem: Problem, by_edit: dict[str, float]) -> Iterator[tuple[Units, Edit, float]]:
    """Each form with each edit that gave it, and that edit's part of the form's share."""
    edits: dict[Units | None, dict[Edit, float]] = collections.defaultdict(dict)
    for text, vote in by_edit.items():
        if vote:
            edits[parse_edit(text).apply(problem.lemma.units)][parse_edit(text)] = vote
    for form, share in problem.shares.items():
        own = edits.get(form) or {find_edit(problem.lemma.units, form): 1.0}
        yield from ((form, edit, share * vote / sum(own.values())) for edit, vote in own.items())


def _trust(harmony: Harmony, stored: StoredWords, weights: dict[str, float]) -> float:
    """The share of a vote that goes to the respelt form, from leaving out stored words in turn."""
    endings, fixed, broken = stored.pieces(["end"]), 0, 0
    for word, _, distances in attention.left_out(stored, stored.in_order(weights)[None]):
        lemma, own = stored.lemmas[word], stored.edits[word].end
        voted = Voters.nearest(stored, endings, distances[0], lemma, attention.NEIGHBOURS).shares()
        ends = [endings.edits[ending.code].end for ending in voted]
        fixed += any(end != own == harmony.respell(lemma, end) for end in ends[:_ENDINGS_TRIED])
        broken += ends[:1] == [own] != [harmony.respell(lemma, own)]
    # The rules were learned from these words too, so they must fix far more than they break.
    return fixed / (fixed + 2 * broken + 1)


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [HarmonyStage]
