import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from biasengine import Case, ExpressionError, Model
from biasengine.plugin import CaseBase
from measured import lengths, log_loss, shares, table

TRAINING, NEW = lengths(200, 0), lengths(300, 1)


@pytest.fixture(scope="module")
def chosen():
    return Model("auto").fit(TRAINING)


def test_it_comes_near_the_least_possible_log_loss(chosen):
    odds = 3 * NEW.batch.column("length").numbers() * np.where(NEW.classes.codes, -1, 1)
    least = np.log1p(np.exp(-odds)).mean()  # that of the probabilities that the classes were drawn with
    assert log_loss(chosen, NEW) < least + 0.05


def test_the_expression_that_it_chose_gives_the_same_model(chosen):
    assert "auto" not in chosen.expression
    assert (shares(Model(chosen.expression).fit(TRAINING), NEW) == shares(chosen, NEW)).all()


def test_the_order_of_rows_and_columns_changes_nothing(chosen):
    shuffled = TRAINING.take(np.random.default_rng(0).permutation(len(TRAINING)))
    shuffled = CaseBase(shuffled.batch.with_columns(["noise", "colour", "length"]), shuffled.classes)
    assert shares(Model("auto", jobs=2).fit(shuffled), NEW) == pytest.approx(shares(chosen, NEW), abs=1e-12)


def test_a_table_given_twice_does_not_make_it_sure(chosen):
    assert (
        log_loss(Model("auto").fit(CaseBase.concatenate([TRAINING, TRAINING])), NEW)
        < log_loss(chosen, NEW) + 0.02
    )


def test_a_saved_model_answers_alike_and_takes_more_cases(chosen):
    model = Model.from_bytes(chosen.to_bytes())
    assert (shares(model, NEW) == shares(chosen, NEW)).all()
    model.add(Case(features={"length": "9", "noise": "0", "colour": "r"}, class_="huge"))
    assert "huge" in model.classify(Case(features={"length": "9", "noise": "0", "colour": "r"})).votes


def test_it_finds_what_no_linear_model_can():
    a, b, c = np.array(list(itertools.product("01", repeat=3)) * 12).T
    cases = table(a == b, a=a, b=b, c=c)
    assert log_loss(Model("auto").fit(cases), cases) < 0.1


def test_a_class_that_only_the_group_tells_gets_no_confidence():
    draw = np.random.default_rng(0)

    def speakers(count):
        who = np.arange(count).repeat(10)
        return table(who % 2, who, pitch=(draw.random(count)[who] + draw.random(len(who)) / 1e3).round(6))

    training, new = speakers(30), speakers(60)
    assert log_loss(Model("auto").fit(training), new) < 0.85
    assert log_loss(Model("auto").fit(replace(training, carried={})), new) > 1.2


def test_each_feature_gets_the_metric_that_suits_it():
    draw = np.random.default_rng(0)
    columns = {"a b": draw.random(80), "count": draw.zipf(2, 80), "word": draw.choice([*"abcdefghijk"], 80)}
    cases = table(
        draw.integers(3, size=80), **columns, x=draw.choice([*"xy"], 80), y=draw.choice([*"xy"], 80)
    )
    assert 'mvdm(word), numeric("a b"), percentile(count)' in Model("auto").fit(cases).expression


def test_a_wide_table_gets_a_short_expression():
    points = np.random.default_rng(0).random((120, 30))
    cases = table(points[0] > 0.5, **{f"e{number}": column for number, column in enumerate(points)})
    assert not re.search(r"\be\d", Model("auto").fit(cases).expression)


@pytest.mark.parametrize(
    ("classes", "values"),
    [("p", [1.5]), ("pq", [1.5, 2.5]), ("ppp", [1.5, 2.5, 3.5]), ("pq", [1, 1]), ("pqp", [None, "NA", 1e99])],
)
def test_the_smallest_tables(classes, values):
    cases = table(classes, a=values)
    assert set(Model("auto").fit(cases).predict(cases).predictions) <= set(classes)


def test_only_a_table_with_measurements_gets_it_unasked(caplog):
    assert "calibrated" in Model().fit(TRAINING).expression
    assert "`auto`" in caplog.text
    assert (
        Model().fit(table("pq" * 20, year=range(40), rating=[0.5, 1.5, 2.5, 3.5] * 10)).expression == "base"
    )


def test_calibration_mends_votes_that_are_too_sure():
    learner = "knn(k=5, metric=numeric(length))"
    plain, mended = (
        Model(f"keep(length) -> {each}").fit(TRAINING) for each in (learner, f"calibrated({learner})")
    )
    assert log_loss(mended, NEW) < 0.5 < 0.8 < log_loss(plain, NEW)
    assert (shares(mended, NEW) > 0).all()


def test_calibration_refuses_numeric_classes():
    with pytest.raises(ExpressionError, match="numbers"):
        Model("base -> calibrated(knn)", options={"regress": True}).fit(table([1, 2], a="xy"))


def test_a_large_group_counts_as_the_root_of_its_size():
    cases = table("p" * 16 + "q", "a" * 16 + "b", f="x" * 17)
    votes = Model("balance_groups").fit(cases).classify(Case(features={"f": "x"})).votes
    assert votes == pytest.approx({"p": 17 * 4 / 5, "q": 17 / 5})
