import itertools

import pytest

from biasengine import ExpressionError
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.language.spaces import Grid, refuse_outsize, settle_intervals
from biasengine.plan.compile import compile_plan

PAPER = (
    "{recency, r2l, subject*{2,5,7,10}?, uniform | memory({5..9}),"
    " r2l | recency | subject*{2,5,7,10}? | memory({5..9})?}"
)


def expand(space):
    grid = Grid(space)
    return map(grid.tree, range(grid.size))


def written(space):
    return [show(tree) for tree in expand(parse(space))]


@pytest.mark.parametrize(
    ("space", "plans"),
    [
        ("r2l?", ["base", "r2l"]),
        ("subject*{2,5}?", ["base", "subject*2", "subject*5"]),
        ("memory({5..7})", ["memory(5)", "memory(6)", "memory(7)"]),
        ("{base, r2l} | recency?", ["base", "base | recency", "r2l", "r2l | recency"]),
        ("r2l? -> knn(k=3?)", ["base -> knn", "base -> knn(k=3)", "r2l -> knn", "r2l -> knn(k=3)"]),
        ("keep(a, b?)", ["keep(a)", "keep(a, b)"]),
    ],
)
def test_a_space_stands_for_its_plans_in_written_order(space, plans):
    assert written(space) == plans
    assert Grid(parse(space)).size == len(plans)


def test_the_papers_grid_has_42_different_plans():
    assert len({compile_plan(tree) for tree in expand(parse(PAPER))}) == 42


def test_a_vast_space_is_counted_but_not_listed():
    space = parse(" + ".join(["subject*{1..1000}"] * 8))
    assert Grid(space).size == 1000**8
    assert show(Grid(space).tree(1000**8 - 1)) == " + ".join(["subject*1000"] * 8)
    with pytest.raises(ExpressionError, match="more plans than the limit"):
        refuse_outsize(space, Grid(space).size)


def test_a_line_changes_one_choice():
    grid = Grid(parse("r2l? | subject*{2,5}? | memory({5..6})"))
    assert [[show(grid.tree(point)) for point in line] for line in grid.lines(0)] == [
        ["r2l | memory(5)"],
        ["subject*2 | memory(5)", "subject*5 | memory(5)"],
        ["memory(6)"],
    ]


def test_lines_lead_everywhere():
    grid, reached = Grid(parse(PAPER)), {0}
    for _ in range(4):
        reached |= {other for point in reached for other in itertools.chain(*grid.lines(point))}
    assert reached == set(range(42))


def test_the_covering_points_use_every_option():
    grid = Grid(parse("{r2l, recency}? | memory({5..8}) -> knn(k={2,3})"))
    text = " ".join(show(grid.tree(point)) for point in grid.covering())
    assert len(grid.covering()) == 4
    assert all(word in text for word in ["r2l", "recency", "(5)", "(6)", "(7)", "(8)", "k=2", "k=3"])


@pytest.mark.parametrize(
    ("space", "share", "plan"),
    [
        ("decay({0.5..2.0})", 0.5, "decay(1.25)"),
        ("decay({0.1..10})", 0.5, "decay(1)"),
        ("decay({0.123456..10})", 0, "decay(0.1235)"),
        ("subject*{0..1.0}", 1 / 3, "subject*0.333"),
        ("f({-1e-3..1e-3})", 1, "f(0.001)"),
    ],
)
def test_a_continuous_range_gives_short_numbers_within_it(space, share, plan):
    assert show(settle_intervals(parse(space), [share])) == plan
    assert parse(show(parse(space))) == parse(space)


@pytest.mark.parametrize("space", ["{2.0..0.1}", "{1.0..1.0}", "{0..1e999}"])
def test_a_continuous_range_runs_upwards(space):
    with pytest.raises(ExpressionError, match="upwards"):
        parse(f"decay({space})")


@pytest.mark.parametrize("best", [0.1, 0.37, 1.9, 3.0])
def test_climbing_a_continuous_range_finds_its_best_number_in_a_few_lines(best):
    grid, point = Grid(parse("{0.1..3.0}")), 0
    for _ in range(8):
        point = min([point, *grid.lines(point)[0]], key=lambda other: abs(grid.tree(other).value - best))
    assert grid.tree(point).value == pytest.approx(best, rel=0.01)
