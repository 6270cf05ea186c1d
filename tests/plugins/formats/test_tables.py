"""What holds for every format of tables."""

import json
import tracemalloc

import pytest
import xlsxwriter

from biasengine.plugin import Expected, Source
from biasengine_plugins.formats.arff import Arff
from biasengine_plugins.formats.c45 import C45
from biasengine_plugins.formats.columns import Columns
from biasengine_plugins.formats.delimited import Csv, Tsv
from biasengine_plugins.formats.jsonl import JsonLines
from biasengine_plugins.formats.xlsx import Xlsx
from reading import parts, read, refusal, rows

HEADED = [Csv, Tsv, Xlsx, JsonLines, Arff]
every_format = pytest.mark.parametrize("form", [*HEADED, Columns, C45])
with_a_header = pytest.mark.parametrize("form", HEADED)
TABLE = [["key", "word", "tag", "next"], ["a", "can", "AUX", "="], ["b", "run", "VERB", "off"]]
TRAINED = Expected(solved=False, features=("word", "next"), class_name="tag")


@pytest.fixture
def saved(form, tmp_path):
    """Gives a reader with these options, and a table in its format."""

    def save(table, **options):
        header, *body = table
        if form is Xlsx:
            with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
                sheet = book.add_worksheet()
                for number, row in enumerate(table):
                    sheet.write_row(number, 0, [f" {cell}" for cell in row])
            return form(**options), tmp_path / "t.xlsx"
        if form is JsonLines:
            lines = [json.dumps(dict(zip(header, row, strict=True))) for row in body]
        elif form is Arff:
            lines = ["@relation t", *(f"@attribute {name} string" for name in header), "@data"]
            lines += [",".join(f"'{cell}'" for cell in row) for row in body]
        else:
            mark = {Csv: ",", Tsv: "\t", Columns: " ", C45: ","}[form]
            lines = [mark.join(row) for row in (table if form in HEADED else body)]
        return form(**options, names=() if form in HEADED else tuple(header)), "\n".join(lines)

    return save


@every_format
def test_the_table_options(saved, caplog):
    cases = read(*saved(TABLE, class_="TAG", id="key", missing=("=",), positions=(0, 1)))
    assert cases.ids() == ["a", "b"]
    assert [case.class_ for case in cases] == ["AUX", "VERB"]
    assert [case.features for case in cases] == [
        {"word": "can", "next": None},
        {"word": "run", "next": "off"},
    ]
    assert cases[1].positions == {"word": 0, "next": 1}
    assert "2 rows, 2 features, class column `tag`" in caplog.text


@every_format
def test_an_ignored_column_is_only_carried(saved):
    cases = read(*saved(TABLE, ignore=("key", "next")))
    assert (cases.batch.names, cases.class_name) == (("word",), "tag")
    assert cases.carried["next"].tolist() == ["=", "off"]


