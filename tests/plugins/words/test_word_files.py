"""Word files as people have them: other orders, further columns, brackets and phonetic marks."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from biasengine import Model, evaluate, read_cases

LEMMAS = ["jump", "kick", "lift", "call", "pull", "look"]
OLD_MODELS = Path(__file__).parents[2] / "fixtures" / "models-2"


def write(name, rows):
    Path(name).write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return name


def columns(cases, *names):
    return list(zip(*(cases.carried[name].tolist() for name in names), strict=True))


def paradigms(past="V;PST", present="V;PRS"):
    return [(word, word + end, tags) for word in LEMMAS for end, tags in (("ed", past), ("s", present))]


@pytest.mark.parametrize("name", ["verbs.txt", "verbs.tsv"])
@pytest.mark.parametrize(
    "tags", [("V;PST", "V;PRS"), ("pos=V,tense=PST", "pos=V,tense=PRS"), ("past", "now")]
)
def test_columns_are_told_by_what_they_hold(cli, name, tags):
    rows = paradigms(*tags)
    for order in itertools.permutations(range(3)):
        write(name, [[row[place] for place in order] for row in rows])
        assert columns(read_cases(name, task="inflect"), "lemma", "form", "tags") == rows


def test_unclear_columns_are_named_by_the_user(cli):
    write("verbs", [("go", "past", "went"), ("be", "now", "is")])
    assert "--names" in cli("fit", "verbs", "--task", "inflect", "-o", "model", code=2).err
    cases = read_cases("verbs", task="inflect", names=["lemma", "tags", "form"])
    assert columns(cases, "form") == [("went",), ("is",)]


@pytest.mark.parametrize("name", ["verbs.txt", "verbs.tsv"])
def test_further_columns_are_carried_along(cli, name):
    rows = [("w ɔ k", "w ɔ k t", "V;PST", "walk", "walked"), ("k ɪ k", "k ɪ k t", "V;PST", "kick", "kicked")]
    cli("fit", write(name, rows), "--task", "inflect", "-e", "r2l", "-o", "model")
    asked = write("new.txt", [("t ɔ k", "V;PST", "talk")])
    assert cli("predict", "model", asked).out == "t ɔ k\tV;PST\ttalk\tt ɔ k t\n"


def test_a_header_with_other_names_is_no_case(cli):
    write("verbs.tsv", [("verb", "past", "gloss", "source"), *((w, w + "ed", "x", "y") for w in LEMMAS)])
    assert "header" in cli("fit", "verbs.tsv", "--task", "inflect", "-o", "model", code=2).err


def test_forms_before_lemmas_that_never_recur_are_not_taken_for_them(cli):
    endings = [("ed", "V;PST"), ("s", "V;PRS"), ("ing", "V;PTCP")] * 6
    words = [first + "ark" for first in "bcdfghjklmnpqrstvw"]
    write("verbs", [(word + end, word, tags) for word, (end, tags) in zip(words, endings, strict=True)])
    assert "--names" in cli("fit", "verbs", "--task", "inflect", "-o", "model", code=2).err


def test_pairs_without_tags_keep_their_order_though_forms_recur(cli):
    rows = [("aurai", "ore"), ("auraient", "orɛ"), ("aurais", "orɛ")]
    assert columns(read_cases(write("pairs", rows), task="inflect"), "lemma", "form") == rows


def test_notes_above_the_words_are_named_as_the_cause(cli):
    write("verbs", [("Exported today",), *paradigms()])
    assert "notes above" in cli("fit", "verbs", "--task", "inflect", "-o", "model", code=2).err


def test_a_last_column_of_numbers_is_the_rating(cli):
    cli("fit", write("verbs", paradigms()), "--task", "inflect", "-e", "wug", "-o", "model")
    items = [(w, w + end, "V;PST", n) for w in ("wug", "rick") for end, n in (("ed", "6.5"), ("o", "2"))]
    named = cli("rate", "model", write("named", [("lemma", "form", "tags", "rating"), *items])).err
    assert "earson" in named
    assert named.splitlines()[-1] == cli("rate", "model", write("items", items)).err.splitlines()[-1]


@pytest.mark.parametrize("bundle", ["V;NOM(1;{});ACC(2;{})", "V;NOM(1,{});ACC(2,{})", "N;A(B({}));A(C({}))"])
def test_tags_in_brackets_belong_to_their_owner(cli, bundle):
    rows = paradigms(bundle.format("SG", "PL"), bundle.format("PL", "SG"))
    result = cli("fit", write("verbs", rows), "--task", "inflect", "-e", "r2l", "-o", "model")
    answers = cli("predict", "model", write("new", [(lemma, tags) for lemma, _, tags in rows])).out
    assert [line.split("\t")[-1] for line in answers.splitlines()] == [row[1] for row in rows], result.err


@pytest.mark.parametrize("word", ["k æ t͡ʃ", "d͜ʒ aː", "tʰ a kʷʼ", "a ⁿd a ˥˩", "k͡p ã", "tʼ ą́ ʼ"])
def test_marks_stay_with_their_sound(cli, word):
    lemma = word.replace(" ", "")
    [case] = read_cases(write("words", [(lemma, lemma + "z", "N;PL")]), task="inflect")
    assert len(case.constituents) == len(word.split())


def test_an_earlier_model_reads_new_words_as_it_read_its_own(cli):
    shutil.copy(OLD_MODELS / "inflect.model", "model")
    sample = Model.load("model").sample
    [case] = read_cases(write("new", [("kat͡ʃaː", "V;NOM(1;SG)")]), like=sample, solved=False)
    assert len(case.constituents) == 6
    assert "SG)" in json.dumps(case.features)
    cases = read_cases(write("more", [("jump", "PST", "jumped"), ("kick", "PST", "kicked")]), like=sample)
    assert columns(cases, "form") == [("PST",), ("PST",)]


@pytest.mark.parametrize(
    ("forms", "said"), [(["phon_form", "orth_form"], "wugs"), (["phon_form"], "w u g s")]
)
def test_paralex_s_columns_cells_and_defective_forms_are_read(cli, forms, said):
    rows = [
        [f"f{n}", w, cell, " ".join(form), form]
        for n, (w, form, cell) in enumerate(paradigms("pst", "prs.sg"))
    ]
    rows = [["form_id", "lexeme", "cell", *forms], *rows, ["last", "must", "pst", "#DEF#", "#DEF#"]]
    Path("forms.csv").write_text("".join(",".join(row[: len(rows[0])]) + "\n" for row in rows), "utf-8")
    fit = cli("fit", "forms.csv", "--task", "inflect", "--group", "lexeme", "-e", "r2l", "-o", "model")
    assert "left out 1 row" in fit.err
    Path("new.csv").write_text("lexeme,cell\nwug,sg.prs\n", "utf-8")
    assert cli("predict", "model", "new.csv").out.splitlines()[1] == f"wug,sg.prs,{said}"


def test_any_form_of_a_cell_counts_and_all_are_stored_in_one_fold(cli):
    rows = [(w, w + end, "PST") for w in LEMMAS for end in ("t", "ed")]
    cases = read_cases(write("verbs", rows), task="inflect")
    assert Model("r2l").fit(cases).predict(cases).votes(0).keys() == {row[1] for row in rows[:2]}
    result = evaluate(cases, "r2l", folds=2, jobs=1)
    assert result.results[0].right.all()
    assert (result.experiment.fold_of[::2] == result.experiment.fold_of[1::2]).all()
