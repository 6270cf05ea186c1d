import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from biasengine import Case, CaseBase, Model, RatingComparison, evaluate_ratings, rate, read_cases
from biasengine.evaluation.items import Items

STORED = "first,last,class\na,f,ves\nb,f,ves\nc,f,ves\nd,f,s\na,y,ies\nb,y,s\na,t,s\n"
ITEMS = """first,last,class,kind,rating
q,f,ves,new,6
q,f,s,old,3.5
q,y,ies,new,5
q,y,s,old,2
a,f,ves,new,7
a,f,s,old,1
a,t,s,old,6.5
a,t,en,new,1.5
"""
SCORES, RATINGS = [0.75, 0.25, 0.5, 0.5, 1, 0, 1, 0], [6, 3.5, 5, 2, 7, 1, 6.5, 1.5]


@pytest.fixture
def folder(cli, tmp_path):
    (tmp_path / "stored.csv").write_text(STORED)
    (tmp_path / "items.csv").write_text(ITEMS)
    cli("fit", "stored.csv", "-e", "base", "-o", "m")
    return tmp_path


def test_scores_are_shares_of_the_vote_and_correlations_are_scipys(cli, folder):
    found = json.loads(cli("rate", "m", "items.csv", "--by", "kind", "--json").out)
    assert found["scores"] == SCORES
    assert found["pearson"] == pytest.approx(stats.pearsonr(SCORES, RATINGS)[0])
    assert found["spearman"] == pytest.approx(stats.spearmanr(SCORES, RATINGS)[0])
    assert found["pearson_interval"][0] < found["pearson"] < found["pearson_interval"][1]
    assert (found["rated"], found["groups"]) == (8, 4)
    assert found["by"]["new"]["pearson"] == pytest.approx(
        stats.pearsonr([0.75, 0.5, 1, 0], [6, 5, 7, 1.5])[0]
    )


def test_the_table_comes_back_alone_on_standard_output(cli, folder):
    done = cli("rate", "m", "-", "--plot", "p.svg", "--by", "kind", stdin=ITEMS)
    expected = [f"{line},{score}" for line, score in zip(ITEMS.split(), ["score", *SCORES], strict=True)]
    assert done.out.split() == expected
    assert "Pearson" in done.err
    assert all(f">{text}" in (folder / "p.svg").read_text() for text in ("ves", "rating", "new (r = "))


def test_a_table_as_a_european_spreadsheet_saves_it_gives_the_same(cli, folder):
    saved = ITEMS.replace(",", ";").replace(".", ",").replace("rating", "Rating").replace("\n", "\r\n")
    (folder / "saved.csv").write_text(saved, "utf-8-sig")
    assert cli("rate", "m", "saved.csv", "--json").out == cli("rate", "m", "items.csv", "--json").out


def test_items_without_a_rating_are_scored_but_not_correlated(cli, folder):
    found = json.loads(cli("rate", "m", "-", "--json", stdin=ITEMS.replace("3.5", "NA")).out)
    assert (found["scores"], found["rated"]) == (SCORES, 7)
    found = json.loads(cli("rate", "m", "stored.csv", "--json").out)
    assert (found["scores"], found["pearson"], found["spearman"]) == ([1] * 7, None, None)


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        (ITEMS.replace("3.5", "good"), [], "line 3: the rating `good`"),
        (ITEMS.replace("3.5", "inf"), [], "is not a number"),
        (ITEMS, ["--by", "knid"], "no column `knid`"),
        (STORED, ["--plot", "p.png"], "no column `rating`"),
        (ITEMS, ["--plot", "p.doc"], "cannot have this ending"),
        ("first,last\na,f\n", [], "no column `class`"),
    ],
)
def test_a_mistake_is_explained_before_any_output(cli, folder, text, flags, said):
    done = cli("rate", "m", "-", *flags, stdin=text, code=2)
    assert said in done.err
    assert not done.out


def test_python_takes_a_file_a_frame_or_cases(folder):
    import pandas

    model = Model.load("m")
    by_file, by_frame = (
        rate(model, items, by="kind") for items in ("items.csv", pandas.read_csv("items.csv"))
    )
    assert by_file.to_json() == by_frame.to_json()
    assert by_file.to_frame()[["rating", "score"]].to_numpy().T.tolist() == [RATINGS, SCORES]
    assert rate(model, list(by_file.items.cases)).scores.tolist() == SCORES


def test_plans_are_tested_against_the_first(folder):
    found = evaluate_ratings(read_cases("stored.csv"), "items.csv", "base", "uniform", "keep(first)")
    first, same, worse = found.to_json()["results"]
    assert (first["p"], same["difference"], same["p"]) == (None, 0, 1)
    assert worse["difference"] == pytest.approx(worse["pearson"] - first["pearson"])


def rated(scores, ratings, lemmas):
    """The result of a plan that gave these scores."""
    cases = CaseBase.of([Case(features={"lemma": str(lemma)}, class_="x") for lemma in lemmas])
    return replace(rate(Model("base").fit(cases), cases), scores=scores, items=Items(cases, ratings))


@pytest.mark.parametrize("count", [12, 15, 40])
def test_a_nearly_perfect_rank_correlation_has_a_narrow_interval(count):
    ranks = np.arange(count)
    found = rated(1.0 * ranks, np.array([1.0, 0, *ranks[2:]]), ranks).overall.spearman
    assert 0.7 < found.interval[0] < found.value < found.interval[1] <= 1


def test_a_correlation_that_no_left_out_lemma_changes_has_no_interval():
    found = rated(np.array([1.0, 2, 3, 4]), np.array([2.0, 1, 4, 3]), range(4)).overall.spearman
    assert found.value == pytest.approx(0.6) and found.interval is None


def test_intervals_and_tests_allow_for_the_items_of_a_lemma_being_alike():
    generator, lemmas, held, alarms = np.random.default_rng(0), np.arange(120) // 6, 0, 0
    for _ in range(100):
        ratings, *noises = generator.normal(size=(3, 20))[:, lemmas] + 0.2 * generator.normal(size=(3, 120))
        results = [rated(ratings + noise, ratings, lemmas) for noise in noises]
        low, high = results[0].overall.pearson.interval
        held += low < 0.5**0.5 < high
        alarms += RatingComparison(results, 1, results[0].measures[0]).differences[1].p < 0.05
    assert held >= 90
    assert alarms <= 10


def test_items_that_nothing_votes_for_get_a_notice(cli, folder):
    assert "2 of 8 items score 0" in cli("rate", "m", "items.csv").err


def test_items_that_lack_the_stored_words_tags_get_a_notice(cli, tmp_path):
    (tmp_path / "verbs.tsv").write_text("sing\tsang\tPST\nring\trang\tPST\nwalk\twalked\tPST\n")
    (tmp_path / "wugs.csv").write_text("lemma,form,rating\nspling,splang,5\nspling,splinged,3\n")
    done = cli("eval", "verbs.tsv", "--task", "inflect", "--ratings", "wugs.csv", "-e", "r2l")
    assert "the stored words have tags, and these have none" in done.err
