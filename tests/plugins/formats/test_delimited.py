"""CSV and TSV, as they are really saved."""

import csv
import io

import pytest

from biasengine.plugin import Case, Expected
from biasengine_plugins.formats.delimited import Csv, Tsv
from reading import parts, read, refusal, rows, written

CLEAN = "word,size,tag\ncan,1.5,AUX\nrun,2,VERB\n"
ROWS = [({"word": "can", "size": "1.5"}, "AUX"), ({"word": "run", "size": "2"}, "VERB")]


@pytest.mark.parametrize("form", [Csv(), Tsv()])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", " \t "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("1.5", '"1,5"'),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("AUX", "AUX,,"),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("\n", "\n\n,,\n \n"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Tags\n" + CLEAN,
        ",word,size,tag\n0,can,1.5,AUX\n1,run,2,VERB\n",
        "Tags,,\n,,\n" + CLEAN,
        "Tags, by hand; draft\n\n" + CLEAN,
        "Tags\nExported,Monday\nBy,me\n\n" + CLEAN,
        '"word","size","tag"\n"can" , "1.5" , "AUX"\n"run",2,"VERB"\n',
        '"word"\t"size"\t"tag"\n"can"\t"1.5"\t"AUX"\n"run"\t2\t"VERB"\n',
    ],
)
def test_a_table_as_saved_gives_the_clean_result(form, text):
    assert rows(form, text) == ROWS


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "holds no cases"),
        ("a,b,c\n", None, "holds no cases"),
        ("a\nx\n", 1, "a feature column and a class column"),
        ("a,b,a,c\n1,2,3,4\n", 1, "`a` is given twice"),
        ("\u00e9,e\u0301,c\n1,2,3\n", 1, "given twice"),
        ("a,b,c\n1,2,3\n1,2\n", 3, "has 2 values, but the table has 3"),
        ("a,b,c\n1,2,3\n1,2,3,4\n", 3, "has 4 values"),
        ('a,b,c\n1,2,3\n"1,2,3\n4,5,6\n', 3, "quotation mark"),
        (",a,c\nw,x,y\nw,y,x\n", 2, "has no name in the header"),
        ("a,b,c\n1,2,3\na,b,c\n", 3, "repeats the header"),
        ("a;b,c\n1;2,3\n", None, "commas or semicolons"),
        ("Exported,Monday\na,b,c\n1,2,3\n", 2, "has 3 values"),
    ],
)
def test_what_is_broken_or_ambiguous_is_refused_with_its_line(text, line, cause):
    error = refusal(Csv(), text)
    assert cause in error.message
    assert error.line == line


def test_the_delimiter_can_be_named():
    assert rows(Csv(delimiter=";"), "a;b,c\n1;x,y\n") == [({"a": "1"}, "x,y")]
    assert rows(Csv(delimiter="tab"), "a\tb,c\n1\tx,y\n") == [({"a": "1"}, "x,y")]
    assert "--delimiter" in refusal(Csv(delimiter="::"), CLEAN).message


def test_a_quotation_mark_is_a_word_in_tsv():
    text = 'left\tword\ttag\n"\t"\tPUNCT\n"Hi\tthere"\tADV\n"a\tb"\t""""\tX\n'
    assert [list(features.values()) for features, _ in rows(Tsv(), text)] == [
        ['"', '"'],
        ['"Hi', 'there"'],
        ["a\tb", '"'],
    ]


@pytest.mark.parametrize(
    ("cells", "decimal", "values"),
    [
        (["1,5", "1.234,5", "1.000", ""], None, ["1.5", "1234.5", "1000", ""]),
        (["1,234", "2"], None, ["1,234", "2"]),
        (["1,234", "2"], "comma", ["1.234", "2"]),
        (["1,5", "2"], "point", ["1,5", "2"]),
        (["1,5", "cats"], None, ["1,5", "cats"]),
        (["1.000", "1.10"], None, ["1.000", "1.10"]),
    ],
)
def test_decimal_commas_are_read_only_in_a_column_of_numbers(cells, decimal, values):
    text = "n;class\n" + "".join(f"{cell};x\n" for cell in cells)
    assert read(Csv(decimal=decimal), text).batch.column("n").tolist() == values


def test_a_comma_that_may_mark_thousands_gets_a_notice(caplog):
    read(Csv(), "n;class\n1,234;x\n")
    assert "--decimal comma" in caplog.text


def test_a_point_that_may_mark_thousands_beside_decimal_commas_gets_a_notice(caplog):
    text = "count;size;class\n1.200;0,5;x\n"
    assert rows(Csv(), text)[0][0] == {"count": "1.200", "size": "0.5"}
    assert "`1.200` in `count` is read as 1.200; if its point marks thousands, add --decimal" in caplog.text
    assert rows(Csv(decimal="comma"), text)[0][0] == {"count": "1200", "size": "0.5"}


def test_a_case_read_as_the_header_gets_a_notice_and_so_does_the_reverse(caplog):
    read(Csv(), CLEAN)
    assert "looks like" not in caplog.text
    read(Csv(), "can,AUX\nmay,AUX\n")
    assert "add --no-header" in caplog.text
    read(Csv(no_header=True), "word,tag\ncan,AUX\nmay,AUX\n")
    assert "leave out --no-header" in caplog.text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a,b,c\nx,1,1\nTotal,1,2\n", "line 3 is read as a case, but looks like a total"),
        ("Class,a\nx,y\n", "add --class Class"),
    ],
)
def test_a_likely_slip_gets_a_notice(text, said, caplog):
    read(Csv(), text)
    assert said in caplog.text


FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "=cmd|' /C calc'!A0", "'=1+1"]
HARMLESS = ["-1.5", "-LRB-", "-ing", "=", "--", "'s", "@user"]


def test_no_cell_is_written_as_a_formula():
    text = written(
        Csv(), [Case(features={"=A1": cell}, class_=cell) for cell in FORMULAS + HARMLESS]
    ).decode()
    table = list(csv.reader(io.StringIO(text)))
    assert table == [
        ["'=A1", "class"],
        *([f"'{cell}"] * 2 for cell in FORMULAS),
        *([c] * 2 for c in HARMLESS),
    ]
    assert rows(Csv(), text) == [({"=A1": cell}, cell) for cell in FORMULAS + HARMLESS]


def test_a_table_comes_back_as_typed_with_more_columns():
    text = "Title\n\nn;word;prediction\n1,5;e\u0301;a\n2;=1+1;\n3;'=1+1;b\n"
    [part] = parts(Csv(), text, Expected(solved=False))
    assert part.render({"prediction": ["x;y", "=2+2", "z"]}) == (
        "n;word;prediction;prediction_2\n1,5;e\u0301;a;\"x;y\"\n2;'=1+1;;'=2+2\n3;'=1+1;b;z\n"
    )
