import random
from dataclasses import replace

import pytest

from biasengine import Case, evaluate
from noisy import noisy_rows

QUICK = {"folds": 5, "jobs": 1}


def varied(count, values=8):
    dice = random.Random(0)
    return [
        Case(features={name: str(dice.randrange(values)) for name in "abcde"}, class_=dice.choice("pq"))
        for _ in range(count)
    ]


def with_column(rows, name, value):
    return [replace(row, features={**row.features, name: value(n, row)}) for n, row in enumerate(rows)]


@pytest.mark.parametrize("rows", [varied(100), varied(300, values=2), noisy_rows(200), noisy_rows(12)])
def test_a_clean_table_gets_no_notice_even_if_chance_repeats_its_rows(caplog, rows):
    evaluate(rows, "base", **QUICK)
    assert not caplog.text


@pytest.mark.parametrize(
    ("rows", "how"),
    [
        (varied(100) * 2, QUICK),
        (varied(100) * 2, {"leave_one_out": True}),
        (varied(100) + varied(20), QUICK),
        (varied(100), {"test": varied(130)[80:]}),
    ],
)
def test_repeated_rows_are_noticed(caplog, rows, how):
    evaluate(rows, "base", **how)
    assert "of the test rows repeat a training row" in caplog.text


def test_repeats_within_a_group_are_no_leak(caplog):
    evaluate(varied(100) * 2, "base", groups=[*range(100)] * 2, **QUICK)
    assert not caplog.text


@pytest.mark.parametrize(
    "value", [lambda n, row: f"{row.class_}{n % 3}", lambda n, row: str(n / 7 + 100 * (row.class_ == "p"))]
)
def test_a_column_that_gives_the_class_is_noticed(caplog, value):
    evaluate(with_column(varied(60), "outcome", value), "base", **QUICK)
    assert "`outcome` alone gives the class" in caplog.text
    assert "--ignore outcome" in caplog.text


def test_a_column_of_distinct_values_gives_nothing(caplog):
    evaluate(with_column(varied(60), "row", lambda n, row: str(n)), "base", **QUICK)
    assert not caplog.text


@pytest.mark.parametrize("name", ["Document", "speaker", "subject", "item", "Participant_ID"])
def test_a_feature_named_like_a_group_is_noticed_until_it_is_the_group(caplog, name):
    rows = with_column(varied(40), name, lambda n, row: str(n % 4))
    evaluate(rows, "base", groups=name, **QUICK)
    assert not caplog.text
    evaluate(rows, "base", **QUICK)
    assert f"--group {name}" in caplog.text


@pytest.mark.parametrize("how", [QUICK, {"leave_one_out": True}])
def test_documents_that_are_split_are_noticed(caplog, how):
    evaluate(noisy_rows(30, documents=3), "base", folds=3)
    assert not caplog.text
    assert evaluate(noisy_rows(30, documents=3), "base", **how).folds > 3
    assert "splits the 3 documents" in caplog.text
    assert evaluate(noisy_rows(30, documents=3), "base", groups="document", **how).folds == 3


def test_groups_that_the_test_file_shares_are_noticed(caplog):
    rows = with_column(varied(40), "verb", lambda n, row: str(n // 4))
    evaluate(rows[:30], "base", test=rows[30:], groups="verb")
    assert "share 1 of their values of `verb`" in caplog.text


def test_two_documents_score_100_with_a_notice_and_0_by_group(cli, tmp_path):
    rows = "".join(f"d1,a{n},X\nd2,b{n},Y\n" for n in range(6))
    (tmp_path / "t.csv").write_text("Document,word,tag\n" + rows)
    for options in [], ["--ignore", "Document"]:
        assert "--group Document" in cli("eval", "t.csv", *options).err
    lines = cli("eval", "t.csv", "--group", "Document").out.splitlines()
    assert (lines[0], lines[2].split()[:3]) == ("12 cases, 2 folds by Document, seed 0", ["base", "0", "0.0"])
