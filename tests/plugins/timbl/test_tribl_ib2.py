import random
from dataclasses import replace

import pytest

from biasengine import Case, ExpressionError, Model

WEIGHTS = "3*focus(a) + 2*focus(b) + 1.5*focus(c)"


def cases(count, seed):
    draw = random.Random(seed)
    features = (
        {name: draw.choice("pqrst"[:size]) for name, size in zip("abc", (5, 4, 3), strict=True)}
        for _ in range(count)
    )
    return [Case(features=own, class_=draw.choice("XYZ"), weight=draw.choice((1, 1, 2))) for own in features]


def matching(stored, problem, names):
    return [case for case in stored if all(case.features[name] == problem.features[name] for name in names)]


@pytest.mark.parametrize("knn", ["knn", "knn(k=4)", "knn(k=2, count=distances, vote=inverse)"])
def test_tribl2_is_knn_among_the_cases_that_match_longest(knn):
    stored = cases(14, 0)
    model = Model(f"{WEIGHTS} -> tribl2({knn})").fit(stored)
    for problem in cases(15, 1):
        subtree = next(filter(None, (matching(stored, problem, "abc"[:depth]) for depth in (3, 2, 1, 0))))
        expected = Model(f"{WEIGHTS} -> {knn}").fit(subtree).classify(problem).votes
        assert model.classify(problem).votes == pytest.approx(expected)


def test_tribl_lets_a_whole_node_vote_after_an_early_mismatch(tmp_path):
    stored = cases(14, 0)
    Model(f"{WEIGHTS} -> tribl(2)").fit(stored).save(tmp_path / "model")
    model, problem = Model.load(tmp_path / "model"), Case(features={**stored[0].features, "b": "new"})
    assert sum(model.classify(problem).votes.values()) == sum(
        c.weight for c in matching(stored, problem, "a")
    )
    assert model.classify(stored[0]).votes == Model(WEIGHTS).fit(stored).classify(stored[0]).votes


def test_ib2_stores_just_what_the_earlier_cases_get_wrong(tmp_path):
    stored = cases(30, 2)
    kept = stored[:4]
    for case in stored[4:]:
        votes = Model(WEIGHTS).fit(kept).classify(case).votes
        if [label for label in votes if votes[label] == max(votes.values())] != [case.class_]:
            kept.append(case)
    Model(f"{WEIGHTS} -> ib2(4)").fit(stored).save(tmp_path / "model")
    ours, plain = Model.load(tmp_path / "model"), Model(WEIGHTS).fit(kept)
    assert len(kept) < len(stored)
    assert [ours.classify(case).votes for case in stored] == [plain.classify(case).votes for case in stored]


def test_only_knn_goes_inside():
    with pytest.raises(ExpressionError, match="must be `knn`"):
        Model("-> tribl2(igtree)").fit(cases(5, 0))


def test_an_exemplar_draws_from_farther_away():
    near, far = (Case(features={"a": a, "b": "x", "pull": "1"}, class_=a) for a in "pq")
    model, problem = (
        Model("uniform -> knn(metric=exemplar(pull), ignore=pull)"),
        Case(features={"a": "p", "b": "y"}),
    )
    assert model.fit([near, far]).classify(problem).votes == {"p": 1}
    assert model.fit([near, replace(far, features={**far.features, "pull": "3"})]).classify(
        problem
    ).votes == {"q": 1}
