"""Case files, in YAML and as JSON Lines."""

import json
from collections import Counter
from importlib import resources
from pathlib import Path

import pytest
import yaml

from biasengine.plugin import Case, Expected
from biasengine_plugins.formats.casefile import CaseFile
from biasengine_plugins.formats.jsonl import JsonLines
from reading import parts, read, refusal, rows, written

FIXTURES = Path(__file__).parents[2] / "fixtures"
HEAD = "format: 1\ncases:\n"
GOOD = "- {id: a, features: {w: x}, class: y}\n"


def test_a_version_1_case_file_still_reads():
    hardliners, sponsor, pair, missed, question = read(CaseFile(), FIXTURES / "cases-1.yaml")
    assert list(hardliners.constituents) == ["s", "v", "do", "do-pp1"]
    assert hardliners.constituents["do-pp1"] == {
        "value": "entity",
        "word": "6",
        "lemma": "congress",
        "prep": "in",
    }
    assert (hardliners.id, hardliners.document, hardliners.context) == (
        "hardliners",
        "paper",
        {"prev1": "comma"},
    )
    assert sponsor.text == "I thank our sponsor, GE, who"
    assert [case.options for case in (sponsor, pair, missed, question)] == [
        ("do-np1", "do"),
        ("s+s-np1",),
        (),
        ("none",),
    ]
    [plain] = read(CaseFile(), FIXTURES / "features-1.yaml")
    assert plain == Case(
        features={"left": "1.10", "word": "no", "right": None},
        positions={"left": 1, "word": 0, "right": 1},
        class_="B+",
    )


def test_every_scalar_is_text():
    text = HEAD + "- features: {on: yes, no: null, 007: 1.10, d: 2024-01-01, t: ~}\n  class: true\n"
    words = {"on": "yes", "no": "null", "007": "1.10", "d": "2024-01-01", "t": "~"}
    assert rows(CaseFile(), text) == [(words, "true")]
    for_others = yaml.safe_load(written(CaseFile(), read(CaseFile(), text)))
    assert for_others["cases"] == [{"features": words, "class": "true"}]


def test_an_alias_stands_for_its_anchor():
    text = HEAD + "- {features: &f {w: x}, class: a}\n- {features: *f, class: b}\n"
    assert rows(CaseFile(), text) == [({"w": "x"}, "a"), ({"w": "x"}, "b")]


LAUGHS = "- [&a0 [x, x]," + "".join(f" &a{n + 1} [*a{n}, *a{n}]," for n in range(40)) + "]\n"


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("- {features: {w: x, w: y}, class: y}\n", "`w` is given twice"),
        ("- {features: {w: x}, class: y, class: z}\n", "`class` is given twice"),
        ("- {features: {\u00e9: x, e\u0301: y}, class: y}\n", "given twice"),
        (GOOD, "`a` is given twice, first on line 3"),
        ("cases: []\n", "`cases` is given twice"),
        ("- {features: {w: x}, clas: y}\n", "Did you mean `class`?"),
        ("- {features: {w: x}}\n", "has no class"),
        ("- {class: y}\n", "has no features"),
        ("- {features: {w: [x]}, class: y}\n", "one word"),
        ("- {features: [w], class: y}\n", "must map names"),
        ("- {features: {w: x}, class: {y: z}}\n", "a word or a list"),
        ("- {features: {w: x}, id: [1], class: y}\n", "`id` must have one word"),
        ("- {features: {w: x}, positions: {w: near}, class: y}\n", "whole number"),
        ("- {features: {w:x}, class: y}\n", "`w:x` has no value"),
        ("- {features: {w: 1,000}, class: y}\n", "`000` has no value"),
        ("- {constituents: {s: human}, class: do}\n", "no constituent"),
        ("- {constituents: {s: {lemma: boy}}, class: s}\n", "has no value"),
        ("- {constituents: {s: human}, class: s}\n", "only plain features"),
        ("- just words\n", "must be a mapping"),
        ("- !!python/object/apply:os.getcwd []\n", "no tags"),
        ("- {features: {w: *ing}, class: y}\n", "no anchor"),
        ("- &loop [*loop]\n", "no anchor"),
        ("- {<<: {a: b}}\n", "cannot merge"),
        ("- text: a: b\n", "not valid YAML"),
        ("\t- {features: {w: x}, class: y}\n", "not valid YAML"),
        ("- text: \x1b[31m\n\n\n", "does not allow"),
        ("---\n" + HEAD, "second YAML document"),
        ("- " + "[" * 30 + "]" * 30 + "\n", "nested deeper than the limit"),
        ("- " * 100_000, "nested deeper than the limit"),
        (LAUGHS, "aliases stand for more than the limit"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_a_faulty_case_is_refused_with_its_line(case, cause):
    error = refusal(CaseFile(), HEAD + GOOD + case)
    assert cause in str(error)
    assert error.line == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no cases"),
        (HEAD, "must be a list"),
        ("format: 1\ncases: []\n", "holds no cases"),
        (GOOD, "is no case file"),
        ("format: 2\ncases:\n" + GOOD, "has format `2`"),
        ("case:\n" + GOOD, "Did you mean `cases`?"),
    ],
)
def test_what_is_no_case_file_is_refused(text, cause):
    assert cause in str(refusal(CaseFile(), text))