@every_format
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"class_": "tga"}, "Did you mean `tag`?"),
        ({"id": "kee"}, "no column `kee` for --id"),
        ({"ignore": ("nxt",)}, "no column `nxt` for --ignore"),
        ({"positions": (1, 2)}, "2 distances for 3 features"),
        ({"positions": (1, 2, -5)}, "no distance"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(saved, options, cause):
    assert cause in str(refusal(*saved(TABLE, **options)))


@every_format
def test_cells_are_words_kept_as_typed(saved):
    words = ["None", "NA", "null", "nan", "nil", "007", "1.10", "B+", "none", "10\u00a0000", "a\u2028b"]
    assert rows(*saved([["w", "class"], *([word, word] for word in words)])) == [({"w": w}, w) for w in words]


@every_format
def test_composed_and_decomposed_letters_are_one(saved):
    cases = read(*saved([["e\u0301", "class"], ["\u00e9", "\u00e9"], ["e\u0301", "e\u0301"]]))
    assert cases.batch.column("\u00e9").tolist() == ["\u00e9"] * 2
    assert cases.classes.labels == (("\u00e9",),)


@every_format
def test_an_id_given_twice_is_refused_with_both_lines(saved):
    error = refusal(*saved([*TABLE, TABLE[1]], id="key"))
    assert error.message == f"the id `a` is given twice, first on line {error.line - 2}"


@with_a_header
def test_problem_cases_are_matched_by_name(saved, caplog):
    table = [["NEXT", "note", "Word"], ["off", "hm", "run"]]
    [case] = read(*saved(table, class_="tag", id="key", positions=(0, 1)), TRAINED)
    assert (case.features, case.class_) == ({"word": "run", "next": "off"}, None)
    assert case.positions == {"word": 0, "next": 1}
    assert "not used: note" in caplog.text


@with_a_header
def test_a_table_with_other_columns_is_refused(saved):
    assert "no column `word`" in refusal(*saved([["wort", "danach"], ["a", "b"]]), TRAINED).message


@pytest.mark.parametrize(
    ("options", "training", "problem"),
    [
        ({}, "a b X", "a b"),
        ({"class_": "f1"}, "X a b", "a b"),
        ({"id": "f1"}, "7 a b X", "8 a b"),
        ({"ignore": ("f4",)}, "a b X note", "a b other"),
        ({"names": ("left", "right")}, "a b X", "a b"),
        ({"names": ("left", "right", "tag")}, "a b X", "a b"),
        ({"names": ("tag", "left", "right"), "class_": "tag"}, "X a b", "a b"),
    ],
)
def test_without_a_header_the_class_may_be_absent(options, training, problem):
    form = Columns(**options)
    stored = read(form, training)
    assert (list(stored[0].features.values()), stored[0].class_) == (["a", "b"], "X")
    expected = Expected(False, stored.batch.names, stored.class_name)
    assert rows(form, problem, expected) == [(stored[0].features, None)]
    assert rows(form, training, expected) == [(stored[0].features, "X")]
    assert "the training table has" in refusal(form, "a", expected).message


def test_a_file_without_a_header_takes_the_training_tables_order():
    assert rows(Columns(), "run off", TRAINED) == [({"word": "run", "next": "off"}, None)]


def test_names_do_not_silently_cost_the_first_row():
    assert "--no-header" in refusal(Csv(names=("word", "tag")), "can,AUX\nrun,VERB\n").hint
    assert rows(Csv(names=("word",), no_header=True), "can,AUX,\n") == [({"word": "can"}, "AUX")]
    assert "3 names for 2 columns" in refusal(Columns(names=("a", "b", "c")), "x y").message


@pytest.mark.parametrize("text", ["a,b,c\nd,e,f\n", "a, b, c\n", "a;b\n", "a,,c\n"])
def test_commas_are_not_read_as_columns(text):
    assert "--format csv" in refusal(Columns(), text).hint


def test_punctuation_is_data_in_columns():
    assert rows(Columns(), ", , PUNCT\n\n# 1,5\tSYM\n") == [
        ({"f1": ",", "f2": ","}, "PUNCT"),
        ({"f1": "#", "f2": "1,5"}, "SYM"),
    ]


def test_a_long_table_comes_in_parts_with_one_header():
    values = [str(number) for number in range(70_000)]
    text = "word,class\n" + "".join(f"{value},c{int(value) % 300}\n" for value in values)
    found = parts(Csv(), text)
    assert len(found) > 2
    assert len({id(part.cases.batch.vocabulary) for part in found}) == 1
    whole = read(Csv(), text)
    assert whole.batch.column("word").tolist() == values
    assert (len(whole.classes.labels), whole[69_999].class_) == (300, "c99")
    back = "".join(part.render({"p": ["x"] * len(part.cases)}) for part in found)
    assert back == text.replace("\n", ",x\n").replace("class,x", "class,p")


def test_the_first_part_is_read_without_the_rest(tmp_path):
    (tmp_path / "long").write_text("left right tag\n" * 2_000_000)
    tracemalloc.start()
    first = next(Columns().read(Source(str(tmp_path / "long")), Expected(solved=False)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(first.cases) > 0
    assert peak < 5_000_000


@pytest.mark.parametrize(("form", "mark"), [(Csv, ","), (Tsv, "\t"), (Columns, " "), (C45, ",")])
def test_too_many_features_are_refused(form, mark):
    line = mark.join(f"w{number}" for number in range(20_002)) + "\n"
    assert "more than the limit of 20,000" in refusal(form(), line * 2).message
