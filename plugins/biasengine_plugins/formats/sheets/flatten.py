"""Cases as the rows of a table, and what is lost on the way."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from biasengine.plugin import CaseBase, Symbols, notice, show_value
from biasengine_plugins.formats.sheets.sheet import fresh

_ROWS_AT_ONCE = 4096
_ROLES = ("group", "order")


class Flat:
    """The columns that a table has for `cases`: those carried along, the features, and last the class.

    A format without a header has no way to tell carried columns from features, and leaves them out.
    `weight_column` is false for a format that has a place of its own for case weights.
    """

    def __init__(
        self, cases: CaseBase, form: str, *, headed: bool = True, weight_column: bool = True
    ) -> None:
        self.form, self.length, batch = form, len(cases), cases.batch
        self.columns: dict[str, Symbols] = {}
        flags = self._add_carried(cases, weight_column) if headed else []
        self.columns.update({name: batch.values[:, column] for column, name in enumerate(batch.names)})
        self.columns[fresh(cases.class_name, self.columns)] = cases.classes.first_options()

        lost = (
            [] if headed else ["the names of the columns", *(f"the `{key}` column" for key in cases.carried)]
        )
        if batch.of_words:
            lost.append("the order of the segments")
        elif batch.refers:
            lost.append("the order and attributes of constituents, and that classes name them")
        elif (batch.distance != batch.distance[:1]).any():
            lost.append("the positions")
        elif (batch.distance >= 0).any():
            flags.append(f"--positions={','.join(map(str, batch.distance[0].tolist()))}")
        sizes = {len(cases.classes.labels[code]) for code in np.unique(cases.classes.codes) if code >= 0}
        lost += ["all but the first option of a class"] * (max(sizes, default=0) > 1)
        lost += ["the difference between an empty class and none given"] * (0 in sizes)
        if lost:
            notice(f"{form} loses {'; '.join(lost)}. A .yaml file keeps them")
        if flags:
            notice(f"to read these cases back, add {' '.join(flags)}")

    def _add_carried(self, cases: CaseBase, weight_column: bool) -> list[str]:
        """Add the columns that are no features, and give the flags that read them back as such."""

        def add(name: str, column: Symbols) -> str:
            if name not in self.columns or (self.columns[name] != column).any():
                name = fresh(name, {*self.columns, *cases.batch.names, cases.class_name})
                self.columns[name] = column
            return name

        others = {
            key: add(key[:-1] if key in ("group_", "order_") else key, column)
            for key, column in cases.carried.items()
            if key not in _ROLES
        }
        flags = [f"--id {others.pop('id')}"] if "id" in others else []
        flags += [f"--ignore {','.join(others.values())}"] if others else []
        roles = {key: cases.carried[key] for key in _ROLES if key in cases.carried}
        if weight_column and cases.classes.weights is not None:
            roles["weight"] = Symbols.of(map(show_value, cases.classes.weights.tolist()))
        for key, column in roles.items():
            flags.append(f"--{key} {add(str(cases.provenance.options.get(key, key)), column)}")
        return flags

    def values(self) -> Iterator[str]:
        """Each column's different values."""
        return (text for column in self.columns.values() for text in column.distinct()[0])

    def respell(self, spell: Callable[[str], str], what: str) -> None:
        """Change the names and values that the format cannot hold, and say so."""
        changed: dict[str, str] = {}

        def noted(text: str) -> str:
            if (spelt := spell(text)) != text:
                changed[text] = spelt
            return spelt

        columns, self.columns = self.columns, {}
        for name, column in columns.items():
            self.columns[fresh(spell(name), self.columns)] = column.map(noted)
        if changed:
            text, spelt = min(changed.items())
            notice(
                f"{self.form} loses {what}: `{text[:40]}` becomes `{spelt[:40]}` ({len(changed):,} in all)"
            )

    def blocks(self, spell: Callable[[str], str] | None = None) -> Iterator[list[tuple[str, ...]]]:
        """The rows, some thousands at a time. `spell` turns a value into a cell."""
        once = functools.cache(spell or str)
        for start in range(0, self.length, _ROWS_AT_ONCE):
            columns = (column[start : start + _ROWS_AT_ONCE].tolist() for column in self.columns.values())
            yield list(zip(*(map(once, column) if spell else column for column in columns), strict=True))
