import json
import random

import numpy as np
import pytest

from biasengine import Case, evaluate, search
from biasengine.evaluation.statistics import interaction_p
from biasengine.plugin import Estimate


def said(size, seed=0):
    """In speech the class is `a`; in writing it is chance."""
    draw, cases = random.Random(seed), []
    for _ in range(size):
        mode, a, b = draw.choice(["spoken", "written"]), draw.choice("xy"), draw.choice("xy")
        answer = a if mode == "spoken" else draw.choice("xy")
        cases.append(Case(features={"mode": mode, "a": a, "b": b}, class_=answer))
    return cases


def test_each_value_has_the_figures_of_its_own_test_cases():
    stored, test, plans = said(200), said(300, 1), ("keep(b)", "keep(a, mode)")
    options = {"scores": "accuracy,macro-f1,auc,brier"}
    found = evaluate(stored, *plans, test=test, by="mode", **options).to_json()["results"][1]
    for mode in ("spoken", "written"):
        own = [case for case in test if case.features["mode"] == mode]
        alone = evaluate(stored, *plans, test=own, **options).to_json()["results"][1]
        assert found["by"][mode]["cases"] == len(own)
        for key in ("scores", "score_intervals", "score_differences", "score_p_uncorrected"):
            assert found["by"][mode][key] == alone[key]
    assert found["interaction_p"]["accuracy"] < 0.001


def test_the_test_between_values_keeps_its_level():
    draw, alarms = np.random.default_rng(0), {"crossed": 0, "nested": 0, "one small": 0}
    for _ in range(300):
        groups = np.repeat(np.arange(12), 40)
        gains = draw.choice([-1, 0, 1], 480, p=[0.05, 0.75, 0.2]) + draw.normal(0, 0.2, 12)[groups]
        for design, values in zip(
            alarms, [np.arange(480) % 4, groups % 2, np.arange(480) % 100 == 0], strict=True
        ):
            parts = [
                (Estimate.of_mean(gains[values == v]), groups[values == v], 1) for v in np.unique(values)
            ]
            alarms[design] += interaction_p(parts) < 0.05
    assert max(alarms.values()) <= 22 and alarms["nested"] >= 5


def test_every_face_shows_the_values(cli, tmp_path):
    rows = (",".join([*case.features.values(), case.class_]) for case in said(200))
    (tmp_path / "said.csv").write_text("\n".join(["mode,a,b,class", *rows]))
    flags = "said.csv", "-e", "keep(b)", "-e", "keep(a)", "--by", "mode", "--repeats", "2"
    shown = cli("eval", *flags, "--report", "r.html", "--report", "r.csv").out
    assert "(the gains differ)" in shown and "(the gains differ)" in (tmp_path / "r.html").read_text()
    assert "keep(a),spoken," in (tmp_path / "r.csv").read_text()
    assert json.loads(cli("eval", *flags, "--json").out)["results"][1]["by"]["spoken"]["accuracy"] == 1
    assert "no column `mdoe`" in cli("eval", "said.csv", "--by", "mdoe", code=2).err


@pytest.mark.parametrize("scores", ["auc", "accuracy,log-loss"])
def test_values_with_one_class(scores):
    records = evaluate(said(60), "keep(b)", "keep(a)", by="class", scores=scores).records()
    assert [record["by"] for record in records[:3]] == [None, "x", "y"]


def test_a_search_by_a_column():
    found = search(said(200), "keep({b, a})", by="mode", folds=4).to_json()
    assert found["nested"]["by"]["spoken"]["accuracy"] == 1


def test_the_prompt_shows_a_column_against_the_class_and_scores_by_it(cli, tmp_path):
    rows = (f"{'ab'[n % 2]},{n},{'xy'[n % 4 == 0]}" for n in range(80))
    (tmp_path / "t.csv").write_text("\n".join(["the kind,size,class", *rows]))
    script = 'load "t.csv"\nshow "the kind"\nshow size\ncompare base, keep(size) by="the kind"'
    lines = [" ".join(line.split()) for line in cli("run", "-", stdin=script).out.splitlines()]
    assert {"the kind cases % x % y", "a 40 50.0 50.0", "b 40 100.0 0.0", "0 to 9 10 70.0 30.0"} <= {*lines}
    assert any(line.startswith("by the kind") for line in lines)
