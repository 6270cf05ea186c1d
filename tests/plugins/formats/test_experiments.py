"""Tables as survey and experiment software writes them, and quoted values between spaces."""

from pathlib import Path

import pytest
import xlsxwriter

from biasengine import Case, InputError, read_cases
from biasengine_plugins.formats.arff import Arff
from biasengine_plugins.formats.columns import Columns
from biasengine_plugins.formats.delimited import Csv
from biasengine_plugins.formats.jsonl import JsonLines
from reading import parts, refusal, rows, written

INPUTS = Path(__file__).parent / "inputs"
ANSWERS = "R_1,north,dove\nR_2,south,dived\n"


def test_qualtrics_headings_are_no_cases(caplog):
    cases = read_cases(INPUTS / "qualtrics.csv")
    assert len(cases) == 12 and set(cases.classes.names) == {"dove", "dived"}
    assert "Qualtrics' headings fill 2 more rows" in caplog.text


@pytest.mark.parametrize(
    "headings",
    [
        "ResponseID,Q1,Q2\nResponseID,Where?,Which?\n{'ImportId': 'responseId'},{'ImportId': 'QID1'},x\n",
        'Id,Q1,Q2\nId,"Where,\nroughly?",Which?\n"{""ImportId"":""a"",""timeZone"":""UTC""}",x,y\n',
        'Id,Q1,Q2\n"{""ImportId"":""_recordId""}",x,y\n',
        "V1,Q1,Q2\nResponseID,Where?,Which?\n",
        "ResponseId,Q1,Q2\nResponse ID,Where?,Which?\n",
        "ResponseId,Q1,Q2\nAntwort-ID,Wo?,Welche?\n",
        "StartDate,Q1,Q2\nStart Date,Where?,Which?\n",
        "ResponseId,Q1,Q2\n",
    ],
)
def test_every_layout_of_qualtrics(headings):
    assert [class_ for _, class_ in rows(Csv(), headings + ANSWERS)] == ["dove", "dived"]


def test_a_workbook_of_qualtrics(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "survey.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["EndDate", "Q1"], ["End Date", "Which?"], ["May", "dove"]]):
            sheet.write_row(row, 0, cells)
    assert [case.class_ for case in read_cases(tmp_path / "survey.xlsx")] == ["dove"]


def test_rows_without_a_class_are_left_out_but_answered(cli):
    file = INPUTS / "psychopy-loop-rows.csv"
    said = cli("fit", file, "-o", "model").err
    assert "left out 3 rows without a class in `key_resp.keys`, the first on line 2" in said
    assert "12 rows" in said
    assert len(cli("predict", "model", file).out.splitlines()) == 16


@pytest.mark.parametrize(
    ("form", "text"),
    [
        (Csv(id="n"), "n,a,y\n1,p,\n1,q,B\n"),
        (Columns(names=("a",), missing=("NA",)), "p NA\nq B\n"),
        (JsonLines(class_="y"), '{"a": "p", "y": null}\n{"a": "r"}\n{"a": "q", "y": "B"}\n'),
        (Arff(), "@relation r\n@attribute a {p,q}\n@attribute y {A,B}\n@data\np,?\nq,B\n"),
    ],
)
def test_every_table_leaves_out_rows_without_a_class(form, text):
    assert rows(form, text) == [({"a": "q"}, "B")]


def test_a_row_without_a_class_needs_no_weight(cli):
    Path("t.csv").write_text("a,n,y\n,,\np,,\nq,2,B\n")
    assert [case.weight for case in read_cases("t.csv", weight="n")] == [2]
    assert "no row has a class" in refusal(Csv(), "a,y\np,\n").message


def test_nested_objects_give_columns(cli):
    case = read_cases(INPUTS / "jspsych.json")[1]
    assert case.features == {"trial_type": "survey-likert", "verb": "talk", "rt": "501", "response.Q0": "1"}
    assert case.class_ == "j"
    cli("fit", INPUTS / "jspsych.json", "--class", "response.Q0", "-e", "base", "-o", "model")
    line = cli("predict", "model", INPUTS / "jspsych.json").out.splitlines()[1]
    assert '"response": {"Q0": 1}' in line and '"prediction": "1"' in line


def test_trials_of_several_kinds_and_participants():
    trials = (
        '[{"pages": [{"n": 0}], "rt": 9}, {"context": {"a": {"b": "x"}}, "order": ["p", "q"], "key": "f"}]\n'
    )
    expected = ({"context.a.b": "x", "order": '["p", "q"]'}, "f")
    assert rows(JsonLines(class_="key"), trials * 2) == [expected] * 2
    assert "given twice" in refusal(JsonLines(), '{"a.b": 1, "a": {"b": 2}, "y": 1}').message
    assert refusal(JsonLines(), '{"a": 1, "y": 1}\n{"features": {"a": 1}, "class": "x"}').line == 2


def weights(separator, typed, **options):
    lines = [["word", "n", "y"], *(["w", f'"{text}"', "A"] for text in typed)]
    Path("t.csv").write_text("".join(separator.join(line) + "\n" for line in lines))
    return [case.weight for case in read_cases("t.csv", weight="n", **options)]


@pytest.mark.parametrize("separator", ";,\t")
@pytest.mark.parametrize(
    ("typed", "decimal", "thousands"), [("1.500", "point", "comma"), ("1,500", "comma", "point")]
)
def test_a_weight_that_may_mark_thousands_is_refused(cli, separator, typed, decimal, thousands):
    with pytest.raises(InputError, match="--decimal") as caught:
        weights(separator, ["12", typed])
    assert caught.value.line == 3
    assert weights(separator, ["12", typed], decimal=decimal) == [12, 1.5]
    assert weights(separator, ["12", typed], decimal=thousands) == [12, 1500]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["0.5", "1.500"], [0.5, 1.5]),
        (["0,5", "1.500"], [0.5, 1500]),
        (["1.200.000", "1.500"], [1_200_000, 1500]),
        (["1,200,000", "1,500"], [1_200_000, 1500]),
        (["3", "1 500"], [3, 1500]),
    ],
)
def test_other_weights_settle_the_mark(cli, typed, meant):
    assert weights(";", typed) == meant


