"""The YAML case file."""

import functools
import itertools
from collections.abc import Iterator
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, Format, Rows, Source, hookimpl
from biasengine_plugins.formats._entries import entries_of
from biasengine_plugins.formats._entry_parts import parts_of
from biasengine_plugins.formats.sheets.sheet import located

_CASES_AT_ONCE = 1024
_NEXT_CASE = rb" *- "


class CaseFile(Format):
    """A case file: YAML in which every scalar is text. It holds any case."""

    name = "yaml"
    suffixes = (".yaml", ".yml")
    writes_weights = True

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        from biasengine_plugins.formats import _yaml

        with located(source):
            entries = _yaml.load(source)
            would_wait = functools.partial(source.would_wait, until=_NEXT_CASE)
            yield from parts_of(entries, source, expected, _yaml.dump, would_wait)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        from biasengine_plugins.formats import _yaml

        entries = entries_of(cases, self.name)
        for start in range(0, max(1, len(cases)), _CASES_AT_ONCE):
            file.write(_yaml.dump(itertools.islice(entries, _CASES_AT_ONCE), start == 0).encode())


@hookimpl
def biasengine_formats() -> list[object]:
    return [CaseFile]
