"""The task `inflect`, through the commands and Python."""

import json
import unicodedata
from pathlib import Path

import pytest

from biasengine import CaseBase, Model, read_cases
from biasengine.plugin import Symbols
from biasengine_plugins.words.tasks.inflect import Inflect

VERBS = (
    "walk\twalked\tV;PST\ntalk\ttalked\tV;PST\njump\tjumped\tV;PST\n"
    "sing\tsang\tV;PST\nring\trang\tV;PST\nwalk\twalks\tV;PRS\nbring\tbrings\tV;PRS\n"
)
PLAN = "r2l | recency"


@pytest.fixture
def fitted(cli):
    Path("verbs").write_text(VERBS, "utf-8")
    cli("fit", "verbs", "--task", "inflect", "-e", PLAN, "-o", "model")


def model_of(plan, *rows, **options):
    task = Inflect(**options)
    cases = [task.case(lemma, tags, form) for lemma, form, tags in rows]
    return Model(plan, task="inflect", options=options).fit(cases), task


def test_unimorph_files_without_an_ending_are_answered(cli, fitted):
    Path("problems").write_text("spling\tV;PST\nspling\tPRS;V\n\nstalk\tV;PST\n", "utf-8")
    assert cli("predict", "model", "problems").out == (
        "spling\tV;PST\tsplang\nspling\tPRS;V\tsplings\nstalk\tV;PST\tstalked\n"
    )


def test_a_table_needs_no_tags_and_keeps_its_other_columns(cli):
    Path("verbs.csv").write_text("count,form,lemma\n1,s æ ŋ,s ɪ ŋ\n5,w ɪ ŋ d,w  ɪ ŋ\n", "utf-8")
    Path("new.csv").write_text("note,lemma\nmade up,tʃ ɪ ŋ\n", "utf-8")
    options = "--task", "inflect", "--segments", "spaces", "--weight", "count"
    cli("fit", "verbs.csv", *options, "-e", "r2l -> knn(k=6)", "-o", "model")
    assert cli("predict", "model", "new.csv", "--proba").out.splitlines() == [
        "note,lemma,prediction,p(prediction),others,by_default",
        "made up,tʃ ɪ ŋ,tʃ ɪ ŋ d,0.833333,tʃ æ ŋ 0.167,no",
    ]


def test_neighbours_are_explained_as_pairs(cli, fitted):
    explained = json.loads(cli("explain", "model", "-", "--json", stdin="spling\tV;PST\n").out)
    shown = {(found["text"], found["votes_for"]) for found in explained["rows"][0]["neighbours"]}
    assert shown == {("sing → sang (V;PST)", "splang"), ("ring → rang (V;PST)", "splang")}


def test_only_edits_that_apply_vote_and_those_with_one_result_add_up():
    rows = ("carry", "carried", ""), ("bake", "baked", ""), ("see", "saw", ""), ("tie", "tying", "")
    model, task = model_of(
        "r2l -> knn(k=all)", *rows, ("be", "been", ""), ("fine", "finen", ""), ("x", "xen", "")
    )
    assert model.classify(task.case("dive")).votes == {"diveen": 2, "dived": 1, "diven": 1}
    model, task = model_of("r2l -> knn(k=all)", ("sit", "sat", ""), ("hit", "ham", ""), ("bid", "bad", ""))
    assert model.classify(task.case("wit")).votes == {"wat": 2, "wam": 1}
    model, task = model_of("r2l -> knn(k=all)", ("sit", "sat", ""), ("ski", "ska", ""))
    assert model.classify(task.case("pi")).votes == {"pa": 2}


@pytest.mark.parametrize("plan", [PLAN, "recommended"])
def test_a_word_that_no_edit_fits_is_left_as_it_is_and_marked(cli, plan):
    Path("verbs").write_text("carry\tcarried\tPST\nmarry\tmarried\tPST\n", "utf-8")
    cli("fit", "verbs", "--task", "inflect", "-e", plan, "-o", "model")
    done = cli("predict", "model", "-", stdin="jump\tPST\ntarry\tPST\n")
    assert done.out == "jump\tPST\tjump\ntarry\tPST\ttarried\n"
    assert "the default rule answered for jump (PST)\n" in done.err
    assert json.loads(cli("predict", "model", "-", "--json", stdin="jump\tPST\n").out)["by_default"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("\twalked\tV;PST", "the lemma is empty"),
        (f"{'a' * 201}\tb\tV;PST", "201 characters, more than the limit of 200"),
        (f"a\t{'b' * 5000}\tV;PST", "the form `bbbb"),
        ("walk\twalked\tV;r1", "the tag `r1` has the name of a segment"),
    ],
)
def test_a_bad_word_is_refused_with_its_line(cli, line, cause):
    Path("verbs").write_text(f"{VERBS}{line}\n", "utf-8")
    said = cli("fit", "verbs", "--task", "inflect", "-o", "model", code=2).err
    assert cause in said
    assert "line 8" in said


def test_segments_are_graphemes_however_they_are_encoded():
    case = Inflect().case(unicodedata.normalize("NFD", "yą́ö"))
    assert [segment["value"] for segment in case.constituents.values()] == ["y", "ą́", "ö"]


def test_spaces_between_segments_are_seen_without_an_option(cli):
    Path("verbs").write_text("".join(f"{c} a t\t{c} a t s\tPL\n" for c in "bcfhm"), "utf-8")
    assert len(next(iter(read_cases("verbs", task="inflect"))).constituents) == 3
    assert len(next(iter(read_cases("verbs", task="inflect", segments="graphemes"))).constituents) == 5


def test_words_survive_a_case_file(cli, fitted):
    cli("cases", "verbs", "--task", "inflect", "-o", "verbs.yaml")
    assert list(read_cases("verbs.yaml", task="inflect")) == list(read_cases("verbs", task="inflect"))


def test_folds_keep_a_lemma_s_forms_together_only_on_request(cli, fitted):
    arguments = "eval", "verbs", "--task", "inflect", "-e", PLAN, "--folds", 2, "--jobs", 1
    assert "not kept together" in cli(*arguments).out.splitlines()[0]
    first = cli(*arguments, "--group", "lemma").out.splitlines()[0]
    assert "kept together" in first
    assert "not kept" not in first


def test_over_regularisation_is_the_commonest_edit_on_a_word_that_needs_another(cli, fitted):
    task = Inflect()
    pairs = ("go", "went"), ("sink", "sank"), ("sit", "sat"), ("look", "looked")
    cases = CaseBase.of([task.case(lemma, "V;PST", form) for lemma, form in pairs])
    said = Symbols.of(["goed", "sank", "sits", "looked"])
    regularised, rare = task.error_rates(read_cases("verbs", task="inflect"), cases, said)["over_regularised"]
    assert (regularised.tolist(), rare.tolist()) == ([1, 0, 0, 0], [1, 1, 1, 0])


@pytest.mark.parametrize("order", [("lemma", "tags", "form"), ("tags", "form", "lemma")])
def test_columns_in_another_order_are_told_by_their_contents_or_a_header(cli, order):
    rows = [
        dict(zip(("lemma", "form", "tags"), line.split("\t"), strict=True)) for line in VERBS.splitlines()
    ]
    text = "".join("\t".join(row[name] for name in order) + "\n" for row in rows)
    Path("verbs").write_text(text, "utf-8")
    assert next(iter(read_cases("verbs", task="inflect"))).text == "walk → walked (V;PST)"
    Path("verbs").write_text("\t".join(order) + "\n" + text, "utf-8")
    assert next(iter(read_cases("verbs", task="inflect"))).text == "walk → walked (V;PST)"
