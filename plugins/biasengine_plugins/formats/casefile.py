"""The YAML case file."""

import itertools
from collections.abc import Iterator
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, Format, Rows, Source, hookimpl
from biasengine_plugins.formats._entries import entries_of, parts_of
from biasengine_plugins.formats._table import located

_CASES_AT_ONCE = 1024


class CaseFile(Format):
    """A case file: YAML in which every scalar is text. It holds any case."""

    name = "yaml"
    suffixes = (".yaml", ".yml")
    writes_weights = True

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        from biasengine_plugins.formats import _yaml

        with located(source):
            yield from parts_of(_yaml.load(source.lines()), expected, _yaml.dump)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        from biasengine_plugins.formats import _yaml

        entries = entries_of(cases, self.name)
        for start in range(0, max(1, len(cases)), _CASES_AT_ONCE):
            file.write(_yaml.dump(itertools.islice(entries, _CASES_AT_ONCE), start == 0).encode())


@hookimpl
def biasengine_formats() -> list[object]:
    return [CaseFile]
