"""The formats of Weka and C4.5."""

import sys

import arff
import pytest

from biasengine.plugin import BiasEngineError, Case
from biasengine_plugins.formats import arff as plugin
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
        ("c,1,?,?", "has no class"),
        ("a b,1,?,no", "no list of ARFF values"),
        ("'c,1,?,no", "no list of ARFF values"),
        ("c,1,'\\q',no", "no list of ARFF values"),
        ("{4 x}", "sparse row"),
        ("{1 2, 1 3}", "sparse row"),
        ("{1 2}, {5}", "ARFF values"),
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
        ("@attribute b {x y}", "no list of ARFF values"),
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


def test_a_missing_extra_is_named(monkeypatch):
    plugin._library.cache_clear()
    monkeypatch.setitem(sys.modules, "arff", None)
    with pytest.raises(BiasEngineError, match=r'pip install "biasengine\[arff\]"'):
        read(Arff(), HEADER)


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
