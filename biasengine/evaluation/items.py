"""The items of a rating experiment: cases whose class is a proposed answer, and what people made of it."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.hashing import mix
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, notice
from biasengine.core.files import Source
from biasengine.data.frames import Cases, frame_source, is_frame
from biasengine.data.reading import Reader, expected_by
from biasengine.evaluation.measures import Measure
from biasengine.evaluation.subsets import column_of
from biasengine.plugin.formats import Rows
from biasengine.plugin.registry import Registry
from biasengine.plugin.scores import Judged, Score

RATING, PROPORTION, COUNT, PARTICIPANT, LEMMA = "rating", "proportion", "count", "participant", "lemma"
NO_VALUE = ("", "na", "n/a", "nan", "null")
_SHARE = Measure()

Kind: TypeAlias = Literal["ratings", "proportions", "choices"]
ItemsLike: TypeAlias = "str | os.PathLike[str] | Items | Cases"
"""A file, a data frame, or solved cases."""


@dataclass(frozen=True, eq=False)
class Items:
    """Cases to score. The class of each is the answer to be scored, such as a past tense.

    Parameters
    ----------
    cases
        The items, in the order given.
    ratings
        Each item's rating, or NaN; None if the items have no column `rating`.
    file
        The file that they were read from, for messages.
    parts
        That file's parts, for writing it back.
    measure
        What an item's score is. Only `share` needs the items' classes.
    kind
        What people gave.
    """

    cases: CaseBase
    ratings: Floats | None
    file: str | None = None
    parts: Sequence[Any] = ()
    measure: Measure = _SHARE
    kind: Kind = "ratings"

    def __len__(self) -> int:
        return len(self.cases)

    def column(self, name: str) -> Symbols:
        """The values of a column, whether it is carried along, a feature or the class."""
        return column_of(self.cases, name, self.file)

    @property
    def unit(self) -> str:
        """What the items are grouped by: `group` under `--group`, else `lemma`, else `case`."""
        return next((key for key in ("group", LEMMA) if key in self.cases.carried), "case")

    @functools.cached_property
    def groups(self) -> Ints:
        """A number for each item's `unit`, whatever their order. A case is all items with equal features."""
        cases = self.cases
        hashes = cases.batch.fingerprint if self.unit == "case" else cases.carried[self.unit].hashes()
        return np.unique(mix(hashes), return_inverse=True)[1]

    def known_ratings(self) -> tuple[Bools, Floats]:
        """Which items have a rating, and those ratings. It is an error if none differs from another."""
        if self.ratings is None:
            hint = "Add one, with people's mean rating of each item."
            raise InputError(f"the items have no column `{RATING}`", hint, file=self.file)
        known = ~np.isnan(self.ratings)
        if len(np.unique(self.ratings[known])) < 2:
            hint = "A correlation needs items with different ratings."
            raise InputError("the ratings are all the same, or missing", hint, file=self.file)
        return known, self.ratings[known]

    def labels(self) -> list[str]:
        """A short text for each item: its id if it has one, and its class, such as a form."""
        if self.cases.classes.is_classless:
            return [text or id_ for text, id_ in zip(self.cases.carry("text"), self.cases.ids(), strict=True)]
        names = self.cases.classes.names
        pairs = zip(self.cases.carry("id"), self.cases.classes.codes.tolist(), strict=True)
        return [f"{id_} {names[code]}".strip() for id_, code in pairs]

    def marks(self, judged: Judged) -> Floats:
        """Items × their score and their rating. A score is a share of the votes, or a numeric answer."""
        scores = judged.answers.predictions.numbers() if judged.answers.numeric else judged.probability
        return np.column_stack([scores, np.full(len(self), np.nan) if self.ratings is None else self.ratings])

    def marks_for(self, score: Score, scores: Floats) -> Floats:
        """Items × the marks that `score` takes: these `scores`, and the ratings."""
        return np.column_stack([scores, np.asarray(self.ratings)])

    def written(self, scores: Floats) -> str:
        """The file's text with a column `score`."""
        renders = [part.render for part in self.parts if isinstance(part, Rows) and part.render]
        if len(renders) < len(self.parts):
            raise InputError("scores cannot be written back in this format", "Add --json.", file=self.file)
        pieces = np.split(scores, np.cumsum([len(part.cases) for part in self.parts])[:-1])
        columns = ({"score": [f"{score:.6g}" for score in piece.tolist()]} for piece in pieces)
        return "".join(render(column) for render, column in zip(renders, columns, strict=True))


