"""What is written is read back the same, or the writer says what it loses."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biasengine.plugin import Case, CaseBase, Expected
from biasengine_plugins.formats.arff import Arff
from biasengine_plugins.formats.c45 import C45
from biasengine_plugins.formats.casefile import CaseFile
from biasengine_plugins.formats.columns import Columns
from biasengine_plugins.formats.delimited import Csv, Tsv
from biasengine_plugins.formats.jsonl import JsonLines
from biasengine_plugins.formats.xlsx import Xlsx
from reading import read, written

PIECES = [*"aB1,;.?|\\'\"%{}[]:#=+-@*&!<> \t\n\u00a0\u2028\u0085é語😀", "no", "null", "1,5", "_x0041_", "<r>"]
ANY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
ANY = ANY.map(lambda text: unicodedata.normalize("NFC", text))
NAMES = ANY.filter(lambda text: text == text.strip())


@st.composite
def any_cases(draw):
    refers, cases = draw(st.booleans()), []
    for number in range(draw(st.integers(1, 4))):
        names = draw(st.lists(NAMES, max_size=5, unique=True))
        plain = {name: draw(ANY) for name in names[:2]}
        given = {
            "features": plain,
            "positions": {name: draw(st.integers(1, 9)) for name in plain if draw(st.booleans())},
            "class_": draw(st.none() | st.lists(ANY, max_size=2)),
        }
        if refers:
            long = st.fixed_dictionaries({"value": ANY}, optional={"type": ANY, "lemma": ANY})
            held = {name: draw(ANY | long) for name in names[3:] if "+" not in name}
            options = st.sampled_from(["none", *held, "+".join(held) or "none"])
            given |= {"constituents": held, "context": {name: draw(ANY) for name in names[2:3]}}
            given["class_"] = draw(st.none() | st.lists(options, max_size=2))
        carried = {"id": f"{number}{draw(ANY)}", "text": draw(ANY), "document": draw(ANY)}
        cases.append(Case(**given, **(carried if draw(st.booleans()) else {})))
    return CaseBase.of(cases)


@pytest.mark.parametrize("form", [CaseFile(), JsonLines()], ids=lambda form: form.name)
@given(cases=any_cases())
def test_a_case_file_holds_any_case(form, cases):
    assert list(read(form, written(form, cases).decode(), Expected(solved=False))) == list(cases)


UNPADDED = ANY.filter(lambda text: text == text.strip(" \t"))
HOLDS = [
    (Csv(decimal="point", delimiter=","), UNPADDED),
    (Tsv(decimal="point"), UNPADDED.filter(lambda text: not {"\t", "\n"} & set(text))),
    (Xlsx(decimal="point"), UNPADDED),
    (Arff(), ANY),
    (C45(), UNPADDED.filter(lambda text: "\n" not in text)),
    (Columns(missing=("_",)), ANY.filter(lambda text: not {" ", "\t", "\n"} & set(text))),
]


@pytest.mark.parametrize(("form", "words"), HOLDS, ids=[form.name for form, _ in HOLDS])
@given(data=st.data())
def test_a_table_holds_plain_cases(form, words, data, tmp_path):
    names = ["f1", "f2"]
    if not isinstance(form, C45 | Columns):
        names = data.draw(
            st.lists(words.filter(lambda w: w == w.strip()), min_size=1, max_size=3, unique=True)
        )
    features = st.tuples(*[st.none() | words] * len(names)).map(
        lambda row: dict(zip(names, row, strict=True))
    )
    cases = CaseBase.of(
        data.draw(st.lists(st.builds(Case, features=features, class_=words), min_size=1, max_size=4))
    )
    (tmp_path / "table").write_bytes(written(form, cases))
    assert list(read(form, tmp_path / "table")) == list(cases)


PARSED = Case(constituents={"s": "human", "do": "name"}, class_=["do", "s"], id="a", text="Who?")


@pytest.mark.parametrize(
    ("form", "case", "said"),
    [
        (Csv(), PARSED, ["attributes of constituents", "first option", "--id id --ignore text"]),
        (Arff(), Case(features={"w": "x"}, positions={"w": 2}, class_=[]), ["--positions=2", "empty class"]),
        (C45(), PARSED, ["names of the columns", "the `id` column"]),
        (
            Columns(),
            Case(features={"a": "x y", "b": None}, class_="_"),
            ["`x y` becomes `x_y`", "--missing __2"],
        ),
        (Tsv(), Case(features={"w": "x\ty"}, class_="z"), ["tabs and line breaks"]),
        (Xlsx(), Case(features={"w": " x"}, class_="z"), ["spaces around"]),
    ],
)
def test_a_writer_says_what_it_loses(form, case, said, caplog):
    written(form, [case])
    assert [words for words in said if words not in caplog.text] == []


@pytest.mark.parametrize("form", [CaseFile(), JsonLines(), Csv(), Tsv(), Xlsx(), Arff()])
def test_a_writer_that_loses_nothing_is_silent(form, caplog):
    assert written(form, [Case(features={"w": "x"}, class_="y")])
    assert caplog.text == ""
