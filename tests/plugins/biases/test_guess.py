import numpy as np
import pytest

from biasengine import InputError
from biasengine.plugin import Batch, Classes, Symbols
from biasengine_plugins.biases import guess
from biasengine_plugins.biases.guess import Guess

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