def test_the_command_names_the_option_for_a_doubtful_weight(cli):
    assert "--decimal" in cli("eval", INPUTS / "weight-thousands.csv", "--weight", "count", code=2).err


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ('"New York" 1 "a city"\nRome 2 x\n', [["New York", "1", "a city"], ["Rome", "2", "x"]]),
        ('"a \\"b\\" c"\t"x"\n"a ""b"" c"\t"y"\n', [['a "b" c', "x"], ['a "b" c', "y"]]),
        (
            '" said " A\n"Go home" now B\nhe said so C\n',
            [['"', "said", '"', "A"], ['"Go', 'home"', "now", "B"], ["he", "said", "so", "C"]],
        ),
        ('"place" "n" "y"\n"New York" 1 "A"\n"Rome" 2 "B"\n', [["New York", "1", "A"], ["Rome", "2", "B"]]),
    ],
)
def test_quoted_values_between_spaces(text, meant):
    assert [[*features.values(), class_] for features, class_ in rows(Columns(), text)] == meant


def test_quoted_values_are_written_back():
    [part] = parts(Columns(), '"New York" "x"\n')
    assert part.render({"prediction": ["a city"]}) == '"New York" "x" "a city"\n'
    case = Case(features={"f1": '"a"', "f2": '"'}, class_="x")
    assert rows(Columns(), written(Columns(), [case]).decode()) == [(case.features, "x")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["1,234.5", "1,200"], ["1234.5", "1200"]),
        (["0.25", "1,200", "NA"], ["0.25", "1200", "NA"]),
        (["3", "1\u00a0200"], ["3", "1200"]),
        (["3", "1,200"], ["3", "1,200"]),
        (["ox", "1,234.5"], ["ox", "1,234.5"]),
    ],
)
def test_marks_of_thousands_in_a_column_of_numbers(typed, meant):
    text = "x;y\n" + "".join(f"{value};A\n" for value in typed)
    assert [features["x"] for features, _ in rows(Csv(), text)] == meant


def test_a_last_column_that_is_mostly_empty_is_not_taken_as_the_class():
    text = "a,y,note\np,A,checked\nq,B,\nr,A,\n"
    assert "--class" in refusal(Csv(), text).hint
    assert len(rows(Csv(class_="note"), text)) == 1


def test_a_model_of_format_2_goes_on_reading_quotes_as_letters(cli):
    Path("new.txt").write_text('"a" x\na x\n')
    answered = cli("predict", INPUTS / "quotes-2.model", "new.txt").out
    assert answered.splitlines() == ['"a" x quoted', "a x bare"]


@pytest.mark.parametrize(("last", "count"), [("Total,5.5", 2), ("total,4", 3), ("total,5.5\nox,1", 4)])
def test_a_last_row_that_sums_the_others_is_left_out(last, count):
    assert len(rows(Csv(), f"word,rating\ncan,2\nmay,3.5\n{last}\n")) == count


def test_ratings_with_decimal_commas_are_numbers(cli):
    Path("t.csv").write_text("word;rating\ncan;3,5\nmay;2\nox;1,125\n")
    assert [case.class_ for case in read_cases("t.csv", regress=True)] == ["3.5", "2", "1.125"]
    Path("t.csv").write_text("word;rating\nmay;2\nox;1,125\n")
    assert "`1,125` is no number" in cli("fit", "t.csv", "--regress", "-o", "model", code=2).err
