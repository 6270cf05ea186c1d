"""Cases as the rows of a table, and what is lost on the way."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from biasengine.plugin import CaseBase, Symbols, notice
from biasengine_plugins.formats._table import fresh

_ROWS_AT_ONCE = 4096


class Flat:
    """The columns that a table has for `cases`: those carried along, the features, and last the class.

    A format without a header has no way to tell carried columns from features, and leaves them out.
    """

    def __init__(self, cases: CaseBase, form: str, *, headed: bool = True) -> None:
        self.form, batch = form, cases.batch
        self.columns: dict[str, Symbols] = {}
        carried = {key: fresh(key, batch.names) for key in cases.carried} if headed else {}
        self.columns.update({name: cases.carried[key] for key, name in carried.items()})
        self.columns.update({name: batch.values[:, column] for column, name in enumerate(batch.names)})
        firsts = Symbols.of([*(label[0] if label else "" for label in cases.classes.labels), ""])
        self.columns[fresh(cases.class_name, list(self.columns))] = firsts[cases.classes.codes]
        self.length = len(cases)

        lost = (
            [] if headed else ["the names of the columns", *(f"the `{key}` column" for key in cases.carried)]
        )
        flags = [f"--id {carried.pop('id')}"] if "id" in carried else []
        flags += [f"--ignore {','.join(carried.values())}"] if carried else []
        if batch.refers:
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
        once = functools.cache(spell or str)
        for start in range(0, self.length, _ROWS_AT_ONCE):
            columns = (column[start : start + _ROWS_AT_ONCE].tolist() for column in self.columns.values())
            yield list(zip(*(map(once, column) if spell else column for column in columns), strict=True))
