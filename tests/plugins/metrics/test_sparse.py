import random

import pytest

from biasengine import Case, CaseBase, Model
from biasengine.store import segment
from biasengine_plugins.metrics import mvdm


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("metric", "tolerance"), [("mvdm", 0), ("mvdm(least=3)", 0), ("jeffrey", 1e-12)])
def test_sparse_counts_give_the_distances_of_dense_ones(monkeypatch, metric, tolerance, indexed):
    rng = random.Random(0)

    def word():
        return str(int(rng.paretovariate(0.7)))

    cases = [Case(features={"a": word(), "b": word()}, class_=word()) for _ in range(260)]
    monkeypatch.setattr(segment, "worth_indexing", lambda *_: indexed)

    def distances():
        model = Model.from_bytes(Model(f"-> knn(k=9, metric={metric})").fit(cases[:200]).to_bytes())
        asked = model.consult(CaseBase.of(cases[200:]), neighbours=True), model.consult(neighbours=True)
        return [distance for votes in asked for distance in votes.neighbours.distance.tolist()]

    dense = distances()
    monkeypatch.setattr(mvdm, "_FEW_CLASSES", 0)
    monkeypatch.setattr(mvdm, "_FEW_CELLS", 0)
    assert distances() == pytest.approx(dense, abs=tolerance, rel=0)
