"""Answering a stored word as it was stored."""

import math
from collections.abc import Callable

from biasengine.plugin import Label, Poll, hookimpl, needs
from biasengine_plugins.words.word import lemmas_of

_GUESSED = 0.01


@needs("letters")
def recall(poll: Poll) -> list[dict[str, float]]:
    """Give a stored word its stored pronunciations, as a reader does a known word (Coltheart et al. 2001).

    They share 99% of the vote, the first twice as much as the second and so on. Other words keep their
    votes. Capitals are ignored, unless the stored words have both capitals and small letters.
    """

    def lexicon() -> tuple[Callable[[str], str], dict[str, Label]]:
        cases = poll.memory.cases
        words = lemmas_of(cases.batch)
        text = "".join(texts := list(map(str, words)))
        spelt = str.lower if (text.isupper() or text.islower()) and not words[0].spaced else str
        stored: dict[str, Label] = {}
        for case, word in enumerate(map(spelt, texts)):
            stored[word] = tuple(dict.fromkeys((*stored.get(word, ()), *(cases.classes[case] or ()))))
        return spelt, stored

    (spelt, stored), answers = poll.memory.shared("recall", lexicon), []
    for word, votes in zip(lemmas_of(poll.cases), poll.votes, strict=True):
        if known := stored.get(spelt(str(word))):
            total = math.fsum(votes.values())
            votes = {answer: _GUESSED * vote / total for answer, vote in votes.items()}
            whole = 2 - 0.5 ** (len(known) - 1)
            votes |= {answer: (1 - _GUESSED) * 0.5**rank / whole for rank, answer in enumerate(known)}
        answers.append(votes)
    return answers


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [recall]
