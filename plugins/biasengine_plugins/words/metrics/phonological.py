"""Segments are alike if they share phonological features."""

import csv
import math
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Coordinates,
    Floats,
    InputError,
    Metric,
    Source,
    State,
    Symbols,
    hookimpl,
    notice,
)
from biasengine_plugins.words import phonetics

_SIGNS = {"+": "1", "-": "-1", "\N{MINUS SIGN}": "-1", "": "0"}
_LONGEST_SEGMENT = 12
_NAMED = 10


class Phonological(Metric):
    """The share of the phonological features on which two segments differ.

    It knows the International Phonetic Alphabet, with its marks and tones, and ARPAbet, which it tells from
    the stored values. Their 24 features follow the alphabet's chart; place, height and tone have degrees.
    Or `table` names a CSV or TSV file with a header, a segment in its first column, and features in the
    others: `+`, `-` and `0`, which lies between them; numbers, which are divided by their range; or words.
    The model keeps a copy. A value of several segments, such as a diphthong, lies at their mean. Any other
    value, such as SAMPA's `S`, costs 1 against all.
    """

    uses_case_weights = True

    def __init__(self, table: Path | None = None) -> None:
        self.table = table

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        values = rows.with_columns([name for name in features if name not in (rows.tags or ())]).values
        texts = [text for text in values.distinct()[0] if text.strip(" ∅")]
        state: dict[str, Any] = {"notation": "arpabet" if phonetics.is_arpabet(texts) else "ipa"}
        if self.table:
            segments, points = _read_table(self.table)
            state = {"notation": "table", "segments": segments, "points": points}
        placed = ~np.isnan(self.coordinates(state, "", texts).points[:, 0])
        if unknown := [text for text, known in zip(texts, placed, strict=True) if not known]:
            more = f" and {len(unknown) - _NAMED:,} more" * (len(unknown) > _NAMED)
            notice(
                f"{self.table or '`phonological`'} has no features for {', '.join(unknown[:_NAMED])}{more}; "
                "each costs 1 against any other value"
            )
        return state

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        width = state["points"].shape[1] if "points" in state else len(phonetics.FEATURES)
        points = np.full((len(values), width), math.nan)
        for place, value in enumerate(values):
            if "points" in state:
                points[place] = _in_table(value, state)
            elif features := phonetics.features_of(
                phonetics.from_arpabet(value) if state["notation"] == "arpabet" else value
            ):
                points[place] = np.divide(features, width)
        return Coordinates(points)


def _in_table(value: str, state: State) -> Floats | float:
    """Where `value` lies by the model's table, or NaN. A model that names no notation ignores capitals."""
    if "_cache" not in state:
        state["_cache"] = {segment: row for row, segment in enumerate(state["segments"])}
    rows = _rows_of(value, state["_cache"])
    if not rows and "notation" not in state:
        rows = _rows_of(value.lower(), state["_cache"])
    return np.asarray(state["points"][rows].mean(axis=0)) if rows else math.nan


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _rows_of(value: str, rows: Mapping[str, int]) -> list[int]:
    """The table's rows for the segments that spell `value`, the longest first; none if some is unknown."""
    found = []
    for rest in _decomposed(value).split():
        while rest:
            size = next((n for n in range(min(len(rest), _LONGEST_SEGMENT), 0, -1) if rest[:n] in rows), 0)
            if not size:
                return []
            found.append(rows[rest[:size]])
            rest = rest[size:]
    return found


def _read_table(path: Path) -> tuple[list[str], Floats]:
    """A user's segments, and coordinates whose distance is the share of the features that differ."""
    lines = list(Source(str(path.expanduser())).lines())
    delimiter = max("\t,;", key=next(filter(str.strip, lines), "").count)
    rows: dict[str, list[str]] = {}
    header: list[str] = []
    for line, cells in enumerate(csv.reader(lines, delimiter=delimiter), 1):
        if not any(cells := [cell.strip() for cell in cells]):
            continue
        segment, place = _decomposed(cells[0]), {"file": str(path), "line": line}
        if not header:
            header = cells
        elif len(cells) != len(header) or not segment:
            message = f"this line is not a segment and {len(header) - 1} features"
            raise InputError(message, "Give every line a cell for each column of the header.", **place)  # type: ignore[arg-type]
        elif rows.setdefault(segment, cells[1:]) != cells[1:]:
            raise InputError(f"the segment `{cells[0]}` is given twice", "Keep one of its lines.", **place)  # type: ignore[arg-type]
    if not rows or len(header) < 2:
        hint = "Give it a header such as `segment,voice,nasal`, and a line for each segment."
        raise InputError("this is no table of segments and their features", hint, file=str(path))
    columns = [_coordinates(column) for column in zip(*rows.values(), strict=True)]
    return list(rows), np.hstack(columns) / len(columns)


def _coordinates(cells: Sequence[str]) -> Floats:
    """One feature's values as points that lie at most 1 apart."""
    numbers = Symbols.of([_SIGNS.get(cell, cell) for cell in cells]).numbers()
    if np.isnan(numbers).any():
        words, places = Symbols.of(cells).distinct()
        return np.eye(len(words))[places] / 2
    return numbers[:, None] / (np.ptp(numbers) or 1)


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Phonological]
