"""Many cases as arrays: what a bias sees."""

import enum
import fnmatch
import functools
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    distinct,
    read_only,
    same_in_every_row,
    unbroadcast,
)
from biasengine.cases.case import composed
from biasengine.cases.hashing import hash_names, mix
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core.errors import InputError, choices

Values: TypeAlias = Symbols | NDArray[Any] | Sequence[object]
"""Anything that `Symbols.of` takes."""

_CELLS_AT_ONCE = 1 << 17
_ARRAYS = ("codes", "distance", "slots")
_SEGMENT_NAME = re.compile("c[0-9]+")


class RowKind(enum.StrEnum):
    """What the rows of a batch stand for, which settles what a vote for a stored class means."""

    PLAIN = "plain"
    """Cases whose class is a word. A vote goes to that class."""
    REFERRING = "referring"
    """Cases whose class names constituents. A vote is adapted to the problem case's constituents."""
    CANDIDATES = "candidates"
    """Possible answers, several to a case, with the classes `yes` and `no`. They are ranked."""


@dataclass(frozen=True, eq=False)
class Constituents:
    """All constituents of a batch, one to a slot. Slot 0 stands for no constituent.

    `origin` (the name as first given) and `attributes` are codes of the batch's vocabulary.
    """

    order: Ints = field(default_factory=lambda: np.full(1, -1, np.int32))
    origin: Ints = field(default_factory=lambda: np.zeros(1, np.int32))
    attributes: Mapping[str, Ints] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """Cases × features, read-only and without classes. Methods that change it return a new batch.

    A column is a feature, named in `names`; a case that lacks it has nil there. Which columns a batch
    has, and in what order, depends on the cases that share it, so find features by name.
    """

    names: tuple[str, ...]
    codes: Ints
    """The values, as codes of `vocabulary`; 0 is nil."""
    vocabulary: Vocabulary
    distance: Ints
    """Steps from the focus: 1 for the nearest constituent, 0 for context, -1 where there is no position."""
    slots: Ints
    constituents: Constituents = field(default_factory=Constituents)
    refers: bool = False
    """Whether the classes of these cases name constituents."""
    source: Ints | None = None
    """Where cases have become several rows: a number that the rows of one case share. It never falls."""
    answers: Symbols | None = None
    """Where rows are candidates: the answer that each stands for."""
    seed: int = 0
    trained: int | None = None
    """How many of the first columns are attributes of the training set; None for all."""
    tags: tuple[str, ...] | None = None
    """Where the cases are words: the names of the features that are tags, such as `PST`. Otherwise None."""
    numeric: tuple[str, ...] = ()
    """The features that were computed as numbers, and so are binned and measured as numbers."""
    carried: Mapping[str, Symbols] = field(default_factory=dict)
    """The columns that are no features, as `CaseBase.carried` has them. Read only one that a user names."""
    group_name: str = "group"
    """The name that the user knows the carried column `group` by."""
    class_columns: tuple[str, ...] = ("class",)
    """The heading of the class, and any other carried column that shows it. A plan cannot read them."""

    def __post_init__(self) -> None:
        for name in _ARRAYS:
            self.__dict__[name] = read_only(self.__dict__[name])

    @classmethod
    def from_codes(
        cls, names: Sequence[str], codes: Ints, vocabulary: Vocabulary, positions: Sequence[int] | None = None
    ) -> "Batch":
        """Make a batch of plain features from a matrix of codes.

        Parameters
        ----------
        names
            The features, one for each column.
        codes, vocabulary
            Cases × features, and the vocabulary that gives each code its text.
        positions
            Each column's distance from the focus, or -1 for none.
        """
        distance = np.broadcast_to(np.array(-1 if positions is None else positions, np.int32), codes.shape)
        slots = np.broadcast_to(np.int32(0), codes.shape)
        return cls(_unique_names(names), codes.astype(np.int32, copy=False), vocabulary, distance, slots)

    @classmethod
    def from_columns(
        cls, columns: Mapping[str, Values], positions: Mapping[str, int] | None = None
    ) -> "Batch":
        """Make a batch of plain features from named columns. It shares the first column's vocabulary.

        Parameters
        ----------
        columns
            Each feature's values, one for each case.
        positions
            The distance from the focus of the features that have one.

        Examples
        --------
        >>> Batch.from_columns({"word": ["cat", "sat"], "next": ["sat", None]})
        <Batch of 2 cases × 2 features>
        """
        symbols = [Symbols.of(values) for values in columns.values()]
        vocabulary = symbols[0].vocabulary
        codes = np.stack([column.codes_in(vocabulary, add=True) for column in symbols], axis=1)
        return cls.from_codes(
            list(columns), codes, vocabulary, [(positions or {}).get(n, -1) for n in columns]
        )

    def replace(self, **changes: Any) -> "Batch":
        """A batch with the fields in `changes` replaced."""
        # `dataclasses.replace` would take a tenth of the time that classifying one case does.
        changed, own = object.__new__(Batch), self.__dict__
        changed.__dict__.update({name: own[name] for name in self.__dataclass_fields__})
        for name, value in changes.items():
            if name not in self.__dataclass_fields__:
                raise TypeError(f"a batch has no field {name!r}")
            changed.__dict__[name] = read_only(value) if name in _ARRAYS else value
        if changed.carried is self.carried and len(changed.codes) != len(self.codes):
            changed.__dict__["carried"] = {}
        return changed

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} cases × {len(self.names)} features>"

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of cases and of features."""
        return self.codes.shape

    @property
    def kind(self) -> RowKind:
        """What the rows stand for: plain cases, cases whose class names constituents, or candidates."""
        if self.answers is not None:
            return RowKind.CANDIDATES
        return RowKind.REFERRING if self.refers else RowKind.PLAIN

    @property
    def of_words(self) -> bool:
        """Whether the cases are words, which have segments for constituents and a plain class."""
        return self.tags is not None

    @property
    def is_tag(self) -> Bools:
        """For each column, whether it is one of the `tags`."""
        tags = set(self.tags or ())
        return np.array([name in tags for name in self.names], bool)

    def with_tags_among(self, names: Iterable[str]) -> "Batch":
        """Words that also know the tags of other words, given the `names` that those were read with."""
        if self.tags is None:
            return self
        placed = set(itertools.compress(self.names, np.asarray((self.distance >= 0).any(axis=0))))
        others = (name for name in names if name not in placed and not _SEGMENT_NAME.fullmatch(name))
        return self.replace(tags=tuple(sorted({*self.tags, *others})))

    @property
    def values(self) -> Symbols:
        """Cases × features: the values as text, with the empty text for nil."""
        return Symbols(self.codes, self.vocabulary)

    @functools.cached_property
    def present(self) -> Bools:
        """True where a case has a value."""
        return read_only(self.codes.astype(bool))

    @property
    def applies(self) -> Bools:
        """True for each case's normalised features: the training set's attributes, and its own."""
        return self.present | (
            np.arange(len(self.names)) < (self.shape[1] if self.trained is None else self.trained)
        )

    @functools.cached_property
    def order(self) -> Ints:
        """A constituent's place from the left, from 0; -1 for any other feature."""
        return read_only(self.constituents.order[self.slots])

    def ranks(self, context: float = 1.0) -> Floats:
        """1 for the farthest constituent or position, and 1 more for each nearer one.

        A feature at the distance 0 comes `context` steps after the nearest. Read it where `distance` >= 0.
        """
        rows = np.arange(len(self))[:, None]
        farthest_first = np.argsort(-self.distance, axis=1)
        ordered = self.distance[rows, farthest_first]
        steps = ordered > 0
        steps[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
        ranks = np.empty(self.shape)
        ranks[rows, farthest_first] = steps.cumsum(axis=1)
        return np.asarray(np.maximum(ranks + context * (self.distance == 0), 1))

    @property
    def type(self) -> Symbols:
        """A constituent's type, such as `np`, `pp` or `v`; nil for any other feature."""
        return self.attribute("type")

    @property
    def origin(self) -> Symbols:
        """The name that a constituent had before any relabelling; nil for any other feature."""
        return Symbols(self.constituents.origin[self.slots], self.vocabulary)

    @property
    def attribute_names(self) -> tuple[str, ...]:
        """The attributes that some constituent has, sorted."""
        return tuple(sorted(self.constituents.attributes))

    def attribute(self, name: str) -> Symbols:
        """The attribute `name` of the constituents' long form, such as `lemma`; nil where there is none."""
        codes = self.constituents.attributes.get(name)
        return Symbols(
            np.zeros(self.shape, np.int32) if codes is None else codes[self.slots], self.vocabulary
        )

    def column(self, name: str) -> Symbols:
        """Each case's value for the feature `name`; all nil if the batch has no such column."""
        if name not in self.names:
            return Symbols(np.zeros(len(self), np.int32), self.vocabulary)
        return Symbols(self.codes[:, self.names.index(name)], self.vocabulary)

    @property
    def carried_names(self) -> list[str]:
        """The carried columns that a plan may read, as a user calls them, less any that is a feature too."""
        names = (self.group_name if key == "group" else key for key in self.carried)
        return [name for name in names if name not in self.names and name not in self.class_columns]

    def feature_or_carried(self, name: str) -> Symbols:
        """Each case's value in the feature or the carried column `name`. It is an error if there is none."""
        if (name := composed(name)) in self.names:
            return self.column(name)
        if name in self.class_columns:
            raise InputError(f"`{name}` shows the class, which a problem case lacks", "Name another column.")
        if (key := "group" if name == self.group_name else name) in self.carried:
            return self.carried[key]
        known = [*self.names, *self.carried_names]
        raise InputError(f"these cases have no column `{name}`", choices(name, known, "columns"))

    def select(self, *patterns: str) -> Bools:
        """For each column, whether its name is one of `patterns` or matches one as a glob."""
        return select(self.names, patterns)

    @functools.cached_property
    def fingerprint(self) -> Hashes:
        """For each row, a stable hash of its non-nil features, whatever their order."""
        names = hash_names(self.names, "feature")
        total = np.empty(len(self.codes), np.uint64)
        step = _CELLS_AT_ONCE // (len(self.names) + 1) + 1
        for start in range(0, len(total), step):
            codes = self.codes[start : start + step]
            total[start : start + step] = np.add.reduce(
                mix(self.vocabulary.hashes_of(codes) ^ names) * codes.astype(bool), axis=1
            )
        return read_only(total)

    def tiebreak(self, names: Sequence[str] | None = None) -> Hashes:
        """Cases × `names` (by default the features): seeded hashes. A tie goes to the lowest."""
        return mix(
            self.fingerprint[:, None] ^ hash_names(tuple(self.names if names is None else names), self.seed)
        )

    def take(self, rows: Ints | Bools | slice) -> "Batch":
        """Some rows, in the order given. A row may be taken more than once."""
        codes = self.codes[rows]
        return self.replace(
            codes=codes,
            distance=_take_rows(self.distance, rows, codes.shape),
            slots=_take_rows(self.slots, rows, codes.shape),
            source=None if self.source is None else self.source[rows],
            answers=None if self.answers is None else self.answers[rows],
            carried={key: column[rows] for key, column in self.carried.items()},
        )

    def with_columns(self, names: Sequence[str], *, trained: int | None = None) -> "Batch":
        """A batch of just the columns `names`, in that order. Those that this one lacks are all nil.

        `trained` is how many of them, from the first, the training cases had.
        """
        names = tuple(names)
        if names == self.names:
            return self if trained == self.trained else self.replace(trained=trained)
        old, new = _column_moves(self.names, names)
        return self.replace(
            names=names,
            codes=_move_columns(self.codes, old, new, len(names), 0),
            distance=_move_columns(self.distance, old, new, len(names), -1),
            slots=_move_columns(self.slots, old, new, len(names), 0),
            trained=trained,
        )

    def with_features(self, features: Mapping[str, Values], distance: int | Ints = -1) -> "Batch":
        """Add features, one value per case, at `distance` from the focus. A name in use is an error."""
        wider = self.with_columns(_unique_names([*self.names, *features]))
        if not features:
            return wider
        codes, distances, first = wider.codes.copy(), wider.distance, len(self.names)
        for column, values in enumerate(features.values(), first):
            codes[:, column] = Symbols.of(values).codes_in(self.vocabulary, add=True)
        if np.any(distance != -1):
            distances = distances.copy()
            distances[:, first:] = np.reshape(distance, (-1, 1))
        return wider.replace(codes=codes, distance=distances)

    def with_values(self, features: Mapping[str, Values]) -> "Batch":
        """Give other values to plain features that the batch has, as a tagger does with its own tags."""
        codes = self.codes.copy()
        for name, values in features.items():
            codes[:, self.names.index(name)] = Symbols.of(values).codes_in(self.vocabulary, add=True)
        return self.replace(codes=codes)

    def with_attributes(self, attributes: Mapping[str, Values]) -> "Batch":
        """Add attributes to the constituents; each is cases × features, and read where `order` >= 0."""
        cells = self.slots.nonzero()
        old, kept = self.constituents, np.concatenate([[0], self.slots[cells]])
        table = {name: codes[kept] for name, codes in old.attributes.items()}
        for name, values in attributes.items():
            if name in table:
                raise InputError(f"two attributes would be called `{name}`", "Use each bias once.")
            table[name] = np.insert(Symbols.of(values)[cells].codes_in(self.vocabulary, add=True), 0, 0)
        slots = np.zeros(self.shape, np.int32)
        slots[cells] = np.arange(1, len(kept))
        return self.replace(slots=slots, constituents=Constituents(old.order[kept], old.origin[kept], table))

    def renamed(self, names: Mapping[str, str] | Values) -> "Batch":
        """A batch with new `names`: a map, or a name for each cell (cases × features, nil to keep it)."""
        if isinstance(names, Mapping):
            targets = [composed(names.get(name, name)) for name in self.names]
            if len(set(targets)) == len(targets):
                numeric = tuple(composed(names.get(name, name)) for name in self.numeric)
                return self.replace(names=tuple(targets), numeric=numeric)
            names = np.broadcast_to(np.array(targets, object), self.shape)
        given, width = Symbols.of(names), len(self.names)
        cells = self.codes.nonzero()
        chosen = given.codes[cells]
        found, places = distinct(np.where(chosen, chosen + width, cells[1]), width + len(given.vocabulary))
        texts = [self.names[i] if i < width else given.vocabulary.texts[i - width] for i in found.tolist()]
        columns = {text: column for column, text in enumerate(dict.fromkeys(texts))}
        target = cells[0], np.array([columns[text] for text in texts], np.intp)[places]
        codes, distance, slots = np.zeros((3, len(self), len(columns)), np.int32)
        distance -= 1
        codes[target] = self.codes[cells]
        distance[target] = self.distance[cells]
        slots[target] = self.slots[cells]
        if np.count_nonzero(codes) < len(places):
            crowded = np.bincount(target[0] * len(columns) + target[1]).argmax() % len(columns)
            raise _collision(list(columns)[crowded])
        return self.replace(names=tuple(columns), codes=codes, distance=distance, slots=slots)


def _collision(name: str) -> InputError:
    return InputError(f"two features of one case would be called `{name}`", "Give one of them another name.")


def _unique_names(names: Iterable[str]) -> tuple[str, ...]:
    seen: dict[str, None] = {}
    for name in map(composed, names):
        if name in seen:
            raise _collision(name)
        seen[name] = None
    return tuple(seen)


@functools.lru_cache(maxsize=4096)
def select(names: tuple[str, ...], patterns: tuple[str, ...]) -> Bools:
    chosen = set()
    for pattern in map(composed, patterns):
        if pattern in names:
            chosen.add(pattern)
        else:
            chosen.update(name for name in names if fnmatch.fnmatchcase(name, pattern))
    return read_only(np.array([name in chosen for name in names], bool))


@functools.lru_cache(maxsize=4096)
def _column_moves(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[Ints | slice, Ints | slice]:
    if new[: len(old)] == old:  # copying a block is many times quicker than picking columns
        return slice(None), slice(len(old))
    place = {name: column for column, name in enumerate(old)}
    moves = np.array([(place[name], column) for column, name in enumerate(new) if name in place], np.intp)
    return moves.reshape(-1, 2)[:, 0], moves.reshape(-1, 2)[:, 1]


def _take_rows(array: Ints, rows: Ints | Bools | slice, shape: tuple[int, ...]) -> Ints:
    return np.broadcast_to(array[0], shape) if same_in_every_row(array) else array[rows]


def _move_columns(array: Ints, old: Ints | slice, new: Ints | slice, width: int, fill: int) -> Ints:
    rows = unbroadcast(array)
    moved = np.empty((len(rows), width), np.int32)
    moved.fill(fill)
    moved[:, new] = rows[:, old]
    return moved if rows is array else np.broadcast_to(moved, (len(array), width))
