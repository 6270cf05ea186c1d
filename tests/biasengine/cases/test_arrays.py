import pickle

import numpy as np
import pytest
from hypothesis import given

from biasengine import Case, CaseBase, InputError
from biasengine.plugin import Batch, Symbols
from biasengine.testing import case_bases, clause_cases, table_cases


def test_symbols_act_as_an_array_of_text():
    symbols = Symbols.of(np.array([["b", "a"], ["", "1.5"]]))
    assert symbols.tolist() == [["b", "a"], ["", "1.5"]]
    assert (symbols == "a").tolist() == [[False, True], [False, False]]
    assert not (symbols == "unseen").any()
    assert symbols[0, 1] == "a"
    assert symbols.map(str.upper)[:, 0].tolist() == ["B", ""]
    assert symbols[0].join(symbols[1]).tolist() == ["b&", "a&1.5"]
    assert np.isnan(symbols.numbers()).tolist() == [[True, True], [True, False]]
    assert symbols.distinct()[0] == ["", "1.5", "a", "b"]


@given(case_bases(clause_cases(["lemma"])) | case_bases(table_cases()))
def test_cases_survive_encoding_joining_and_pickling(cases):
    def essence(case):
        constituents = [(n, c["value"], c["lemma"]) for n, c in (case.constituents or {}).items()]
        return constituents, case.context, case.features, case.positions, case.options

    joined = CaseBase.concatenate([CaseBase.of(cases[:2]), CaseBase.of(cases[2:])])
    assert [essence(case) for case in pickle.loads(pickle.dumps(joined))] == [essence(case) for case in cases]


def test_a_batch_cannot_be_written_to():
    batch = CaseBase.of([Case(constituents={"s": "human"})]).batch
    for array in (batch.codes, batch.present, batch.order, batch.distance, batch.values.codes):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0


def test_renaming_merges_columns_unless_a_case_has_both():
    batch = Batch.from_columns({"a": ["x", None], "b": [None, "y"], "c": ["z", "z"]})
    assert batch.renamed({"a": "b"}).column("b").tolist() == ["x", "y"]
    with pytest.raises(InputError, match="`c`"):
        batch.renamed({"a": "c"})


def test_a_name_is_taken_as_it_is_before_it_is_taken_for_a_glob():
    batch = Batch.from_columns({"w[1]": ["x"], "w1": ["y"]})
    assert batch.select("w[1]").tolist() == [True, False]
    assert batch.select("w*").tolist() == [True, True]


def test_the_hashes_never_change():
    """Stored models, and published figures, rest on them."""
    assert Batch.from_columns({"f": ["x"]}).tiebreak(["a"]).tolist() == [[7227422906913802431]]
