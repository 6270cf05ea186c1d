import sys

import numpy as np
import pytest

from biasengine import BiasEngineError, Case, Model
from biasengine.plugin import Batch, CaseBase, Classes, Symbols

pytest.importorskip("sklearn")
LEARNERS = ["logistic", "dtree", "forest(trees=7)"]
each_learner = pytest.mark.parametrize("learner", LEARNERS)


def table(size, seed, labels=3):
    random = np.random.default_rng(seed)
    columns = dict(zip("abc", random.integers(4, size=(3, size)), strict=True))
    classes = np.where(random.random(size) < 0.2, columns["b"], columns["a"]) % labels
    return CaseBase(Batch.from_columns(columns), Classes.plain(Symbols.of(classes)))


def shares(expression, training, problems, **options):
    model = Model(expression, **options).fit(training)
    return model.predict(problems).shares(model.classes)


@pytest.mark.parametrize("labels", [2, 3])
@each_learner
def test_the_stored_arrays_give_scikit_learns_probabilities(learner, labels, monkeypatch):
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    kind = [LogisticRegression, DecisionTreeClassifier, RandomForestClassifier][LEARNERS.index(learner)]
    fitted, fit = [], kind.fit
    monkeypatch.setattr(kind, "fit", lambda self, *data: fitted.append(fit(self, *data)) or self)
    problems = table(40, 1)
    ours = shares(f"uniform -> {learner}", table(200, 0, labels), problems)
    # Each feature has an indicator for nil, and then one for each value.
    indicators = np.hstack(
        [np.eye(5)[problems.batch.column(name).numbers().astype(int) + 1] for name in "abc"]
    )
    assert ours == pytest.approx(fitted[0].predict_proba(indicators))


@each_learner
def test_order_scale_and_threads_change_nothing(learner):
    training, problems = table(150, 0), table(40, 1)
    shuffled = training.take(np.random.default_rng(0).permutation(150))
    shuffled = CaseBase(shuffled.batch.with_columns(["c", "a", "b"]), shuffled.classes)
    expected = shares(f"uniform + focus(b) -> {learner}", training, problems, jobs=1)
    assert (shares(f"0.3*(uniform + focus(b)) -> {learner}", shuffled, problems, jobs=2) == expected).all()


@each_learner
def test_a_feature_without_weight_is_not_seen(learner):
    problems = [Case(features={"a": a, "b": "1", "c": "2"}) for a in "012"]
    blind = shares(f"drop(a) -> {learner}", table(200, 0), problems)
    assert (blind == blind[0]).all()
    assert shares(f"keep(a) -> {learner}", table(200, 0), problems).argmax(axis=1).tolist() == [0, 1, 2]


def test_logistic_listens_less_to_a_lighter_feature():
    problem = [Case(features={"a": "0", "b": "1"})]
    assert shares("uniform -> logistic", table(200, 0), problem).argmax() == 0
    assert shares("uniform + 100*focus(b) -> logistic", table(200, 0), problem).argmax() == 1


def test_the_seed_chooses_the_forest():
    forests = [shares("base -> forest(trees=3)", table(99, 0), table(40, 1), seed=seed) for seed in (0, -1)]
    assert (forests[0] != forests[1]).any()


@each_learner
def test_one_class_and_unseen_values(learner):
    model = Model(f"base -> {learner}").fit([Case(features={"a": "x"}, class_="only")])
    assert model.classify(Case(features={"a": "new", "other": "y"})).votes == {"only": 1}


@each_learner
def test_a_saved_model_predicts_without_scikit_learn(learner, tmp_path, monkeypatch):
    model, problems = Model(f"base -> {learner}").fit(table(100, 0)), table(30, 1)
    model.save(tmp_path / "model")
    for name in [name for name in sys.modules if name.partition(".")[0] == "sklearn"]:
        monkeypatch.setitem(sys.modules, name, None)
    loaded = Model.load(tmp_path / "model").predict(problems)
    assert (loaded.shares(model.classes) == model.predict(problems).shares(model.classes)).all()
    with pytest.raises(BiasEngineError, match=r"biasengine\[sklearn\]"):
        model.refit()


@each_learner
def test_candidates_are_ranked(learner):
    def case(human, **answer):
        names = ["s", "do", "do-pp1"]
        return Case(constituents={name: "human" if name == human else "entity" for name in names}, **answer)

    training = [case(name, class_=name) for name in ["s", "do", "do-pp1"] * 6]
    answers = Model(f"candidates -> {learner}").fit(training).predict([case("do-pp1"), case("s"), case("do")])
    assert answers.predictions.tolist() == ["do-pp1", "s", "do"]
