"""Telling the columns of a word file without a header by what they hold."""

import difflib
import itertools
import re
import statistics
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

from biasengine.plugin import Expected, InputError
from biasengine_plugins.words.word import LONGEST

_Column: TypeAlias = Sequence[str]

_NOTE = "word-columns"
"""The note of the names that the first training file's columns were given."""
_BY_ORDER = "word-columns-by-order"
"""The note of a model whose own three columns were taken in UniMorph's order, whatever they held."""
_NUMBER = re.compile(r"[-+]?[0-9.,]*[0-9]([eE][-+]?[0-9]+)?")
_BUNDLE = re.compile(r";|=[A-Z0-9]|\([A-Z0-9]")
_LEAST_RESEMBLANCE = 0.45
_NEARLY = 0.7
_HINT = "Name them in their order, as in --names lemma,tags,form, or add a first line that names the columns."


def name_columns(rows: Sequence[Sequence[str]], expected: Expected) -> list[str]:
    """Names for the columns of a file's first `rows`: the form resembles the lemma, and tags recur.

    Any other column is named by its place. In a file that meets stored words, one last column of numbers is
    the `rating`.
    """
    if len(rows[0]) < (usual := statistics.mode(map(len, rows))):
        hint = "Delete any title or notes above the words, and put one tab between the columns."
        raise InputError(f"this line has fewer columns than most, which have {usual}", hint)
    columns = list[_Column](itertools.zip_longest(*rows, fillvalue=""))[: len(rows[0])]
    if _BY_ORDER in expected.notes and len(columns) <= 3:
        return []
    roles = _roles(columns, expected)
    _refuse_header(columns, roles)
    names = [roles.get(place, f"column{place + 1}") for place in range(len(columns))]
    if expected.features is None:
        expected.notes[_NOTE] = names
        return names
    numbers = [place for place in range(min(roles), len(names)) if _holds_numbers(columns[place])]
    if set(numbers) - set(roles) == {len(names) - 1} and names[-1] not in expected.carry.values():
        names[-1] = "rating"
    return names


def _roles(columns: list[_Column], expected: Expected) -> dict[int, str]:
    """The places of the lemma, and of the form and the tags if they are there."""
    training, trained = expected.features is None, expected.notes.get(_NOTE, [])
    filled = [place for place, column in enumerate(columns) if any(column)]
    texts = [place for place in filled if not _holds_numbers(columns[place])]
    words = [place for place in texts if not _holds_bundles(columns[place])]
    if len(words) < min(len(columns), 1 + expected.solved, 2):
        words = [place for place in filled if not _holds_bundles(columns[place])] or [0]
    tagged = training or "tags" in expected.notes.get("columns", ["tags"])
    if len(columns) == 2 and not expected.solved and tagged and "tags" in (trained or ["tags"]):
        pair = []  # a problem has its lemma and its tags
    else:
        pair = _resembling(columns, words)
    others = [place for place in texts if place not in pair]
    tags = max(others, key=lambda place: (_likeness_to_tags(columns[place]), place == 2, place), default=None)
    if not pair:
        if len(words) == len(filled) <= 1 + (expected.solved or not tagged):
            tags = None
        elif tags is None or not any(_likeness_to_tags(columns[tags])):
            if training and expected.solved:
                raise InputError("it is unclear which columns hold the lemma, the form and the tags", _HINT)
            if len(trained) == len(columns):
                return {place: name for place, name in enumerate(trained) if not name.startswith("column")}
        pair = [place for place in words if place != tags][:2] or [0]
    elif tags is not None and len(columns) > 3 and not any(_likeness_to_tags(columns[tags])):
        tags = tags if tagged and not training else None
    if tags is None and tagged and len(columns) == len(pair) + 1 and filled[-1:] == [len(pair)]:
        # Numbers are tags where they tell the forms of a lemma apart.
        numbers = columns[-1]
        if all(map(str.isdecimal, numbers)) and (not training or (_recurs(columns[0]) and _recurs(numbers))):
            tags = len(pair)
    if len(pair) == 2 and training and tags is not None:
        first, second = (columns[place] for place in pair)
        if _form_comes_first(first, second):
            pair.reverse()
        elif _may_be_forms(first, second, columns[tags], after_tags=tags == 0):
            raise InputError("it is unclear which column holds the lemma, and which the form", _HINT)
    elif "form" in trained and trained.index("form") < trained.index("lemma"):
        pair.reverse()
    return ({} if tags is None else {tags: "tags"}) | dict(zip(pair, ("lemma", "form"), strict=False))


