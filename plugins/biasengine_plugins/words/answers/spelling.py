"""How odd a form looks beside the stored forms."""

import collections
import functools
import math
from collections.abc import Iterable, Iterator
from typing import Annotated

from biasengine.plugin import Between, Poll, hookimpl, needs
from biasengine_plugins.words.answers._forms import problems, stored_words
from biasengine_plugins.words.word import Units

_LENGTH = 4
_EDGE = ""
_SMOOTHING = 2
_UNSEEN = 0.01
"""The probability of a unit before any has been counted."""
_ORDINARY = 3.0
"""A unit whose surprise is below this, in nats, adds nothing, so that a long form is not odd as such."""


@needs("words")
def spelling(poll: Poll, strength: Annotated[float, Between(0, 10)] = 0.3) -> list[dict[str, float]]:
    """Count it against a form that its letters follow each other as no stored form's do.

    Its vote is multiplied by exp(-`strength` × oddness). The oddness is the surprise, beyond an ordinary
    amount, of each letter after the three before it.
    """
    stored = stored_words(poll.memory)
    model, answers = poll.memory.shared("spelling", lambda: Spelling(stored.forms)), []
    for problem in problems(poll):
        oddness = {form: model.oddness(form) for form in problem.shares}
        least = min(oddness.values(), default=0)
        votes = {
            form: problem.shares[form] * math.exp(strength * (least - own)) for form, own in oddness.items()
        }
        answers.append(problem.written(votes))
    return answers


class Spelling:
    """A model of each unit given the three before it, smoothed as by Witten and Bell (1991)."""

    def __init__(self, forms: Iterable[Units]) -> None:
        self._counts: collections.Counter[Units] = collections.Counter()
        for gram, count in collections.Counter(gram for form in forms for gram in _grams(form)).items():
            for start in range(_LENGTH):
                self._counts[gram[start:]] += count
        self._totals: collections.Counter[Units] = collections.Counter()
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
        self._kinds = collections.Counter(gram[:-1] for gram in self._counts)
        self._excess = functools.lru_cache(maxsize=1 << 16)(self._surprise_above_ordinary)

    def oddness(self, form: Units) -> float:
        """The sum, over the units of `form` and its end, of the surprise that is more than ordinary."""
        return sum(map(self._excess, _grams(form)))

    def _surprise_above_ordinary(self, gram: Units) -> float:
        probability = _UNSEEN
        for start in reversed(range(_LENGTH)):
            before = gram[start:-1]
            if before not in self._totals:
                break
            held_back = _SMOOTHING * self._kinds[before]
            count = self._counts.get(gram[start:], 0)
            probability = (count + held_back * probability) / (self._totals[before] + held_back)
        return max(0.0, -math.log(probability) - _ORDINARY)


def _grams(form: Units) -> Iterator[Units]:
    padded = (*[_EDGE] * (_LENGTH - 1), *form, _EDGE)
    return zip(*(padded[start:] for start in range(_LENGTH)), strict=False)


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [spelling]
