"""Noise is not significant, and odd input gives no wrong figure."""

import numpy as np
import pytest

from biasengine import Case, InputError, Model, evaluate


@pytest.mark.parametrize("how", [{}, {"groups": np.arange(200) // 10}, {"leave_one_out": True}])
def test_noise_is_seldom_significant(how):
    dice, rows = np.random.default_rng(0), []
    for _ in range(25):
        cases = [
            Case(features=dict(zip("abcde", values, strict=True)), class_=class_)
            for values, class_ in zip(dice.choice([*"wxyz"], (200, 5)).tolist(), "pq" * 100, strict=True)
        ]
        _, plan, default = evaluate(cases, "keep(a)", "base", jobs=1, **how).ladder()
        assert default.value == pytest.approx(0.5, abs=0.12)
        rows += [plan, default]
    assert np.mean([row.p < 0.05 for row in rows]) <= 0.07
    assert np.mean([low <= 0 <= high for low, high in (row.difference_interval for row in rows)]) >= 0.93


@pytest.mark.parametrize(
    "arguments",
    [
        ["eval", "t.csv", "--ratings", "a.csv", "--ratings", "b.csv"],
        ["eval", "t.csv", "--folds", 2, "--folds=3"],
        ["search", "t.csv", "--budget", 2, "--budget", 3],
        ["fit", "t.csv", "-o", "a", "-o", "b"],
    ],
)
def test_a_second_value_of_an_option_is_refused(cli, arguments):
    assert "is given twice" in cli(*arguments, code=2).err


@pytest.mark.parametrize("image", ["p.png", "p.svg"])
def test_dollar_signs_stay_text_in_plots(cli, tmp_path, image):
    pytest.importorskip("matplotlib")
    rows = "".join(f"v{n % 3},u{n % 5},{n % 2}\n" for n in range(24))
    (tmp_path / "t.csv").write_text("$y_1_2$,$x_1_2$,class\n" + rows)
    images = "--report", image, "--histogram-image", "h.svg"
    cli("eval", "t.csv", "--group", "$x_1_2$", "-e", "memory(1)", "--jobs", 1, *images)
    assert "$y_1_2$" in (tmp_path / "h.svg").read_text("utf-8")
    assert image == "p.png" or "$x_1_2$" in (tmp_path / image).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("t.csv", "a,weight,class\n", "X,WEIGHT,X\n"),
        ("t.yaml", "format: 1\ncases:\n", "- {features: {a: X}, class: X, weight: WEIGHT}\n"),
        ("t.arff", "@relation r\n@attribute a {p,q}\n@attribute c {p,q}\n@data\n", "X,X,{WEIGHT}\n"),
    ],
)
def test_a_weight_too_large_to_add_up_is_refused(cli, tmp_path, name, head, row):
    text = head + "".join(row.replace("X", value) for value in "pq" * 3)
    command = (
        "eval",
        name,
        "-e",
        "chi_square",
        "--score",
        "log-loss",
        *["--weight", "weight"] * ("csv" in name),
    )
    (tmp_path / name).write_text(text.replace("WEIGHT", "1e100"))
    assert "nan" not in cli(*command).out
    (tmp_path / name).write_text(text.replace("WEIGHT", "1e308"))
    assert "1e+100" in cli(*command, code=2).err


def test_such_a_weight_is_refused_in_python_and_at_the_prompt(cli, tmp_path):
    with pytest.raises(InputError, match="too large"):
        Model("base").fit([Case(features={"a": "x"}, class_="p", weight=1e308)])
    (tmp_path / "t.csv").write_text("a,w,class\nx,1,p\ny,2,q\n")
    (tmp_path / "s.txt").write_text("load t.csv weight=w\nbase\nadd a=x w=1e308 class=p\n")
    assert "too large" in cli("run", "s.txt", code=2).err
