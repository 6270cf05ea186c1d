"""TiMBL's stored models."""

from collections.abc import Iterator

from biasengine.plugin import Expected, Format, Rows, Source, hookimpl
from biasengine_plugins import timbl


class Ibase(Format):
    """An instance base, as `timbl -I` writes it. Its features are called `f1`, `f2`, …"""

    name = "ibase"
    suffixes = (".ibase", ".ib", ".igtree", ".tree")

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        yield Rows(timbl.read_instance_base(source))


@hookimpl
def biasengine_formats() -> list[object]:
    return [Ibase]
