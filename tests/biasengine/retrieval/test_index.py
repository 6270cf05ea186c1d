"""The compiled search against the plain one, and the plain one against the definition."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from biasengine import ModelError
from biasengine.retrieval import Index, scan, tables
from biasengine.retrieval.build import Spread, build
from biasengine.retrieval.search import TIE, Found, Line, Search, Table
from biasengine.retrieval.start_up import gaps


def entries(found):
    return list(zip(*(column.tolist() for column in vars(found).values()), strict=True))


def generated(seed, rows=None, problems=None, measured=True):
    """Stored codes and labels, how their columns lie, and a search with some of every option."""
    draw = np.random.default_rng(seed)
    rows = rows or draw.choice([1, 5, 64, 65, 700, 9000])
    problems, width = problems or draw.choice([1, 20, 300 if rows < 1000 else 40]), draw.integers(1, 12)
    codes, asked = np.empty((rows, width), np.int32), np.empty((problems, width), np.int32)
    spreads, measures = {}, {}
    for column in range(width):
        values = draw.zipf(1.3, rows) % draw.choice([2, 5, 40, 900])
        codes[:, column] = np.unique(values, return_inverse=True)[1]
        size = codes[:, column].max() + 1
        asked[:, column] = np.where(draw.random(problems) < 0.1, -1, draw.choice(codes[:, column], problems))
        kind = draw.choice(["overlap", "line", "table"]) if measured and seed % 2 else "overlap"
        if kind == "line":
            numbers = draw.integers(0, 30, size + 1) / 10 * draw.choice([1e-6, 1, 1e9]) + draw.choice(
                [0, 1e9]
            )
            numbers[draw.random(size + 1) < draw.choice([0, 0.2])] = np.nan
            offset, span = draw.choice([0, 0.5, 3]), draw.choice([1e-3, 1, 7])
            spreads[column] = Spread(numbers[:-1, None], True, offset, span)
            spans = span * draw.integers(1, 3, problems) if seed % 3 == 0 else span
            measures[column] = Line(numbers[:-1], numbers[asked[:, column]], offset, spans)
        elif kind == "table":
            costs = draw.integers(0, 8, (size + 1, size)) / 7 * draw.choice([1, 1, 1e40])
            spreads[column] = Spread(draw.random((size, draw.integers(0, 3))), False)
            measures[column] = Table(asked[:, column] % (size + 1), costs.__getitem__)
    weights = draw.choice([0, 0.2, 0.2, 1, 1, 1 / 3, 1e-7], (draw.choice([1, problems]), width))
    weights = np.broadcast_to(weights * draw.choice([1, 1e-200, 1e200]), asked.shape)
    search = Search(
        asked,
        weights,
        TIE * weights.sum(axis=1),
        draw.permutation(width),
        k=int(draw.choice([1, 1, 2, 5, 100])),
        rings=bool(draw.integers(2)),
        measures=measures,
        prefer=draw.permutation(width)[: draw.integers(0, 3)],
        leave_out=draw.integers(-1, rows, problems) if draw.random() < 0.3 else None,
        by_row=bool(draw.random() < 0.3 and rows * problems < 300_000),
    )
    return codes, draw.integers(0, draw.choice([2, 700]), rows), spreads, search


def indexed(codes, labels, spreads, search):
    return Index(build(codes, labels, search.weights.mean(axis=0), spreads))


def assert_same(found, expected):
    for name, column in vars(expected).items():
        np.testing.assert_array_equal(getattr(found, name), column, name)


@pytest.mark.parametrize("seed", range(50))
def test_the_index_finds_what_the_scan_finds(seed):
    codes, labels, spreads, search = generated(seed)
    index, expected = indexed(codes, labels, spreads, search), scan(codes, labels, search)
    assert_same(index.search(search), expected)
    assert_same(index.search(search, jobs=3), expected)


@pytest.mark.parametrize("seed", range(12))
def test_a_tail_counts_as_stored_rows(seed):
    codes, labels, spreads, search = generated(seed, rows=500, measured=False)
    search, cut = replace(search, leave_out=None), 300 + 16 * seed
    found = indexed(codes[:cut], labels[:cut], spreads, search).search(
        search, tail=(codes[cut:], labels[cut:])
    )
    assert_same(found, scan(codes, labels, search))


@pytest.mark.parametrize("seed", [1, 3, 5, 7])
def test_tables_that_outgrow_their_budget_change_nothing(seed, monkeypatch):
    monkeypatch.setattr(tables, "BUDGET", 20_000)
    codes, labels, spreads, search = generated(seed, rows=700, problems=100)
    assert_same(indexed(codes, labels, spreads, search).search(search), scan(codes, labels, search))


def test_more_groups_than_one_page_and_more_values_than_sixteen_bits():
    draw = np.random.default_rng(0)
    codes, labels = draw.integers(0, [100_000, 300, 5, 5], (280_000, 4)), draw.integers(0, 300, 280_000)
    search = Search(
        codes[:12] + np.eye(12, 4, dtype=int), np.ones((12, 4)), np.full(12, 4 * TIE), np.arange(4), k=3
    )
    assert_same(indexed(codes, labels, {}, search).search(search), scan(codes, labels, search))


def test_a_k_beyond_the_stored_rows_finds_them_all():
    codes, labels, spreads, search = generated(0, rows=65, problems=3)
    search = replace(search, k=10**9, leave_out=None)
    assert indexed(codes, labels, spreads, search).search(search).count.sum() == 3 * 65


def test_one_match_at_1_ties_with_five_at_a_fifth():
    codes = np.array([[1, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1]])
    weights = np.array([[1, 0.2, 0.2, 0.2, 0.2, 0.2]]) * 0.7
    search = Search(np.ones((1, 6), int), weights, TIE * weights.sum(axis=1), np.arange(6))
    assert sorted(scan(codes, np.arange(3), search).key) == [0, 1]


@pytest.mark.parametrize(
    ("k", "rings", "count"), [(1, False, 2), (2, False, 2), (3, False, 3), (2, True, 3), (3, True, 4)]
)
def test_k_counts_rows_or_distances(k, rings, count):
    codes = np.array([[1, 1], [1, 1], [1, 0], [0, 0]])
    search = Search(np.ones((1, 2), int), np.ones((1, 2)), np.zeros(1), np.arange(2), k, rings)
    assert scan(codes, np.zeros(4, int), search).count.sum() == count


def test_a_chain_of_near_ties_is_cut_from_the_nearest():
    distances = np.array([0, 0.6, 1.2, 1.8, 2.4])
    found = Found(np.zeros(5, int), distances, np.arange(5), np.ones(5, int), np.zeros(5, bool))
    assert found.ring_starts(np.ones(1)).tolist() == [True, False, True, False, True]


@pytest.mark.parametrize("seed", range(10))
def test_two_scans_merge_into_one(seed):
    codes, labels, _, search = generated(seed, rows=200, problems=20)
    search = replace(search, leave_out=None, by_row=True)
    first, second = scan(codes[:150], labels[:150], search), scan(codes[150:], labels[150:], search)
    merged = Found.concatenate([first, replace(second, key=second.key + 150)]).nearest(search)
    assert entries(merged) == entries(scan(codes, labels, search))


def test_no_altered_array_takes_the_search_out_of_bounds():
    codes, labels, spreads, search = generated(3, rows=700, problems=5)
    arrays = build(codes, labels, search.weights.mean(axis=0), spreads)
    assert set(arrays["kind"]) == {0, 1, 2}
    places = {
        "codes",
        "row",
        "member_start",
        "kind",
        "place",
        "heaviest",
        "value_start",
        "bucket_start",
        "ranks",
    }
    for name in sorted(arrays.keys() - {"idle"}):
        array = arrays[name]
        for altered in [array[:-2], *([array + 10**6] if name in places else [])]:
            with pytest.raises((ModelError, ValueError)):
                Index({**arrays, name: altered})


def test_compiled_gaps_are_the_plain_sum_to_the_last_bit():
    import biasengine.retrieval.kernel  # noqa: F401 (once it is loaded, compiled code is used)

    left, right = np.random.default_rng(0).random((2, 50, 17))
    np.testing.assert_array_equal(gaps(left, right), np.abs(left[:, None] - right).cumsum(axis=2)[..., -1])


def test_a_small_job_does_not_load_numba():
    script = (
        "import sys; from biasengine import Case, Model\n"
        "cases = [Case(features={'a': str(n % 7), 'b': str(n % 5)}, class_=str(n % 3)) for n in range(300)]\n"
        "Model('gain_ratio -> knn(metric=mvdm)').fit(cases).predict(cases)\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("seed", range(16))
def test_a_radius_leaves_out_just_the_rows_beyond_it(seed):
    codes, labels, spreads, search = generated(seed, rows=700, problems=20)
    unbounded = scan(codes, labels, search)
    search = replace(search, radius=np.sort(unbounded.distance)[len(unbounded.row) // 2])
    expected = unbounded.take(unbounded.distance <= search.radius)
    assert_same(scan(codes, labels, search), expected)
    assert_same(indexed(codes, labels, spreads, search).search(search), expected)