@pytest.mark.parametrize("form", [CaseFile(), JsonLines()])
def test_answers_go_into_a_file_that_reads_again(form):
    cases = [Case(constituents={"s": "human"}, id=str(number)) for number in range(5000)]
    found = parts(form, written(form, cases).decode(), Expected(solved=False))
    assert len(found) == 2
    back = "".join(
        p.render({"prediction": ["s"] * len(p.cases), "p(s)": ["1"] * len(p.cases)}) for p in found
    )
    assert back.count("prediction") == 5000
    assert list(read(form, back, Expected(solved=False))) == cases


def test_the_demo_corpus_is_varied_and_says_what_it_is():
    text = resources.files("biasengine.cli").joinpath("demo.yaml").read_text("utf-8")
    cases = list(read(CaseFile(), text))
    assert "model-labelled" in text.partition("format:")[0]
    assert len({case.text for case in cases}) == len(cases) > 250
    assert all("who" in case.text.lower() for case in cases)
    assert max(Counter(case.options for case in cases).values()) < len(cases) / 3


def test_flat_json_keeps_numbers_as_typed_and_takes_keys_in_any_order():
    text = '{"class": 1, "a": 1.10, "b": true}\n\n{"b": null, "c": "null", "class": "x"}\n'
    assert rows(JsonLines(), text) == [({"a": "1.10", "b": "true"}, "1"), ({"c": "null"}, "x")]


def test_a_late_key_in_flat_json_is_a_feature_and_not_the_class():
    found = rows(JsonLines(), '{"a": "x", "tag": "y"}\n' * 5000 + '{"tag": "z", "late": "w"}\n')
    assert (found[0], found[-1]) == (({"a": "x"}, "y"), ({"late": "w"}, "z"))


def test_flat_json_comes_back_with_its_types():
    [part] = parts(JsonLines(), '{"a": 1.10}\n', Expected(False, ("a", "b"), "tag"))
    assert (
        part.render({"prediction": ["é"], "p(é)": ["0.5"]}) == '{"a": 1.10, "prediction": "é", "p(é)": 0.5}\n'
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": 1, "a": 2, "class": "x"}', "`a` is given twice"),
        ('{"a": 1, "class": "x",}', "not valid JSON"),
        ('{"a": "\\ud800", "class": "x"}', "surrogate"),
        ('[{"a": 1}]', "no JSON object"),
        ('{"a": 1, "class": "x"},', "more follows"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_json_line_is_refused_with_its_line(line, cause):
    error = refusal(JsonLines(), '{"a": 1, "class": "x"}\n' + line)
    assert cause in error.message
    assert error.line == 2


OBJECTS = [{"a": "x", "class": "y"}, {"class": "z", "b": "}],\n"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        "\n " + json.dumps(OBJECTS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
        json.dumps([row | {"_row": name} for row, name in zip(OBJECTS, "pq", strict=True)]),
    ],
)
def test_json_objects_may_be_in_an_array_or_span_lines(text):
    assert rows(JsonLines(), text) == [({"a": "x"}, "y"), ({"b": "}],\n"}, "z")]


def test_a_json_array_on_one_long_line_comes_back_as_an_array():
    table = [{"a": "x" * 250, "class": number} for number in range(5000)]
    found = parts(JsonLines(), json.dumps(table))
    back = "".join(part.render({"prediction": ["p"] * len(part.cases)}) for part in found)
    assert json.loads(back) == [row | {"prediction": "p"} for row in table]


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("]", "not valid JSON"),
        ('{"a": 2, "class": "x"}', "`]` must come"),
        ('{"a": 2, "class": "x"}] x', "more follows"),
        ('{"a": 1, "a": 2}]', "given twice"),
        ("[1]]", "no JSON object"),
        ('{"a": "' + "x" * 3_000_000 + '"}]', "limit of 1,000,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_json_array_is_refused_with_its_line(rest, cause):
    error = refusal(JsonLines(), '[\n{"a": 1, "class": "x"},\n' + rest)
    assert (cause in error.message, error.line) == (True, 3)


@pytest.mark.parametrize(
    "constituents",
    [
        [{"s": "entity"}, {"do": "human"}],
        [["s", "entity"], ["do", {"value": "human"}]],
        [{"name": "s", "value": "entity"}, {"name": "do", "value": "human"}],
    ],
)
@pytest.mark.parametrize("form", [CaseFile(), JsonLines()])
def test_constituents_may_be_a_list(form, constituents, caplog):
    entry = json.dumps({"constituents": constituents, "class": "do"}, sort_keys=True)
    [case] = read(form, f"{HEAD}- {entry}" if form.name == "yaml" else entry)
    assert list(case.constituents.items()) == [("s", "entity"), ("do", "human")]
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("names", "doubted"),
    [("do s v", True), ("np2 pp1", True), ("c1 c10 c2", True), ("s v v-pp1", False), ("c1 c2", False)],
)
def test_constituents_that_look_sorted_get_a_notice(names, doubted, caplog):
    text = yaml.safe_dump({"cases": [{"constituents": dict.fromkeys(names.split(), "x"), "class": "none"}]})
    assert list(read(CaseFile(), text)[0].constituents) == names.split()
    assert ("look sorted" in caplog.text) == doubted
