"""The columns that --group, --weight and --order name, and those that a task declares."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from biasengine import InputError, PluginError, Registry, read_cases
from biasengine.cases.casebase import Provenance
from biasengine.plugin import TableColumns, Task, hookimpl

TABLE = "word,tag,Speaker,freq\ncan,AUX,ann,3\npot,NOUN,NA,0.5\nmay,AUX,bo,0\n"
ROLES = {"group": "speaker", "weight": "freq", "missing": "NA"}


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, text: Path(name).write_text(text, "utf-8") and name


def summary(cases):
    weights = cases.classes.weights
    return cases.batch.names, cases.carry("group").tolist(), None if weights is None else weights.tolist()


def test_named_columns_are_neither_features_nor_the_class(save):
    cases = read_cases(save("t.csv", TABLE), order="freq", **ROLES)
    assert summary(cases) == (("word",), ["ann", "", "bo"], [3, 0.5, 0])
    assert (cases.class_name, cases.carried["order"].tolist()) == ("tag", ["3", "0.5", "0"])


def test_a_table_without_a_header_names_them_by_number(save):
    cases = read_cases(save("t.data", "can,AUX,ann,3\npot,NOUN,?,2\n"), group="f3", weight="f4")
    assert summary(cases) == (("f1",), ["ann", ""], [3, 2])
    assert len(read_cases(save("p.data", "can\n"), like=cases, solved=False)) == 1


def test_a_weight_may_have_a_decimal_comma(save):
    assert summary(read_cases(save("t.csv", "w;n;c\na;0,5;x\nb;2;y\n"), weight="n"))[2] == [0.5, 2]


def test_a_carried_column_may_be_the_group_too(save):
    cases = read_cases(save("t.csv", TABLE), ignore="Speaker,freq", group="Speaker")
    assert cases.carried["group"].tolist() == cases.carried["Speaker"].tolist() == ["ann", "NA", "bo"]


def test_columns_that_are_only_called_so_mean_nothing(save):
    assert "group" not in read_cases(save("t.csv", "group,w,c\ng,a,x\n"), ignore="group").carried
    flat = read_cases(save("t.jsonl", '{"weight": 70, "group": "g", "class": "x"}\n'))
    assert summary(flat) == (("weight", "group"), [""], None)


@pytest.mark.parametrize("weight", ["-1", "nan", "inf", "1e999", "many", "", "1_0"])
@pytest.mark.parametrize(
    ("name", "text", "option"),
    [
        ("t.csv", "w,n,c\na,1,x\nb,%s,y\n", "n"),
        ("t.yaml", "format: 1\ncases:\n- {features: {w: a}, class: x, weight: '%s'}\n", None),
        ("t.jsonl", '\n\n{"features": {"w": "a", "n": "%s"}, "class": "x"}\n', "n"),
    ],
)
def test_a_bad_weight_is_refused_with_its_line(save, weight, name, text, option):
    with pytest.raises(InputError, match="the weight") as caught:
        read_cases(save(name, text % weight), weight=option)
    assert (caught.value.file, caught.value.line) == (name, 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"group": "Speeker"}, "no column `Speeker` for --group\nDid you mean `Speaker`"),
        ({"group": "tag", "class_": "tag"}, "is the class"),
        ({"order": "word"}, "line 2: the value of `word` for --order is `can`"),
    ],
)
def test_a_wrong_column_is_refused(save, options, cause):
    with pytest.raises(InputError, match=cause):
        read_cases(save("t.csv", TABLE), **options)


def test_a_case_file_is_grouped_by_a_feature_or_by_its_documents(save):
    save("c.yaml", "format: 1\ncases:\n- {document: d, features: {w: a, who: ann}, class: x, weight: 2}\n")
    assert summary(read_cases("c.yaml", group="who")) == (("w",), ["ann"], [2])
    assert summary(read_cases("c.yaml", group="document", weight="weight")) == (("w", "who"), ["d"], [2])


@pytest.mark.parametrize("problems", ["word\npot\n", "freq,Speaker,word\n,,pot\n"])
def test_problem_files_need_neither_column(save, cli, problems):
    cli("fit", save("t.csv", TABLE), "--group", "Speaker", "--weight", "freq", "-o", "m")
    outcome = cli("predict", "m", save("p.csv", problems), "--json")
    assert json.loads(outcome.out)["prediction"] == "NOUN"
    assert "not used" not in outcome.err


@pytest.mark.parametrize("ending", ["yaml", "jsonl", "csv", "tsv", "xlsx", "arff"])
def test_weights_and_groups_survive_conversion(save, cli, ending):
    flags = [part for key, value in ROLES.items() for part in (f"--{key}", value)]
    said = cli("cases", save("t.csv", TABLE), *flags, "-o", f"out.{ending}").err
    advice = said.partition("back, add ")[2].partition("\n")[0].replace("--", "").split()
    back = read_cases(f"out.{ending}", **dict(zip(advice[::2], advice[1::2], strict=True)))
    assert summary(back) == (("word",), ["ann", "", "bo"], [3, 0.5, 0])


@pytest.mark.parametrize("ending", ["data", "txt"])
def test_a_format_that_loses_weights_says_so(save, cli, ending):
    said = cli("cases", save("t.csv", TABLE), "--weight", "freq", "-o", f"out.{ending}").err
    assert "loses the weights" in said


class Pairs(Task):
    name = "pairs"
    table_columns = TableColumns(("lemma", "form", "tags"), "form", optional=("tags",))

    def __init__(self, weight: bool = False):
        self.weight = weight

    def extract(self, part, solved):
        return part.cases

    def write(self, part, model, proba):
        return ""

    @staticmethod
    @hookimpl
    def biasengine_tasks():
        return [Pairs]


@pytest.fixture(scope="module")
def pairs():
    registry = Registry()
    registry.register(Pairs, "stranger")
    return {"registry": registry, "task": "pairs"}


def test_the_engines_options_are_taken(save, pairs):
    with pytest.raises(PluginError, match="`pairs` of stranger has the option --weight, which is taken"):
        read_cases(save("t.csv", "lemma,form\ngo,went\n"), weight=True, **pairs)


def test_a_stored_option_of_a_taken_name_stays_the_tasks_own(save, pairs):
    file = save("t.csv", "lemma,form,True\ngo,went,3\n")
    stored = Provenance({"task": "stranger.pairs", "weight": True})
    training = replace(read_cases(file, **pairs), provenance=stored)
    assert read_cases(file, like=training, registry=pairs["registry"]).classes.weights is None


def test_a_task_gets_its_columns_and_the_others_are_carried(save, pairs):
    cases = read_cases(save("t.csv", "Form,note,Lemma\nwent,odd,go\n"), group="lemma", **pairs)
    assert summary(cases) == (("lemma", "tags"), ["go"], None)
    assert (cases[0].class_, cases.carried["note"].tolist()) == ("went", ["odd"])
    [problem] = read_cases(save("p.tsv", "see\tPST\n"), like=cases, solved=False, **pairs)
    assert (problem.features, problem.class_) == ({"lemma": "see", "tags": "PST"}, None)


def test_a_header_that_lacks_one_of_the_tasks_columns_is_no_case(save, pairs):
    with pytest.raises(InputError, match="no column `form`"):
        read_cases(save("t.csv", "lemma,past,rating\ngo,went,7\n"), **pairs)
    assert len(read_cases(save("t.csv", "form,formed,PST\nform,form,INF\n"), **pairs)) == 2
