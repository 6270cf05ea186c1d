"""The shortlisting search against the plain one, and the plain one against SciPy."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import biasengine.retrieval.manhattan  # noqa: F401 (once Numba is loaded, compiled code is used)
from biasengine.cases.vocabulary import Vocabulary
from biasengine.retrieval import dense, scan, start_up
from biasengine.retrieval.dense import DenseIndex
from biasengine.retrieval.search import TIE, Search
from biasengine.retrieval.vectors import Vectors

NORMS = "manhattan", "euclidean", "cosine"


def term(draw, norm, rows, problems):
    width = draw.choice([1, 3, 40])
    points = draw.normal(size=(rows + problems, width)).round(draw.choice([0, 1, 9]))
    # Tight clusters far apart are where float32 cannot tell the neighbours.
    points += draw.integers(2, size=(len(points), 1)) * draw.choice([0, 0, 1e4, 1e9])
    points[-1] *= draw.choice([0, 1, 1e30])
    points *= draw.choice([1e-30, 1, 1e60])
    spans = np.ones((1, width))
    if norm == "manhattan":
        spans = np.ptp(points[:rows], axis=0) * draw.integers(1, 3, (draw.choice([1, problems]), 1)) + 1e-90
        points[draw.random(points.shape) < draw.choice([0, 0.1])] = np.nan
        points[draw.random(points.shape) < draw.choice([0, 0.02])] = np.inf
    weights = draw.choice([0, 1e-7, 0.2, 1, 1], (draw.choice([1, problems]), width)) * draw.choice(
        [1e-20, 1, 1e20]
    )
    return Vectors(norm, points[:rows], points[rows:], weights, spans)


@pytest.mark.parametrize("seed", range(60))
def test_the_shortlist_loses_no_neighbour(seed, monkeypatch):
    monkeypatch.setattr(dense, "_PAIRS_AT_ONCE", 5000)
    draw = np.random.default_rng(seed)
    rows, problems = draw.choice([30, 512, 1300]), draw.choice([1, 12])
    terms = tuple(term(draw, norm, rows, problems) for norm in [NORMS[seed % 3], *NORMS[: seed % 7 // 5]])
    codes, labels = draw.integers(3, size=(rows, 2)), draw.integers(4, size=rows)
    search = Search(
        draw.integers(3, size=(problems, 2)),
        np.full((problems, 2), draw.choice([0, 0, 0.3])),
        TIE * np.broadcast_to(terms[0].weights.sum(axis=1), problems),
        np.arange(2),
        k=int(draw.choice([1, 5, 300])),
        rings=bool(draw.integers(2)),
        prefer=np.arange(draw.integers(2)),
        leave_out=draw.integers(-1, rows, problems) if draw.random() < 0.3 else None,
        by_row=bool(draw.integers(2)),
        vectors=terms,
    )
    found, expected = DenseIndex(codes, labels).search(search, jobs=1 + seed % 2), scan(codes, labels, search)
    for name, column in vars(expected).items():
        np.testing.assert_array_equal(getattr(found, name), column, name)


@pytest.mark.parametrize(
    ("norm", "name"), list(zip(NORMS, ["cityblock", "euclidean", "cosine"], strict=True))
)
def test_the_distances_are_scipys(norm, name):
    stored, problem = np.random.default_rng(0).normal(size=(2, 9, 6))
    vectors = Vectors(norm, stored, problem, np.full((1, 6), 2.0), np.ones((1, 6)))
    assert vectors.between(np.arange(9), np.arange(9)) == pytest.approx(
        2 * cdist(problem, stored, name).diagonal()
    )


@pytest.mark.parametrize("kind", ["float32", "float64"])
@pytest.mark.parametrize("compiled", [False, True])
def test_equal_numbers_and_no_others_get_one_code(kind, compiled, monkeypatch):
    monkeypatch.setattr(start_up, "compiling_pays", lambda comparisons: compiled)
    numbers = np.append(np.random.default_rng(0).normal(size=5000).round(2), [np.nan, -0.0, 0.0])
    found, codes = start_up.distinct_numbers(numbers.astype(kind))
    np.testing.assert_array_equal(found[codes], numbers)
    assert len(found) == len(np.unique(numbers))
    assert codes[-3] == 0
    assert not np.signbit(found[codes[-2]])


def test_a_few_of_many_numbers_hash_as_they_do_among_all():
    numbers = np.append([np.nan, 3, 0.25], np.random.default_rng(0).random(300_000))
    codes = np.array([[0, 1, 2], [2, 7, 299_999]])
    few, every = Vocabulary.of_numbers(numbers).hashes_of(codes), Vocabulary.of_numbers(numbers).hashes()
    assert few.tolist() == every[codes].tolist()
    assert few[0].tolist() == Vocabulary(["3", "0.25"]).hashes().tolist()
