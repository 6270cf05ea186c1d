"""The learner `piecewise`, and the plans `recommended` and `wug` that use it."""

import itertools
import math

import pytest

from biasengine import Model, evaluate, rate, read_cases
from biasengine_plugins.words.tasks.inflect import Inflect

TASK = Inflect()
STEMS = ["".join(letters) for letters in itertools.product("bdkmst", "ae", "lnp")]


def fitted(rows, plan="recommended"):
    return Model(plan, task="inflect").fit([TASK.case(lemma, tags, form) for lemma, form, tags in rows])


def test_votes_are_the_product_of_the_pieces_shares():
    plan = "r2l | keep(r1) -> piecewise(apart=start, spelling=0)"
    votes = fitted([("la", "gelat", ""), ("lo", "gelon", "")], plan).classify(TASK.case("ma")).votes
    near = 1 / (1 + math.exp(-1))
    assert votes == pytest.approx({"gemat": near, "geman": 1 - near})


def test_where_all_vote_the_smallest_share_counts():
    plan = "r2l | base*12 | keep(r1) -> piecewise(k=all, apart=start, spelling=0, paradigms=0)"
    votes = fitted([("la", "lat", ""), ("lo", "gelon", "")], plan).classify(TASK.case("ma")).votes
    assert votes.keys() == {"mat", "gemat", "man", "geman"}
    assert votes["man"] + votes["geman"] == pytest.approx(1 / (1 + math.exp(12)))


def test_a_prefix_and_a_suffix_that_were_never_met_together_are_combined():
    cells = ("ni", "ta", "1;PST"), ("u", "ta", "2;PST"), ("ni", "ko", "1;FUT"), ("wa", "ko", "3;FUT")
    model = fitted([(stem, f"{start}{stem}{end}", tags) for stem in STEMS for start, end, tags in cells])
    assert model.classify(TASK.case("zur", "2;FUT")).prediction == "uzurko"


def test_an_ending_takes_on_the_word_s_harmony():
    rows = [(stem, f"{stem}l{stem[1]}r", "PL") for stem in STEMS] + [("kal", "kaldan", "ABL")]
    assert fitted(rows).classify(TASK.case("zez", "ABL")).prediction == "zezden"
    plain = fitted(rows, "r2l | word_shape | attention -> piecewise(harmony=false)")
    assert "zezden" not in plain.classify(TASK.case("zez", "ABL")).votes


def test_another_form_of_the_lemma_shows_its_stem():
    rows = [(stem, stem + end, tags) for stem in STEMS for end, tags in (("o", "SG"), ("omos", "PL"))]
    explanation = fitted([*rows, ("ir", "vayo", "SG")]).explain(TASK.case("ir", "PL"))
    assert explanation.prediction == "vayomos"
    assert explanation.to_json()["details"]["paradigm"][0]["gives"] == "vayo → vayomos"


def test_a_stored_form_is_recalled_also_when_added_later(tmp_path):
    model = fitted([(stem, f"{stem}ed", "PST") for stem in STEMS])
    model.add(TASK.case("bel", "FUT", "wuz")).save(tmp_path / "model")
    problems = [TASK.case("bel", "FUT"), TASK.case("bel", "PST")]
    assert Model.load(tmp_path / "model").predict(problems).predictions.tolist() == ["wuz", "beled"]
    assert model.remove(["37"]).predict(problems).predictions.tolist() == ["beled", "beled"]


@pytest.mark.parametrize("plan", ["recommended", "wug", "syllables | tier | recency -> knn(k=3)"])
def test_neither_the_order_of_the_rows_nor_the_batch_changes_a_vote(plan):
    rows = [(s, f"ge{s}t" if i % 3 else s.replace("a", "u"), f"T{i % 4}") for i, s in enumerate(STEMS)]
    problems = [TASK.case("zal", "T1"), TASK.case("extraordinary", "T2;NEW"), TASK.case("p")]
    together, other = fitted(rows, plan).predict(problems), fitted(rows[::-1], plan)
    for number, problem in enumerate(problems):
        assert other.classify(problem).votes == pytest.approx(together.votes(number), rel=1e-12)


def test_wug_counts_types_and_reads_an_unknown_segment_as_two_known_ones():
    task = Inflect("spaces")
    pairs = ("t a ə n", "t a t", 1), ("s i ə n", "s i t", 1), ("m o ə n", "m u n", 900)
    by_tokens, by_types = (
        Model("wug", task="inflect").fit([task.case(lemma, "", form, n**power) for lemma, form, n in pairs])
        for power in (1, 0)
    )
    assert by_tokens.classify(task.case("s o ə n")).votes == by_types.classify(task.case("s o ə n")).votes
    assert by_types.classify(task.case("ts iə n")).prediction == "ts i t"


@pytest.mark.parametrize(("language", "least"), [("turkish", 0.68), ("german", 0.75)])
def test_recommended_on_real_words(shared, language, least):
    folder = shared / "corpora" / "inflection"
    cases = read_cases(folder / f"{language}-train-medium", task="inflect")
    test = read_cases(folder / f"{language}-dev", like=cases).take(slice(300))
    assert evaluate(cases, test=test, jobs=1).results[0].right.mean() > least


@pytest.mark.parametrize(("language", "least"), [("english", 0.83), ("german", 0.76), ("dutch", 0.57)])
def test_wug_agrees_with_people(shared, language, least):
    folder = shared / "corpora" / "wugs"
    verbs = read_cases(folder / f"{language}-verbs.tsv", task="inflect", segments="spaces")
    assert rate(Model("wug").fit(verbs), folder / f"{language}-wugs.tsv").pearson > least
