"""Cases that keep no trace of others that they once shared their arrays with."""

from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.batch import Constituents
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary


def trimmed(cases: CaseBase) -> CaseBase:
    """The same solved `cases`, holding only the texts, constituents and classes that they use."""
    batch, table = cases.batch, cases.batch.constituents
    vocabulary = Vocabulary(normalise=batch.vocabulary.normalise)

    def moved(codes: Ints) -> Ints:
        return vocabulary.translate(batch.vocabulary, codes, add=True)

    used = np.union1d([0], batch.slots) if len(table.order) > 1 else np.zeros(1, np.int64)
    attributes = {name: moved(codes[used]) for name, codes in table.attributes.items()}
    batch = batch.replace(
        codes=moved(batch.codes),
        vocabulary=vocabulary,
        slots=used.searchsorted(batch.slots).astype(np.int32) if len(used) > 1 else batch.slots,
        constituents=Constituents(table.order[used], moved(table.origin[used]), attributes),
    )
    carried = {key: Symbols.of(column.tolist()) for key, column in cases.carried.items()}
    return replace(cases, batch=batch, classes=cases.classes.tidied(), carried=carried)
