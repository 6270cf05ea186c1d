"""The stages that add and judge forms, each after the plainest learner."""

import itertools

import pytest

from biasengine import Model
from biasengine_plugins.words.tasks.inflect import Inflect

TASK = Inflect()
STEMS = ["".join(letters) for letters in itertools.product("bdkmst", "ae", "lnp")]
PLURALS = [(stem, f"{stem}l{stem[1]}r", "PL") for stem in STEMS]


def fitted(rows, plan):
    return Model(plan, task="inflect").fit([TASK.case(lemma, tags, form) for lemma, form, tags in rows])


def test_analogy_reaches_tags_that_were_never_stored_together():
    cells = ("de", "LOC;SG"), ("lerde", "LOC;PL"), ("tan", "ABL;SG")
    rows = [(stem, stem + end, tags) for stem in STEMS for end, tags in cells]
    problem = TASK.case("ev", "ABL;PL")
    assert "evlertan" not in fitted(rows, "r2l").classify(problem).votes
    explanation = fitted(rows, "r2l -> analogy").explain(problem)
    assert explanation.prediction == "evlertan"
    assert explanation.details["analogy"][0]["gives"].endswith("→ evlertan")


def test_an_alternation_carries_over_to_other_tags():
    rows = [(s, s + "ed", "PST") for s in STEMS] + [(s + "y", s + "ied", "PST") for s in STEMS[::12]]
    rows += [(s, s + "er", "AGT") for s in STEMS]
    problem = TASK.case("zaly", "AGT")
    assert "zalier" not in fitted(rows, "r2l").classify(problem).votes
    assert fitted(rows, "r2l -> alternation(5)").classify(problem).prediction == "zalier"


@pytest.mark.parametrize("stage", ["contrast", "vowel_sequence"])
def test_a_tie_goes_to_the_form_that_is_like_the_stored_ones(stage):
    plan, problem = "r2l | keep(r1)", TASK.case("zel", "PL")
    assert fitted(PLURALS, plan).classify(problem).votes == {"zeller": 6, "zellar": 6}
    votes = fitted(PLURALS, f"{plan} -> {stage}").classify(problem).votes
    assert votes["zeller"] > 1.5 * votes["zellar"]


def test_comprehension_favours_the_form_that_shows_the_tags():
    rows = [(stem, stem + end, tags) for stem in STEMS for end, tags in (("o", "SG"), ("i", "PL"))]
    model = fitted(rows, "r2l -> knn(k=all) -> comprehension")
    votes = model.classify(TASK.case("zur", "PL")).votes
    assert votes["zuri"] > 2 * votes["zuro"]


def test_a_stored_form_stands_however_irregular():
    model = fitted([*PLURALS, ("bam", "xuoqiy", "PL")], "recommended -> vowel_sequence(10)")
    assert model.classify(TASK.case("bam", "PL")).prediction == "xuoqiy"
