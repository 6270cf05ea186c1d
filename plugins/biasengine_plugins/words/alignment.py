"""Finding the edit of a pair: which stretches of the lemma the form keeps, and what changes around them."""

import difflib
import functools
import itertools
from typing import NamedTuple

from biasengine_plugins.words.edits import Change, Edit, End, Inside, Start, is_mark, occurrences
from biasengine_plugins.words.vowels import is_ipa_vowel
from biasengine_plugins.words.word import Units

_SPACE = " "
_SHORT = 2
"""So many units, or fewer, may match by chance or be the lemma's own ending."""


class _Run(NamedTuple):
    """A stretch that lemma and form share: where it starts in each, and its length."""

    lemma: int
    form: int
    size: int

    def gap_to(self, following: "_Run") -> tuple[int, int]:
        """How many units go and how many come between this run and the `following`."""
        return following.lemma - self.lemma - self.size, following.form - self.form - self.size


@functools.lru_cache(maxsize=1 << 16)
def find_edit(lemma: Units, form: Units) -> Edit:
    """The edit that turns `lemma` into `form`.

    The longest stretch that they share is kept, and so on to its left and right. Short outer stretches
    are then given up, so that an affix stays in one piece.

    Examples
    --------
    >>> str(find_edit(tuple("absetzen"), tuple("setzte ab")))
    'start a b →; end e n → t e; last → _ a b'
    """
    moved, last = _particle(lemma, form)
    form = form[: len(form) - len(last)]
    blocks = difflib.SequenceMatcher(None, lemma[moved:], form, autojunk=False).get_matching_blocks()
    runs = [_Run(block.a + moved, block.b, block.size) for block in blocks if block.size]
    if not runs:
        return Edit(Start(lemma[:moved], (), last), Inside(), End(lemma[moved:], form))
    while len(runs) > 1 and _belongs_to_end(runs, lemma):
        runs.pop()
    while len(runs) > 1 and _belongs_to_start(runs, lemma, form):
        runs.pop(0)
    changes = tuple(_change(before, after, lemma, form) for before, after in itertools.pairwise(runs))
    first, final = runs[0], runs[-1]
    edit = Edit(
        Start(lemma[: first.lemma], form[: first.form], last),
        Inside(changes),
        End(lemma[final.lemma + final.size :], form[final.form + final.size :]),
    )
    if edit.apply(lemma) == form + last:
        return edit
    # Two changes claim the one unit between them, so all after the first run counts as the ending.
    return Edit(edit.start, Inside(), End(lemma[first.lemma + first.size :], form[first.form + first.size :]))


def _particle(lemma: Units, form: Units) -> tuple[int, Units]:
    """How much of the lemma's start stands apart at the form's end instead, and that end with its space."""
    for place in () if _SPACE in lemma else occurrences(form, (_SPACE,))[::-1]:
        particle = tuple(unit for unit in form[place:] if unit != _SPACE)
        size = len(particle)
        if 0 < size < len(lemma) - 1 and lemma[:size] == particle != form[:size]:
            return size, form[place:]
    return 0, ()


def _belongs_to_end(runs: list[_Run], lemma: Units) -> bool:
    """Whether the last run matches by chance within a suffix, or is the lemma's ending after one."""
    *earlier, final = runs
    goes, comes = earlier[-1].gap_to(final)
    wide = max(goes, comes)
    by_chance = final.size <= min(wide, max(run.size for run in earlier))
    return (by_chance and (wide > _SHORT or abs(goes - comes) >= _SHORT)) or (
        comes > goes and len(lemma) - final.lemma <= _SHORT
    )


def _belongs_to_start(runs: list[_Run], lemma: Units, form: Units) -> bool:
    """Whether the first run is a particle before a prefix, a first letter that mutates, or a chance match."""
    first, *later = runs
    if _SPACE in lemma[: later[0].lemma + 1]:
        return False
    goes, comes = first.gap_to(later[0])
    kept = sum(run.size for run in later)
    stem_follows = goes == first.form == 0 and len(lemma) - later[0].lemma >= 2 * _SHORT
    if comes - goes >= _SHORT and kept >= _SHORT and (first.size <= kept or stem_follows):
        return True
    first_letter = first.lemma == 0 and all(map(is_mark, lemma[1 : first.size]))
    if first_letter and (goes, comes) == (0, 1) and not is_ipa_vowel(form[later[0].form - 1]):
        return True
    shifted = first.lemma > 0 or (first.form > 0 and goes != comes)
    return shifted and first.size == 1 < max(run.size for run in later)


def _change(before: _Run, after: _Run, lemma: Units, form: Units) -> Change:
    """The change between two runs. An insertion takes in a unit beside it, by which its place is found."""
    start, stop = before.lemma + before.size, after.lemma
    new = form[before.form + before.size : after.form]
    if lemma[stop] == _SPACE or (start == stop and not is_mark(new[0])):
        new, stop = (*new, lemma[stop]), stop + 1
    elif start == stop:
        new, start = (lemma[start - 1], *new), start - 1
    old = lemma[start:stop]
    return Change(old, new, occurrences(lemma, old).index(start) + 1)
