"""From an instance base to the cases that the other commands take."""

from dataclasses import replace

import numpy as np

from biasengine.plugin import CaseBase, InputError, Ints, Source, Vocabulary, notice
from biasengine_plugins.timbl._conversion import instances_of
from biasengine_plugins.timbl._instances import feature_names
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.bases.reader import read_base
from biasengine_plugins.timbl.spelling import unescaped


def read_instance_base(source: Source) -> CaseBase:
    """The cases of an instance base, with their counts as weights. What they cannot show gets a notice."""
    base, vocabulary = read_base(source), Vocabulary()

    def encode(spelt: list[bytes]) -> Ints:
        try:
            return vocabulary.encode(unescaped(value).decode(source.encoding) for value in spelt)
        except (UnicodeError, LookupError) as error:
            hint = "Name the encoding of its values: --encoding latin-1"
            raise InputError(f"its values cannot be read: {error}", hint, file=source.name) from None

    instances = instances_of(base, encode(base.values), encode(base.classes))
    if not np.any(instances.counts):
        raise InputError("holds no cases", "Write it again with -I.", file=source.name)
    for remark in _remarks(base):
        notice(f"{source.name}: {remark}")
    return replace(instances.occurring(), strengths=None).cases(vocabulary)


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
