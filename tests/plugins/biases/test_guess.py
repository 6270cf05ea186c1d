from dataclasses import replace

import numpy as np
import pytest

from biasengine import InputError
from biasengine.plugin import Batch, Classes, Symbols
from biasengine_plugins.biases import guess
from biasengine_plugins.biases.guess import Guess
from biasengine_plugins.linear import terms

NEW = ("guess", "guess-rival", "guess-lead")


def exclusive_or(size=600):
    a, b = np.random.default_rng(0).integers(2, size=(2, size))
    return Batch.from_columns({"a": a, "b": b, "id": range(size)}), Classes.plain(Symbols.of(a ^ b))


def right(rows, classes):
    return (rows.column("guess") == Symbols.of(classes.names)[classes.codes]).mean()


def test_a_pair_learns_what_single_features_cannot():
    cases, classes = exclusive_or()
    alone, paired = Guess(("a", "b")), Guess(("a", "b"), pairs=("a&b",))
    assert right(alone.apply(alone.fit(cases, classes), cases), classes) < 0.8
    rows = paired.apply(paired.fit(cases, classes), cases)
    assert right(rows, classes) == 1
    assert (rows.column("guess") != rows.column("guess-rival")).all()
    assert rows.column("guess-lead").numbers().min() >= 2


def test_a_stored_case_is_guessed_by_a_model_that_never_saw_it():
    bias, (cases, classes) = Guess(("id",), passes=30), exclusive_or()
    state = bias.fit(cases, classes)
    assert right(bias.apply(state, cases), classes) > 0.99
    assert right(bias.apply_stored(state, cases, classes), classes) < 0.6


def test_the_order_of_rows_and_columns_changes_no_coefficient():
    bias, (cases, classes) = Guess(pairs=("a&b",)), exclusive_or()
    order = np.random.default_rng(1).permutation(len(cases))
    first = bias.fit(cases, classes)
    second = bias.fit(cases.take(order).with_columns(["id", "b", "a"]), classes.take(order))
    assert (first["coefficients"] == second["coefficients"]).all()
    assert (first["stored"][order] == second["stored"]).all()


def test_an_unseen_value_counts_for_nothing():
    bias, (cases, classes) = Guess(("id",)), exclusive_or()
    rows = bias.apply(bias.fit(cases, classes), Batch.from_columns({"id": [f"new{i}" for i in range(500)]}))
    assert all(len(set(rows.column(name))) == 1 for name in NEW)


def test_one_case_of_one_class():
    cases, classes = Batch.from_columns({"a": ["x"]}), Classes.plain(Symbols.of(["only"]))
    assert Guess().apply(Guess().fit(cases, classes), cases).column("guess").tolist() == ["only"]


def test_a_misspelt_pair_gets_a_notice(caplog):
    Guess(pairs=("a&idd",)).fit(*exclusive_or(20))
    assert "Did you mean `id`?" in caplog.text


def test_too_many_coefficients_are_refused(monkeypatch):
    monkeypatch.setattr(guess, "_MOST_COEFFICIENTS", 1000)
    with pytest.raises(InputError, match="606 values × 2 classes"):
        Guess().fit(*exclusive_or())


def test_a_weight_of_n_gives_the_coefficients_of_n_copies():
    bias, (cases, classes) = Guess(pairs=("a&id",)), exclusive_or(60)
    weights = np.arange(60) % 3 + 1
    copies = np.arange(60).repeat(weights)
    weighted = bias.fit(cases, replace(classes, weights=weights.astype(float)))["coefficients"]
    assert np.array_equal(weighted, bias.fit(cases.take(copies), classes.take(copies))["coefficients"])


def test_a_light_case_counts_for_less():
    cases = Batch.from_columns({"a": ["x"] * 200, "id": range(200)})
    classes = replace(
        Classes.plain(Symbols.of(["p"] * 150 + ["q"] * 50)), weights=np.repeat([0.1, 1], [150, 50])
    )
    assert set(Guess().apply(Guess(("a",)).fit(cases, classes), cases).column("guess")) == {"q"}


def test_a_stored_case_is_guessed_by_a_model_that_never_saw_its_group():
    group = np.arange(600) // 6
    cases, classes = (
        Batch.from_columns({"group": group, "id": range(600)}),
        Classes.plain(Symbols.of(group % 2)),
    )
    bias = Guess(("group",), passes=10)
    for groups, least, most in ((None, 0.9, 1), (group, 0, 0.6)):
        state = bias.fit(cases, replace(classes, groups=groups))
        assert least <= right(bias.apply_stored(state, cases, classes), classes) <= most


def test_the_contributions_add_up_to_the_scores_with_and_without_compiling(monkeypatch):
    bias, (cases, classes) = Guess(pairs=("a&b", "a&absent")), exclusive_or()
    state, problems = bias.fit(cases, classes), Batch.from_columns({"b": ["0", "1"], "a": ["1", "new"]})
    first, second = bias.contributions(state, problems)
    assert max(first["1"], key=first["1"].get) == "a&b"
    sums = [[1024 * sum(row[name].values()) for name in "01"] for row in (first, second)]
    for compiling in (False, True):
        monkeypatch.setattr(terms, "compiling_pays", lambda _, answer=compiling: answer)
        assert terms.scores_of(state, problems).tolist() == sums


def test_small_coefficients_and_other_features_can_be_forgotten():
    bias, (cases, classes) = Guess(pairs=("a&b",), least=0.5, keep=("a",)), exclusive_or()
    state = bias.fit(cases, classes)
    rows = bias.apply(state, cases)
    assert len(state["keys"]) < 20
    assert (rows.names, right(rows, classes)) == (("a", *NEW), 1)


@pytest.mark.parametrize("setting", [{"margin": 3}, {"dropout": 0}])
def test_a_margin_or_less_dropout_widens_the_lead(setting):
    cases, classes = exclusive_or()

    def lead(**settings):
        scores = terms.scores_of(Guess((), ("a&b",), **settings).fit(cases, classes), cases)
        return abs(np.diff(scores)).mean()

    assert lead(**setting) > 1.1 * lead() > 1.1 * lead(averaged=3)
