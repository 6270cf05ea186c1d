"""Values from another table, such as a list of norms."""

import functools
from pathlib import Path

import numpy as np

import biasengine
from biasengine.plugin import Floats, InputError, State, Symbols, choices, hookimpl, without_notices


class Lookup:
    """The value in `column` of the row of a table whose first column is `key`; nil if there is no such row.

    `lookup("norms.csv", word, "frequency")`. A model stores those two columns, and so needs no such file.
    """

    learns = False

    def fit(self, weights: Floats, table: Path, key: Symbols, column: str) -> State:
        path = table.expanduser()
        return _columns(
            str(path), column, (path.resolve(), path.stat().st_mtime_ns) if path.is_file() else None
        )

    def apply(self, state: State, table: Path, key: Symbols, column: str) -> Symbols:
        places, values = key.places_in(state["keys"]), state["values"]
        return Symbols(np.append(values.codes, 0)[places], values.vocabulary)


@functools.lru_cache(maxsize=8)
def _columns(file: str, column: str, version: object) -> dict[str, Symbols]:
    """The different keys of a table, and their values. The folds share one reading of each `version`."""
    with without_notices():
        cases = biasengine.read_cases(file, solved=False)
        keys = cases.batch.values[:, 0]
        if column == cases.class_name:  # read again, since only a feature's decimal commas become points
            cases = biasengine.read_cases(file, solved=False, class_=cases.batch.names[0])
    if column not in cases.batch.names:
        hint = choices(column, [*cases.batch.names, cases.class_name], "columns")
        raise InputError(f"there is no column `{column}`", hint, file=file)
    found: dict[str, str] = {}
    for key, value in zip(keys, cases.batch.column(column), strict=True):
        if key and found.setdefault(key, value) != value:
            message = f"`{key[:40]}` has two rows, with different values of `{column}`"
            raise InputError(message, "Keep one row for each key.", file=file)
    return {"keys": Symbols.of(found), "values": Symbols.of(found.values())}


@hookimpl
def biasengine_functions() -> list[object]:
    return [Lookup]