def _resembling(columns: list[_Column], places: list[int]) -> list[int]:
    """The first two of the columns at `places` whose cells are about as alike as any; or none."""
    likeness = {
        (left, right): statistics.fmean(map(_resemblance, columns[left], columns[right]))
        for left, right in itertools.combinations(places[:8], 2)
    }
    least = max(_LEAST_RESEMBLANCE, _NEARLY * max(likeness.values(), default=0))
    return list(next((pair for pair, alike in likeness.items() if alike >= least), ()))


def _resemblance(*cells: str) -> float:
    left, right = (unicodedata.normalize("NFD", cell[:LONGEST]).replace(" ", "") for cell in cells)
    return difflib.SequenceMatcher(None, left, right, autojunk=False).ratio()


def _holds_numbers(column: _Column) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in column) > sum(map(bool, column))


def _holds_bundles(column: _Column) -> bool:
    return 4 * sum(bool(_BUNDLE.search(cell)) for cell in column) > len(column)


def _recurs(column: _Column) -> bool:
    return 3 * len(set(column)) <= 2 * len(column)


def _likeness_to_tags(column: _Column) -> tuple[bool, bool, bool]:
    """The signs of tags, the surest first: several in a cell, capitals, and cells that recur."""
    capitals = 2 * sum(cell.isupper() and " " not in cell for cell in column) > len(column)
    return _holds_bundles(column), capitals, _recurs(column)


def _form_comes_first(first: _Column, second: _Column) -> bool:
    """A lemma recurs with different forms."""
    more_forms = len(set(first)) - len(set(second))
    shorter = sum(map(len, second)) < sum(map(len, first))
    return more_forms > (0 if shorter else 2) and len(set(first)) == len(set(zip(first, second, strict=True)))


def _may_be_forms(first: _Column, second: _Column, tags: _Column, *, after_tags: bool) -> bool:
    """Whether the `first` words, of which none recurs, are too long and varied to be taken as lemmas."""
    if len(set(first)) < len(set(second)):
        return False
    gains = [len(left) - len(right) for left, right in zip(first, second, strict=True)]
    longer, shorter = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    if after_tags:
        return longer > shorter
    varied = len({word[-2:] for word in first}) > len({word[-2:] for word in second})
    return len(set(tags)) > 2 and longer > 3 * shorter + (4 if varied else 15)


def _refuse_header(columns: list[_Column], roles: dict[int, str]) -> None:
    """A first row that has a word where all others have numbers, or tags of another kind, is no case."""
    pair = [columns[place][0] for place, role in roles.items() if role != "tags"]
    if len(columns[0]) < 4 or len(pair) < 2 or _resemblance(*pair) >= _LEAST_RESEMBLANCE:
        return
    untagged = len(columns) > 3 and "tags" not in roles.values()
    for place, (first, *others) in enumerate(columns):
        lone_tag = roles.get(place) == "tags" and first not in others and _recurs(others)
        unlike = all(_NUMBER.fullmatch(cell) or _BUNDLE.search(cell) or cell.isupper() for cell in others)
        if untagged or (first.isalpha() and not first.isupper() and (lone_tag or unlike)):
            hint = "Give its columns the names lemma, form and tags."
            raise InputError("this line looks like a header, but has no column `lemma` or `form`", hint)
