import random
from dataclasses import replace

import numpy as np
import pytest

from biasengine import Case, CaseBase, InputError
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.folds import deal, groups_of, sample
from noisy import noisy_rows


def folds_by_id(rows, folds=5, seed=0):
    cases = CaseBase.of(rows)
    return dict(zip(cases.ids(), deal(cases, groups_of(cases, folds)[1], folds, seed).tolist(), strict=True))


def test_folds_are_even_and_go_by_content_and_seed_not_by_place():
    rows = noisy_rows(52)
    dealt = folds_by_id(rows)
    assert sorted(np.bincount(list(dealt.values()))) == [10, 10, 10, 11, 11]
    assert folds_by_id(random.Random(1).sample(rows, len(rows))) == dealt
    assert folds_by_id(rows, seed=1) != dealt


def test_a_document_is_never_split_where_there_are_enough():
    rows = noisy_rows(60, documents=7)
    dealt = folds_by_id(rows)
    assert len({(row.document, dealt[row.id]) for row in rows}) == 7
    assert groups_of(CaseBase.of(rows), 10)[0] == "case"


def test_a_case_without_a_document_stays_with_its_sentence():
    carried = {"document": Symbols.of(["d", "d", "", "", "", ""]), "sentence": Symbols.of([*"abccd", ""])}
    unit, groups = groups_of(replace(CaseBase.of(noisy_rows(6)), carried=carried), 2)
    assert (unit, groups.tolist()) == ("document", [0, 0, 1, 1, 2, 3])


def test_one_case_cannot_be_cross_validated():
    with pytest.raises(InputError, match="two cases"):
        folds_by_id(noisy_rows(1))


def test_samples_are_nested_and_go_by_content():
    rows = noisy_rows(50)
    small, large = (set(sample(CaseBase.of(rows), size, 0).ids()) for size in (10, 30))
    assert (len(small), len(large)) == (10, 30)
    assert small < large
    assert set(sample(CaseBase.of(rows[::-1]), 10, 0).ids()) == small
    assert set(sample(CaseBase.of(rows), 10, 1).ids()) != small


def test_equal_cases_are_not_drawn_together():
    cases = CaseBase.of([Case(features={"a": value}, class_=value) for value in "xy" * 100])
    assert 30 < [case.class_ for case in sample(cases, 100, 0)].count("x") < 70
