"""Changes of sound or spelling where stem and affix meet, whatever the tags: `y` to `i` in `tried`."""

import collections
import heapq
import itertools
from collections.abc import Iterator
from typing import Any

from biasengine.plugin import Memory, Poll, State, Weight, hookimpl, needs
from biasengine_plugins.words.answers._forms import problems
from biasengine_plugins.words.answers._lexicon import Lexicon, differences, shared_start
from biasengine_plugins.words.word import Units

_SAMPLE = 2000
_GUESSES = 4
"""By how many other words each stored word is inflected, to see what they get wrong."""
_LONGEST = 2
"""The most units that a rule takes or gives, and how far from a change of the lemma it may act."""
_RESPELT, _RESPELLINGS = 3, 4
_WEAK = 0.02
_EDGE = ("",) * 3


@needs("words")
class Alternation:
    """Add forms in which a sound or two has changed near an affix, as it does in the stored words.

    Stored words are inflected as others with their tags are. Where that is nearly right, the correction is a
    rule for those surroundings, whatever the tags. It is the more reliable, the more lemmas need it and the
    fewer stored forms go against it (Albright and Hayes 2003). The three strongest forms pass votes to their
    respellings, at odds of `weight` times the rule's.
    """

    def __init__(self, weight: Weight = 0.5) -> None:
        self.weight = weight

    def fit(self, memory: Memory) -> State:
        return Rules.learn(memory).learned

    def apply(self, state: State, poll: Poll) -> list[dict[str, float]]:
        rules, answers = Rules(lexicon := Lexicon.of(poll.memory), state), []
        for problem in problems(poll):
            votes = collections.defaultdict(float, problem.shares)
            for form in lexicon.doubtful_forms(problem, _RESPELT, _WEAK):
                word = lexicon.entry(problem.lemma.units, problem.tags, form)
                respelt = rules.respell(word.lemma, word.form)
                odds = {new: self.weight * chance / (1 - chance) for new, chance in respelt.items()}
                kept = problem.shares[form] / (1 + sum(odds.values()))
                votes[form] = max(votes[form] - problem.shares[form], 0) + kept
                for new, chance in respelt.items():
                    votes[new] += (vote := kept * odds[new])
                    if vote >= 0.01:
                        gives = problem.pair(form, new)
                        poll.note(problem.case, "alternation", gives=gives, reliability=chance, vote=vote)
            answers.append(problem.written(votes))
        return answers


class Rules:
    """What was `learned`: for some units, in each of their surroundings, how reliably they become others."""

    def __init__(self, lexicon: Lexicon, learned: dict[str, dict[str, dict[str, float]]]) -> None:
        self._lexicon, self.learned = lexicon, learned

    @classmethod
    def learn(cls, memory: Memory) -> "Rules":
        """The rules of the words that are stored now."""
        return memory.shared("alternations", cls(Lexicon.of(memory), {})._learn)

    def _learn(self) -> "Rules":
        sample, corrections = self._lexicon.entries[:_SAMPLE], []
        for lemma, tags, form in sample:
            guesses = (guess for guess, model in self._lexicon.guesses(lemma, tags) if model.lemma != lemma)
            for guess in dict.fromkeys(itertools.islice(guesses, _GUESSES)):
                found = differences(guess, form)
                if 0 < len(found) <= 2 and all(max(b - a, len(new)) <= _LONGEST for a, b, new in found):
                    corrections.append((lemma, guess, {(a, b): "\t".join(new) for a, b, new in found}))
                    self.learned |= {"\t".join(guess[a:b]): {} for a, b, _ in found}
        lemmas: dict[tuple[str, str], Any] = collections.defaultdict(lambda: collections.defaultdict(set))
        for lemma, guess, right in corrections:
            for place, old in self._places(lemma, guess):
                for around in self._surroundings(lemma, guess, *place) if place in right else ():
                    lemmas[old, around][right[place]].add(lemma)
        against = collections.Counter(
            (old, around)
            for lemma, _, form in sample
            for place, old in self._places(lemma, form)
            for around in self._surroundings(lemma, form, *place)
            if (old, around) in lemmas
        )
        for (old, around), by_new in lemmas.items():
            total = sum(map(len, by_new.values())) + against[old, around] + 1
            self.learned[old][around] = {new: len(own) / total for new, own in by_new.items()}
        return self

    def respell(self, lemma: Units, form: Units) -> dict[Units, float]:
        """The likeliest results of one rule. Each has the mean of its best and its mean reliability."""
        found: dict[Units, float] = {}
        for (start, stop), old in self._places(lemma, form):
            chances, surroundings = (
                collections.defaultdict(list),
                self._surroundings(lemma, form, start, stop),
            )
            for rule in filter(None, map(self.learned[old].get, surroundings)):
                for new, chance in rule.items():
                    chances[new].append(chance)
            for new, own in chances.items():
                if respelt := (*form[:start], *filter(None, new.split("\t")), *form[stop:]):
                    found[respelt] = max(found.get(respelt, 0), (max(own) + sum(own) / len(surroundings)) / 2)
        return dict(heapq.nlargest(_RESPELLINGS, found.items(), key=lambda item: item[1]))

    def _places(self, lemma: Units, form: Units) -> Iterator[tuple[tuple[int, int], str]]:
        """Each stretch of `form` that has a rule and is near to where it differs from `lemma`."""
        near = {
            at for a, b, _ in differences(form, lemma) for at in range(max(a - _LONGEST, 0), b + _LONGEST)
        }
        for start in sorted(near):
            for stop in range(start, min(start + _LONGEST, len(form)) + 1):
                if (old := "\t".join(form[start:stop])) in self.learned:
                    yield (start, stop), old

    def _surroundings(self, lemma: Units, form: Units, start: int, stop: int) -> list[str]:
        """Descriptions of a stretch's place: by the units beside it, their kinds, and the lemma's end."""
        (third, second, before), (after, later) = (_EDGE + form[:start])[-3:], (form[stop:] + _EDGE)[:2]
        kind, offset = self._lexicon.kind, max(-3, min(start - shared_start(lemma, form), 3))
        kinds_before, kinds_after = kind(second) + kind(before), kind(after) + kind(later)
        return [
            f"a{before}_{after}",
            f"b{second} {before}_{after}",
            f"c{before}_{after} {later}",
            f"d{offset}{before}_{kind(after)}",
            f"e{offset}{kinds_before}_{after}",
            f"f{offset}{second} {before}_{kinds_after}",
            f"g{offset}{' '.join(lemma[-2:])}_{kind(after)}",
            f"h{offset}{' '.join(lemma[-3:])}_{after}",
            f"i{offset}{kinds_before}_{kinds_after}",
            f"j{offset}{before}_{after}",
            f"k{offset}{third} {second} {before}_{after}",
        ]


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [Alternation]
