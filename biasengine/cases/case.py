"""One case, as a user writes it."""

import functools
import math
import numbers
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from biasengine.core.errors import InputError, choices

NONE = "none"
"""The class of a case whose focus has no antecedent."""

SEGMENT = "segment"
"""The type of a word's constituents: its letters or sounds."""

Constituent: TypeAlias = str | Mapping[str, str | int]
"""A value alone, or the long form: `value`, `type` and any other attributes."""


@functools.lru_cache(maxsize=4096)
def type_of(name: str) -> str:
    """The type that a constituent's name implies: `v`, `pp`, or else `np`."""
    last = re.sub(r"\d+$", "", name.rpartition("-")[2])
    return last if last in ("v", "pp") else "np"


def parts(option: str) -> list[str]:
    """The constituents that one option of a class names."""
    return [] if option == NONE else option.split("+")


composed: Callable[[str], str] = functools.partial(unicodedata.normalize, "NFC")


@dataclass(frozen=True, kw_only=True)
class Case:
    """One ambiguity: its features and, once solved, its class.

    `constituents` run left to right, and `context` describes the focus and its neighbour. A case
    with either has a class that names constituents: `do`, `do+do-np1` or `none`. A case with plain
    `features` alone has a plain class; `positions` may give those features a distance from the focus.
    A case whose constituents have the type `segment` is a word: its class is plain too, and its `features`
    that have no position are its tags. `class_` is one answer or a list of which any is right. The empty list
    says that no answer within reach is right: such a case always counts as wrong, and never votes.

    `weight` says how often the case was met: a stored case of weight 3 counts as three copies, and one of
    weight 0 is absent. `id` and `text` show in explanations. Folds keep the cases of a `document` together.

    Examples
    --------
    >>> Case(constituents={"s": "human", "v": "exists", "do": "entity"}, class_="do").options
    ('do',)
    """

    constituents: Mapping[str, Constituent] | None = None
    context: Mapping[str, str] | None = None
    features: Mapping[str, str | None] = field(default_factory=dict)
    positions: Mapping[str, int] = field(default_factory=dict)
    class_: str | Sequence[str] | None = None
    id: str = ""
    text: str = ""
    document: str = ""
    weight: float = 1.0

    def __post_init__(self) -> None:
        names = [*(self.constituents or ()), *(self.context or ()), *self.features]
        if not all(isinstance(name, str) and name for name in names):
            raise InputError("a feature's name is empty or is not text", "Name each feature with a word.")
        normal = [composed(name) for name in names]
        if len(set(normal)) < len(normal):
            twice = next(name for name in normal if normal.count(name) > 1)
            raise InputError(f"the feature `{twice}` is given twice", "Give each feature a name of its own.")
        for name, position in self.positions.items():
            if name not in self.features or not isinstance(position, int) or not 0 <= position < 2**31:
                raise InputError(
                    f"`{name}` cannot have the position {position!r}",
                    "A position is a whole number from 0 up, and belongs to a plain feature.",
                )
        if not isinstance(self.weight, numbers.Real) or not 0 <= self.weight < math.inf:
            raise InputError(
                f"a case cannot have the weight {self.weight!r}",
                "A weight says how often the case was met: a finite number from 0 up.",
            )
        if self.refers or self.is_word:
            self._check_references()

    def _check_references(self) -> None:
        present = []
        for name, constituent in (self.constituents or {}).items():
            if name == NONE or "+" in name:
                raise InputError(
                    f"a constituent cannot be called `{name}`",
                    "Rename it: `none` and `+` have a meaning in classes.",
                )
            if isinstance(constituent, str):
                value: object = constituent
            elif isinstance(constituent, Mapping) and "value" in constituent:
                value = constituent["value"]
            else:
                raise InputError(
                    f"the constituent `{name}` has no value",
                    "Give it a word, or a mapping such as {value: human, lemma: boy}.",
                )
            if value not in ("", None):
                present.append(composed(name))
        for option in self.options or () if self.refers else ():
            for part in parts(option):
                if part not in present:
                    raise InputError(
                        f"the class names `{part}`, which is no constituent of this case",
                        choices(part, [*present, NONE], "possible classes"),
                    )

    @property
    def is_word(self) -> bool:
        """Whether the constituents are the segments of a word."""
        first = next(iter((self.constituents or {}).values()), "")
        return not isinstance(first, str) and isinstance(first, Mapping) and first.get("type") == SEGMENT

    @property
    def refers(self) -> bool:
        """Whether the class names constituents."""
        return (self.constituents is not None or self.context is not None) and not self.is_word

    @property
    def options(self) -> tuple[str, ...] | None:
        """The right answers, best first; None while the case is unsolved."""
        if self.class_ is None or self.class_ == "":
            return None
        given = self.class_ if isinstance(self.class_, list | tuple) else [self.class_]
        return tuple(composed(str(option)) for option in given)
