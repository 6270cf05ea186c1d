"""The formats of Weka and C4.5."""

import arff
import pytest

from biasengine.plugin import Case, Expected
from biasengine_plugins.formats.arff import Arff
from biasengine_plugins.formats.c45 import C45
from reading import parts, read, refusal, rows, written

HEADER = """% a comment
@RELATION 'my data'
@ATTRIBUTE\t'left word'\t{'a b' , '?', c}  % another
@attribute size NUMERIC
@attribute day date "yyyy-MM-dd"
@attribute class{no,yes}
@DATA
"""


def test_arff_tells_a_question_mark_from_a_missing_value():
    assert rows(Arff(), HEADER + "'?', 1.10, ?, yes % note\n?,007,2024-01-01,no\n") == [
        ({"left word": "?", "size": "1.10"}, "yes"),
        ({"size": "007", "day": "2024-01-01"}, "no"),
    ]


def test_a_sparse_row_leaves_out_zeros_and_first_values():
    assert rows(Arff(), HEADER + "{2 ?}\n{0 c, 1 ?, 2 'x, y', 3 yes}\n") == [
        ({"left word": "a b", "size": "0"}, "no"),
        ({"left word": "c", "day": "x, y"}, "yes"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c,1,?", "has 3 values"),
        ("c,1,?,ye", "no declared value of `class`"),
        ("c,1,?,?", "no row has a class"),
        ("a b,1,?,no", "has 5 values"),
        ("'c,1,?,no", "no list of ARFF values"),
        ("c,1,{,no", "no list of ARFF values"),
        ("{4 x}", "sparse row"),
        ("{1 2, 1 3}", "sparse row"),
        ("{1 2}, {-5}", "the weight is `-5`"),
        ("c,1,?,no,{nan}", "the weight is `nan`"),
        ("{1 2 3}", "ARFF values"),
    ],
)
def test_a_faulty_arff_row_is_refused_with_its_line(row, cause):
    error = refusal(Arff(), HEADER + row)
    assert cause in error.message
    assert error.line == 8


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("@attribute a string", "given twice"),
        ("@attribute b relational", "no @relation, @attribute or @data"),
        ("@attribute b {" + "x," * 500, "no @relation, @attribute or @data"),
        ("@attribute b {x 'y}", "no list of ARFF values"),
        ("@attribute b {{0 x}}", "no list of ARFF values"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_declaration_is_refused_with_its_line(line, cause):
    error = refusal(Arff(), f"@relation r\n@attribute a string\n{line}\n@data\n")
    assert cause in error.message
    assert error.line == 3


def test_another_program_reads_the_arff_that_is_written():
    cases = [Case(features={"a b": "it's"}, class_="?"), Case(features={"a b": None}, class_="50%")]
    text = written(Arff(), cases).decode()
    assert arff.loads(text)["data"] == [["it's", "?"], [None, "50%"]]
    [part] = parts(Arff(), text)
    back = arff.loads(part.render({"prediction": ["x y", "z"], "p(z)": ["0", "1"]}))
    assert back["data"] == [["it's", "?", "x y", 0.0], [None, "50%", "z", 1.0]]


NOUNS = "@relation r\n@attribute ending {x,t}\n@attribute note string\n@attribute plural {es,s}\n@data\n"


@pytest.mark.parametrize(
    "text",
    [
        NOUNS + "x\tn\tes\n",
        NOUNS + "  x n , es,\n",
        NOUNS + ",x,,n,es%comment, with 'a quote\n",
        NOUNS + "\t% comment\n'x'\"n\"es\n",
        NOUNS + "{ 0 x\t1 n, }% comment\n",
        NOUNS.replace(" ", "\t").replace(",", " ") + "x,n,es",
        NOUNS.replace("\n", "%comment\n").replace("}", ",}") + "x,n,es",
        NOUNS.replace("string", "STRING {2.5}").replace("@data", "@DATA % rows") + "x,'\\156',es",
    ],
)
def test_arff_is_cut_into_tokens_as_weka_cuts_it(text):
    assert rows(Arff(), text) == [({"ending": "x", "note": "n"}, "es")]


@pytest.mark.parametrize(("cell", "note"), [("50%", "50%"), ("a%20b", "a%20b"), ("", None), ("'\\%'", "%")])
def test_arff_as_other_programs_write_it(cell, note):
    [(features, class_)] = rows(Arff(), NOUNS + f"x,{cell},es\n")
    assert (features.get("note"), class_) == (note, "es")


DENSE, SPARSE = "x,n,es,{5}\nt,n,s\n", "{1 n} {0.5}\n{0 t,1 n,2 s}, { 2 }\n{}\n"


@pytest.mark.parametrize(
    ("text", "weights"), [(DENSE + SPARSE, [5, 1, 0.5, 2, 1]), (SPARSE + DENSE, [0.5, 2, 1, 5, 1])]
)
def test_arff_weights_are_read_and_written_back(text, weights):
    [part] = parts(Arff(), NOUNS + text)
    assert part.cases.classes.weights.tolist() == weights
    answered = part.render({"prediction": ["a b"] * 5})
    assert list(read(Arff(class_="plural", ignore=("prediction",)), answered)) == list(part.cases)
    assert [class_ for _, class_ in rows(Arff(), answered)] == ["a b"] * 5
    assert list(read(Arff(), written(Arff(), part.cases).decode())) == list(part.cases)


def test_a_sparse_file_is_answered_sparsely():
    header = "@relation r\n" + "".join(f"@attribute w{number} real\n" for number in range(3000)) + "@data\n"
    [part] = parts(Arff(), header + "{7 1.5}\n" * 1000)
    assert (part.cases[999].features["w7"], part.cases[999].features["w8"]) == ("1.5", "0")
    assert part.render({"prediction": ["0"] * 1000}).endswith("@data\n" + "{7 1.5,3000 0}\n" * 1000)


def test_c45_syntax():
    text = "| a comment\n a b , ?, yes.  | another\n\\?,1\\,5,.\nA=x|B=y,c:\\dir,etc\\.\n,1.10,..\n"
    assert rows(C45(), text) == [
        ({"f1": "a b"}, "yes"),
        ({"f1": "?", "f2": "1,5"}, "."),
        ({"f1": "A=x|B=y", "f2": "c:\\dir"}, "etc."),
        ({"f2": "1.10"}, "."),
    ]


def test_c45_comes_back_with_the_answer_last():
    [part] = parts(C45(), "a,?,yes.\n")
    assert part.render({"prediction": ["x,y"]}) == "a,?,yes,x\\,y\n"


def test_a_comment_may_follow_the_dot_of_a_c45_line():
    assert rows(C45(), "a,yes.|comment\n") == [({"f1": "a"}, "yes")]


@pytest.fixture
def nouns(tmp_path):
    def save(names, data="x, 1, es\n"):
        (tmp_path / "n.names").write_text(names)
        (tmp_path / "n.data").write_text(data)
        return tmp_path / "n.data"

    return save


@pytest.mark.parametrize(
    "names",
    [
        "| Plurals: a study.\nes, s. | classes\n\nending: x, t.\nsyllables: continuous.\n",
        "es,\n s\nending:\n  x,\n  t\nsyllables:\tdiscrete 9\n",
        "es, s. ending: x, t. syllables: continuous.",
        "plural.\nending: x, t.\nsyllables: continuous.\nlong := syllables > 1.\nplural: es, s.\n",
    ],
)
def test_a_names_file_names_the_columns(nouns, names):
    assert rows(C45(), nouns(names)) == [({"ending": "x", "syllables": "1"}, "es")]


def test_a_names_file_may_name_the_class_and_leave_columns_out(nouns):
    names = (
        "plural.\nplural: es, s.\nword: label.\na\\:b: x, t.\nn: ignore.\nm: x.\nattributes excluded: m.\n"
    )
    assert rows(C45(), nouns(names, "es,fox,x,1,x\n")) == [({"a:b": "x"}, "es")]


@pytest.mark.parametrize(
    "names",
    [
        "1. Title: Nouns\n\n2. Sources:\n   (a) Creator: nobody\n",
        "These are nouns, with their plurals.\nThere are two.\n",
        "es, s.\nending: x, t.\n",
        "",
        "\0",
    ],
)
def test_a_names_file_that_does_not_fit_is_skipped(nouns, names, caplog):
    assert rows(C45(), nouns(names)) == [({"f1": "x", "f2": "1"}, "es")]
    assert "is skipped" in caplog.text


def test_numbered_names_hold_where_an_option_or_the_training_table_uses_them(nouns):
    data = nouns("es, s.\nending: x, t.\nsyllables: continuous.\n")
    assert rows(C45(ignore=("f2",)), data) == [({"f1": "x"}, "es")]
    assert rows(C45(), data, Expected(True, ("f1", "f2"), "class")) == [({"f1": "x", "f2": "1"}, "es")]
    assert rows(C45(class_="ending"), data) == [({"syllables": "1", "class": "es"}, "x")]
