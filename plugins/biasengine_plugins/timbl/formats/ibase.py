"""TiMBL's stored models."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from biasengine.plugin import Expected, Format, InputError, Ints, Rows, Source, Vocabulary, hookimpl, notice
from biasengine_plugins.timbl._instances import feature_names
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.bases.reader import read_base
from biasengine_plugins.timbl.spelling import unescaped


class Ibase(Format):
    """An instance base, as `timbl -I` writes it. Its features are called `f1`, `f2`, …"""

    name = "ibase"
    suffixes = (".ibase", ".ib", ".igtree", ".tree")

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        """Its cases, with their counts as weights. What they cannot show gets a notice."""
        base, vocabulary = read_base(source), Vocabulary()

        def encode(spelt: list[bytes]) -> Ints:
            try:
                return vocabulary.encode(unescaped(value).decode(source.encoding) for value in spelt)
            except (UnicodeError, LookupError) as error:
                hint = "Name the encoding of its values: --encoding latin-1"
                raise InputError(f"its values cannot be read: {error}", hint, file=source.name) from None

        instances = base.instances(encode(base.values), encode(base.classes))
        if not np.any(instances.counts):
            raise InputError("holds no cases", "Write it again with -I.", file=source.name)
        for remark in _remarks(base):
            notice(f"{source.name}: {remark}")
        yield Rows(replace(instances.occurring(), strengths=None).cases(vocabulary))


def _remarks(base: InstanceBase) -> list[str]:
    names = feature_names(base.features)
    order, ignored, numeric = (
        ", ".join(names[c] for c in own) for own in (base.order, base.ignored, base.ranges)
    )
    igtree = f'-e "uniform -> igtree(ties=timbl, order=[{order}])"'
    remarks = {
        f"an IGTree keeps only part of each case; it answers as before under {igtree}": base.pruned,
        f"it has no values of {ignored}, which TiMBL ignored": base.ignored,
        f"TiMBL took some features for numbers, as `metric=numeric({numeric})` does": base.ranges,
        "its exemplar weights are left out": base.strengths is not None,
    }
    return [remark for remark, applies in remarks.items() if applies]


@hookimpl
def biasengine_formats() -> list[object]:
    return [Ibase]