def read_items(
    path: str | Source, reader: Reader, training: CaseBase, by: str | None = None, measure: Measure = _SHARE
) -> Items:
    """The items of a file, read by a `reader` for cases like those of `training`, with the column `by`."""
    taken = {name.casefold() for name in (*training.batch.names, training.class_name)}
    if reader.task.table_columns is None:  # or the task carries all other columns anyway
        earlier = reader.options.get("ignore") or ()
        wanted = [
            name
            for name in (RATING, PROPORTION, COUNT, PARTICIPANT, LEMMA, by)
            if name and name.casefold() not in taken
        ]
        reader.options["ignore"] = [*(earlier.split(",") if isinstance(earlier, str) else earlier), *wanted]
    reader.options |= {"weight": None, "order": None}  # these are for stored cases
    sources, solved = reader.sources([path]), measure.name == "share" or reader.task.reads != "cases"
    parts = list(reader.parts(sources, replace(expected_by(training, solved=solved), carries_unused=True)))
    cases = _with_classes(CaseBase.concatenate([reader.extract(part, solved) for part in parts]), measure)
    if not len(cases):
        raise InputError("holds no items", "Give a row for each answer to score.", file=sources[0].name)
    lines = [line for part in parts if isinstance(part, Rows) for line in part.lines]
    items = Items(cases, _ratings(cases, sources[0].name, lines), sources[0].name, parts, measure)
    if by is not None:
        items.column(by)  # a misspelt name should not wait for the scoring
    return items


def items_of(
    given: ItemsLike, training: CaseBase, registry: Registry, by: str | None = None, measure: Measure = _SHARE
) -> Items:
    """Items from what a caller in Python gave."""
    if isinstance(given, Items):
        return given
    reader = Reader(registry, {}, training.provenance.options, training.provenance.task_state)
    if isinstance(given, str | os.PathLike):
        return read_items(os.fspath(given), reader, training, by, measure)
    if is_frame(given):
        return read_items(frame_source(given), reader, training, by, measure)
    cases = _with_classes(CaseBase.of(given), measure)
    return Items(cases, _ratings(cases, None, ()), measure=measure)


def _with_classes(cases: CaseBase, measure: Measure) -> CaseBase:
    """Items that all have a class. If one lacks it and the measure needs none, all count as classless."""
    if cases.classes.codes.min(initial=0) >= 0:
        return cases
    if measure.name == "share":
        raise InputError("an item has no class", "Give each item the answer to be scored, as its class.")
    return replace(cases, classes=Classes.classless(len(cases)))


def _ratings(cases: CaseBase, file: str | None, lines: Sequence[int]) -> Floats | None:
    cells = next((column for key, column in cases.carried.items() if key.casefold() == RATING), None)
    if cells is None:
        for name in (key for key in cases.carried if RATING in key.casefold()):
            notice(f"to correlate the scores with the column `{name}`, call it `{RATING}`")
        return None
    ratings = cells.map(lambda cell: cell.replace(",", ".")).numbers()
    for row in np.flatnonzero(np.isnan(ratings)).tolist():
        if cells[row].casefold() not in NO_VALUE:
            raise InputError(
                f"the rating `{cells[row][:40]}` of item {row + 1} is not a number",
                "Write a number, or leave the cell empty.",
                file=file,
                line=lines[row] if len(lines) == len(cases) else None,
            )
    if unrated := int(np.isnan(ratings).sum()):
        notice(f"{unrated:,} of {len(cases):,} items have no rating, and are left out of the correlations")
    return ratings
