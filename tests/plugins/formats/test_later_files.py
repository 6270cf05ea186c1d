"""A file that meets the training table is read as that was."""

import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest

from biasengine import read_cases


def files(**contents):
    for name, content in contents.items():
        Path(name.replace("_", ".")).write_text(content, "utf-8")


def answers(cli, *arguments):
    return [json.loads(line)["prediction"] for line in cli("predict", *arguments, "--json").out.splitlines()]


def correct(cli, *arguments):
    return json.loads(cli("eval", *arguments, "--json").out)["results"][0]["correct"]


def test_columns_without_a_header_have_the_training_tables_order(cli):
    files(a_csv="tag,a,b\nX,p,q\nY,q,p\n", b_data="X,p,q\nY,q,p\n", c_data="q,p\n")
    assert correct(cli, "a.csv", "--class", "tag", "--test", "b.data") == 2
    cli("fit", "a.csv", "--class", "tag", "-o", "m")
    assert (answers(cli, "m", "b.data"), answers(cli, "m", "c.data")) == (["X", "Y"], ["Y"])


@pytest.mark.parametrize("row", ["7,b,X", "7,b", "b"])
def test_also_where_a_column_is_only_carried(cli, row):
    files(a_csv="id,w,tag\n1,a,X\n2,b,Y\n3,c,X\n", b_csv=row)
    cli("fit", "a.csv", "--id", "id", "-o", "m")
    assert answers(cli, "m", "b.csv", "--no-header") == ["Y"]


def test_a_row_that_names_the_features_is_a_header(cli):
    files(a_csv="can,3,AUX\ncat,4,N\n", b_csv="Len,word\n4,cat\n3,can\n")
    cli("fit", "a.csv", "--no-header", "--names", "word,len,tag", "-o", "m")
    assert answers(cli, "m", "b.csv") == ["N", "AUX"]


@pytest.mark.parametrize(
    "rows",
    [
        "1,5;A\n2,5;B\n9,5;C\nNA;C\n",
        "1.500;A\n2,5;B\n900;C\n900;C\n",
        "1,250;A\n2,5;B\n3;C\n3;C\n",
        "1,250;A\n2,500;B\n3;C\n3;C\n",
        "1,5;A\nthe;B\nof;C\nand;C\n",
    ],
)
def test_each_cell_matches_itself_whatever_else_its_file_holds(cli, rows):
    files(a_csv=f"x;c\n{rows}")
    cli("fit", "a.csv", "-o", "m")
    for row in rows.splitlines():
        files(b_csv=f"x;c\n{row}\n")
        assert answers(cli, "m", "b.csv") == [row[-1]]


def test_a_column_of_numbers_may_have_a_word_for_none(cli):
    files(a_csv="x;c\nNA;A\n1,5;A\n2,5;B\n", b_csv="x,c\n2.5,B\n1.500,A\n")
    training = read_cases("a.csv")
    assert training.batch.column("x").tolist() == ["NA", "1.5", "2.5"]
    assert read_cases("b.csv", like=training).batch.column("x").tolist() == ["2.5", "1.500"]


def test_writing_says_how_to_keep_a_comma(cli):
    files(a_yaml='cases: [{features: {x: "1,2"}, class: A}]')
    assert "--decimal point" in cli("cases", "a.yaml", "-o", "a.csv").err


def test_table_options_are_never_ignored(cli):
    files(a_csv="word,len,tag\ncan,3,AUX\ncat,4,N\n")
    cli("cases", "a.csv", "-o", "a.jsonl")
    assert "Leave out --ignore" in cli("eval", "a.jsonl", "--ignore", "len", code=2).err
    assert "training table lacks: len" in cli("eval", "a.csv", "a.jsonl", "--ignore", "len").err


def test_cases_with_no_feature_in_common_are_refused(cli):
    files(a_csv="word,tag\ncan,AUX\n", b_yaml="cases: [{features: {Word: can}, class: AUX}]")
    assert "Did you mean `word`?" in cli("eval", "a.csv", "--test", "b.yaml", code=2).err


def test_the_same_cases_twice_do_not_pass_in_silence(cli, examples):
    Path("again.yaml").write_bytes(Path("who.yaml").read_bytes())
    assert "given twice" in cli("eval", "plurals.csv", examples / "plurals.csv", code=2).err
    assert "repeat 20 ids" in cli("eval", "who.yaml", "again.yaml").err
    assert "finds itself" in cli("eval", "who.yaml", "--test", "who.yaml").err
    cli("fit", "who.yaml", "-o", "m")
    assert "already has the id" in cli("add", "m", "again.yaml", code=2).err


def test_a_note_as_wide_as_the_table_is_doubted(cli):
    files(a_csv="Exported,2024-01-01\n\nword,tag\ncan,AUX\ncat,N\n")
    assert "if it is a note" in cli("cases", "a.csv", "-o", "a.yaml").err


@pytest.mark.parametrize(
    ("trained", "later", "options", "value", "doubted"),
    [
        ("1,5", "x;c\n1.125;A\n", {}, "1.125", True),
        ("1,5", "x;c\n1.125;A\n0.25;A\n", {}, "1.125", False),
        ("1,5", "x;c\n1.125;A\n0,25;A\n", {}, "1125", True),
        ("1,5", "x;c\n1.125;A\n", {"decimal": "comma"}, "1125", True),
        ("1,5", "x;c\n1.125;A\n", {"decimal": "point"}, "1.125", False),
        ("1.234,5", "x;c\n1.125;A\n", {}, "1125", True),
        ("1.234,5", "x,c\n1.125,A\n", {}, "1.125", True),
        ("1.5", "x;c\n1,125;A\n", {}, "1,125", True),
    ],
)
def test_an_ambiguous_number_in_a_later_file_gets_a_notice(
    cli, caplog, trained, later, options, value, doubted
):
    files(a_csv=f"x;c\n{trained};A\n", b_csv=later)
    training = read_cases("a.csv")
    caplog.clear()
    assert read_cases("b.csv", like=training, **options)[0].features["x"] == value
    assert ("--decimal" in caplog.text) == doubted


def test_proba_without_a_header_says_which_column_is_which(cli):
    files(a_txt="can AUX\ncat N\n")
    cli("fit", "a.txt", "-o", "m")
    assert "added to each line are prediction, p(AUX), p(N)" in cli("predict", "m", "a.txt", "--proba").err


def test_a_table_with_one_class_is_named_as_such(cli):
    files(a_csv="word,tag,language\ncan,AUX,en\ncat,N,en\n")
    assert "every case has the class `en`" in cli("fit", "a.csv", "-o", "m").err


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_compressed_standard_input_is_refused_with_the_remedy(cli, compress, encoding):
    packed = compress(b"word,tag\ncan,AUX\n")
    said = cli("eval", "-", "--format", "csv", "--encoding", encoding, stdin=packed, code=2).err
    assert "If it is compressed, unpack it first." in said
