import json
import random
from dataclasses import replace

import pytest

from biasengine import Case, evaluate, search
from noisy import noisy_rows, write_csv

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


@pytest.mark.parametrize("how", [QUICK, {"leave_one_out": True}, {"stratify": True, **QUICK}])
@pytest.mark.parametrize("copies", [100, 20])
@pytest.mark.parametrize("numbered", [False, True])
def test_repeated_rows_share_a_fold(caplog, copies, numbered, how):
    rows = varied(100) + varied(copies)
    result = evaluate(with_column(rows, "row", lambda n, row: str(n)) if numbered else rows, "base", **how)
    assert list(result.experiment.fold_of[:copies]) == list(result.experiment.fold_of[100:])
    assert result.results[0].accuracy < 0.65
    assert "repeats kept together" in result.method
    assert "--split-repeats" in caplog.text


def test_a_doubled_word_file_scores_as_the_single_one(cli, tmp_path):
    dice = random.Random(0)
    stems = ["".join(dice.choices("ptkaiumns", k=6)) for _ in range(60)]
    (tmp_path / "t.tsv").write_text("".join(f"{s}\t{s}{dice.choice('aeo')}\tN;PL\n" for s in stems) * 2)
    command = "eval", "t.tsv", "--task", "inflect", "-e", "base", "--json", "--jobs", 1
    kept, split = (json.loads(cli(*command, *more).out)["results"][0] for more in ([], ["--split-repeats"]))
    assert kept["accuracy"] < 0.55 < 0.85 < split["accuracy"]


def test_repeats_can_be_split_in_the_api_the_commands_and_the_prompt(cli, tmp_path):
    rows = varied(60) * 2
    assert evaluate(rows, "base", split_repeats=True, **QUICK).results[0].accuracy > 0.8
    assert search(rows, "base", split_repeats=True, **QUICK).ranking[0][1] > 0.8
    assert search(rows, "base", **QUICK).ranking[0][1] < 0.65
    write_csv(tmp_path / "t.csv", rows)
    for split in False, True:
        (tmp_path / "s.txt").write_text(
            f"load t.csv split_repeats={str(split).lower()}\ncompare base, gain_ratio\n"
        )
        flags = ["-e", "base", "--jobs", 1, *["--split-repeats"] * split]
        for command in ["eval", "t.csv", *flags], ["search", "t.csv", *flags], ["run", "s.txt"]:
            assert ("repeats kept together" in cli(*command).out) != split


def test_test_cases_that_are_training_cases_are_counted(caplog):
    evaluate(varied(100), "base", test=varied(130)[80:])
    assert "20 of the 50 test cases are training cases" in caplog.text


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


@pytest.mark.parametrize("how", [{"jobs": 1}, {"leave_one_out": True}])
def test_few_documents_are_split_and_the_first_line_says_so(how):
    result = evaluate(noisy_rows(30, documents=5), "base", **how)
    assert result.folds > 5
    assert "a figure for these 5 documents" in result.method
    assert evaluate(noisy_rows(30, documents=3), "base", groups="document", **how).folds == 3


@pytest.mark.parametrize(("documents", "how"), [(6, {}), (9, {}), (3, {"folds": 3})])
def test_six_documents_or_one_to_a_fold_are_kept_whole(documents, how):
    result = evaluate(noisy_rows(36, documents=documents), "base", jobs=1, **how)
    assert result.method == f"{documents} folds by document, seed 0"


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
