"""Cases with their classes, and with what is only carried along."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from biasengine.cases import encoding
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.cells import cell_text
from biasengine.cases.classes import Classes
from biasengine.cases.frames import FrameLibrary, frame_values, to_frame
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core.errors import InputError

_CARRIED_BY_A_CASE = ("id", "text", "document")


@dataclass(frozen=True, eq=False)
class Provenance:
    """How cases were read, so that a model of them can read more in the same way."""

    options: Mapping[str, Any] = field(default_factory=dict)
    """The task and the other options of the commands."""
    task_state: Any = None


@dataclass(frozen=True, eq=False, repr=False)
class CaseBase:
    """A sequence of cases, held as arrays.

    A plan reads a `carried` column only where it names it. Some keys have a meaning: `id` and `text`;
    `group`, `document` and `sentence`, which name the groups that cross-validation keeps together; and, where
    the cases of a sentence share one text, `position`: which of its words, from 1, is the focus.
    """

    batch: Batch
    classes: Classes
    carried: Mapping[str, Symbols] = field(default_factory=dict)
    class_name: str = "class"
    """The heading of the class column, for cases from a table."""
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        batch = self.batch
        group = str(self.provenance.options.get("group") or batch.group_name)
        shown = self.class_name, *["form", "text"] * batch.of_words  # these hold a word's answer
        if batch.carried is not self.carried or (batch.group_name, batch.class_columns) != (group, shown):
            self.__dict__["batch"] = batch.replace(
                carried=self.carried, group_name=group, class_columns=shown
            )

    @classmethod
    def of(cls, cases: "CaseBase | Iterable[Case]") -> "CaseBase":
        """A case base of these `cases`. If they are one already, it comes back as it is."""
        if isinstance(cases, CaseBase):
            return cases
        listed = list(cases) if isinstance(cases, Iterable) else [cases]
        if listed and not (isinstance(listed[0], Case) and isinstance(cases, Iterable)):
            hint = 'Give a list of `Case` objects or a data frame, or read a file: read_cases("cases.yaml")'
            raise InputError(f"cases are needed here, not {type(listed[0]).__name__}", hint)
        return cls._around(encoding.encode(listed), listed)

    @classmethod
    def _around(cls, batch: Batch, cases: Sequence[Case]) -> "CaseBase":
        """`cases`, whose features have been encoded as `batch`."""
        columns = {key: [getattr(case, key) for case in cases] for key in _CARRIED_BY_A_CASE}
        carried = {key: Symbols.of(texts) for key, texts in columns.items() if any(texts)}
        classes = Classes.of(case.options for case in cases)
        if any(case.weight != 1 for case in cases):
            classes = replace(classes, weights=np.array([case.weight for case in cases], np.float64))
        return cls(batch, classes, carried)

    @classmethod
    def concatenate(cls, parts: Sequence["CaseBase"]) -> "CaseBase":
        """The cases of all `parts`, one after another, with the first one's options for reading."""
        parts = [part for part in parts if len(part)] or parts[:1]
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        batch = encoding.concatenate([part.batch for part in parts])
        return cls(
            batch,
            Classes.concatenate([part.classes for part in parts]),
            batch.carried,
            parts[0].class_name,
            parts[0].provenance,
        )

    def __len__(self) -> int:
        return len(self.batch)

    def __repr__(self) -> str:
        return f"<CaseBase of {len(self)} cases × {len(self.batch.names)} features>"

    @overload
    def __getitem__(self, row: int) -> Case: ...
    @overload
    def __getitem__(self, row: slice) -> "CaseBase": ...
    def __getitem__(self, row: int | slice) -> "Case | CaseBase":
        if isinstance(row, slice):
            return self.take(row)
        options = self.classes[row]
        carried = {key: self.carried[key][row] for key in _CARRIED_BY_A_CASE if key in self.carried}
        if self.carried.keys() >= {"text", "sentence", "position"}:
            words, focus = enumerate(carried["text"].split(" "), 1), self.carried["position"][row]
            carried["text"] = " ".join(f"[{word}]" if str(place) == focus else word for place, word in words)
        class_ = options[0] if options and len(options) == 1 else options
        weight = 1.0 if self.classes.weights is None else float(self.classes.weights[row])
        return encoding.decode(self.batch, row, class_=class_, weight=weight, **carried)

    def __iter__(self) -> Iterator[Case]:
        return map(self.__getitem__, range(len(self)))

    def carry(self, key: str) -> Symbols:
        """The carried column named `key`; all nil if there is none."""
        if key in self.carried:
            return self.carried[key]
        return Symbols(np.zeros(len(self), np.int32), Vocabulary())

    def ids(self) -> list[str]:
        """Each case's id, or else its number, counted from 1."""
        return [given or str(number) for number, given in enumerate(self.carry("id"), 1)]

    def take(self, rows: Ints | Bools | slice) -> "CaseBase":
        """The cases that `rows` picks: by their places, a mask or a slice."""
        batch = self.batch.take(rows)
        return replace(self, batch=batch, classes=self.classes.take(rows), carried=batch.carried)

    def unsolved(self) -> "CaseBase":
        """The same cases without their classes."""
        return replace(self, classes=Classes(np.full(len(self), -1, np.int32), ()))

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """The cases as a data frame, with a row for each.

        Parameters
        ----------
        library
            `pandas` or `polars`. By default pandas if it is installed, and else Polars.

        Returns
        -------
        A frame with the features, the carried columns, any `weight`, and last the class: of several right
        answers, the first. Nil is missing. A column is of numbers if that loses nothing, so `007` stays text.
        """
        columns = {name: frame_values(self.batch.column(name)) for name in self.batch.names}
        others = {self.batch.group_name if key == "group" else key: own for key, own in self.carried.items()}
        if self.classes.weights is not None:
            others["weight"] = Symbols.of(map(cell_text, self.classes.weights))
        for name, column in *others.items(), (self.class_name, self.classes.first_options()):
            values = frame_values(column)
            while columns.get(name, values) != values:
                name += "_"
            columns.pop(name, None)
            columns[name] = values
        return to_frame(columns, library)

    def trimmed(self) -> "CaseBase":
        """The same solved cases, with no trace of others that they once shared their arrays with."""
        batch, classes = encoding.trimmed(self.batch), self.classes.tidied()
        return replace(self, batch=batch, classes=classes, carried=batch.carried)
