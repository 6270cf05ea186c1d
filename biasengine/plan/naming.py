"""Classes that name constituents: renamed with them, adapted to a problem case, and mapped back."""

import functools
import re
import weakref
from dataclasses import dataclass, field, replace

import numpy as np

from biasengine.cases.arrays import Ints, distinct
from biasengine.cases.batch import Batch, RowKind
from biasengine.cases.case import NONE, parts
from biasengine.cases.classes import Classes, Label

CANDIDATE_LABELS: tuple[Label, ...] = (("no",), ("yes",))
_PHRASE_TYPE = re.compile(r"(?<![^\W\d_])(?:np|pp)(?=\d*$)")


@dataclass(frozen=True)
class Layout:
    """The constituents of a row, left to right: from each one's name now to its name as first given."""

    origins: dict[str, str]
    _votes: dict[tuple[Label, bool], str] = field(default_factory=dict, compare=False, repr=False)
    """What each class has voted for here: a search asks again for every plan and fold."""

    def rename(self, label: Label) -> Label:
        """A class under the new names."""
        now = {origin: name for name, origin in self.origins.items()}
        return tuple("+".join(now.get(part, part) for part in option.split("+")) for option in label)

    def restore(self, option: str) -> str:
        """One option under the first names, with its conjuncts from left to right."""
        named = parts(option)
        known = [origin for name, origin in self.origins.items() if name in named]
        return "+".join(known + [part for part in named if part not in self.origins]) or NONE

    def vote_of(self, label: Label, adapt: bool) -> str:
        """What a stored class votes for here, under the problem case's own names; empty for nothing."""
        if (known := self._votes.get((label, adapt))) is None:
            option = self.adapt(label) if adapt else label[0]
            known = self._votes[label, adapt] = "" if option is None else self.restore(option)
        return known

    def adapt(self, label: Label) -> str | None:
        """The option that a stored class votes for in a problem case of this layout, if any."""
        options = [parts(option) for option in label]
        for _ in ("as they are", "with np and pp swapped"):
            existing = [[part for part in option if part in self.origins] for option in options]
            for option, found in zip(options, existing, strict=True):
                if option == found:
                    return "+".join(found) or NONE
            for found in filter(None, existing):
                return "+".join(found)
            options = [[_PHRASE_TYPE.sub(_swap, part) for part in option] for option in options]
        return None


def _swap(found: re.Match[str]) -> str:
    return "pp" if found[0] == "np" else "np"


@functools.lru_cache(maxsize=4096)
def _layout(origins: tuple[tuple[str, str], ...]) -> Layout:
    return Layout(dict(origins))


_layouts: weakref.WeakKeyDictionary[Batch, tuple[list[Layout], Ints]] = weakref.WeakKeyDictionary()


def layouts_of(rows: Batch) -> tuple[list[Layout], Ints]:
    """The distinct layouts of `rows`, and each row's."""
    if rows not in _layouts:
        _layouts[rows] = _find_layouts(rows)
    return _layouts[rows]


def _find_layouts(rows: Batch) -> tuple[list[Layout], Ints]:
    table, texts, width = rows.constituents, rows.vocabulary.texts, len(rows.names)
    both = np.concatenate([table.order[rows.slots], table.origin[rows.slots]], axis=1)
    seen: dict[bytes, int] = {}
    layouts: list[Layout] = []
    numbers = []
    for row in both:
        numbers.append(seen.setdefault(row.tobytes(), len(seen)))
        if len(seen) > len(layouts):
            cells = row.tolist()
            placed = sorted(
                cell for cell in zip(cells, rows.names, cells[width:], strict=False) if cell[0] >= 0
            )
            layouts.append(_layout(tuple((name, texts[origin]) for _, name, origin in placed)))
    return layouts, np.array(numbers, np.int64)


def pairs(left: Ints, right: Ints, left_bound: int, right_bound: int) -> tuple[list[tuple[int, int]], Ints]:
    """The distinct pairs of two arrays of codes, and each pair's place among them."""
    found, places = distinct(left.astype(np.int64) * right_bound + right, left_bound * right_bound)
    return [divmod(pair, right_bound) for pair in found.tolist()], places


def classes_of_rows(rows: Batch, classes: Classes) -> Classes:
    """The classes that relabelled `rows` are stored with, given those of the cases that they came from."""
    classes = classes if rows.source is None else classes.take(rows.source)
    named = _named_for_rows(rows, classes)
    if classes.weights is None and classes.groups is None and not classes.numeric:
        return named
    return replace(named, weights=classes.weights, groups=classes.groups, numeric=classes.numeric)


def _named_for_rows(rows: Batch, classes: Classes) -> Classes:
    codes = classes.codes
    if rows.answers is not None:
        answers, places = rows.answers.distinct()
        found, which = pairs(places, codes, len(answers), len(classes.labels))
        right = [_stands_for(answers[answer], classes.labels[label], rows.refers) for answer, label in found]
        return Classes(np.array(right, np.int32)[which], CANDIDATE_LABELS)
    if rows.kind is RowKind.PLAIN:
        return Classes(codes, tuple(label[:1] for label in classes.labels)).tidied()
    layouts, places = layouts_of(rows)
    if len(rows) == 1:
        return Classes.of([layouts[0].rename(classes.labels[codes[0]])])
    found, which = pairs(places, codes, len(layouts), len(classes.labels))
    return Classes(
        which, tuple(layouts[layout].rename(classes.labels[label]) for layout, label in found)
    ).tidied()


def _stands_for(answer: str, label: Label, refers: bool) -> bool:
    """Whether a candidate is right. One conjunct of a right conjunction is."""
    named = set(parts(answer)) if refers else set()
    return answer in label or (bool(named) and any(named <= set(parts(option)) for option in label))
