import itertools

import pytest

from biasengine import ExpressionError
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.language.spaces import Grid, count, expand
from biasengine.plan.compile import compile_plan

PAPER = (
    "{recency, r2l, subject*{2,5,7,10}?, uniform | memory({5..9}),"
    " r2l | recency | subject*{2,5,7,10}? | memory({5..9})?}"
)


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
    assert count(parse(space)) == len(plans)


def test_the_papers_grid_has_42_different_plans():
    assert len({compile_plan(tree) for tree in expand(parse(PAPER))}) == 42


def test_a_vast_space_is_counted_but_not_listed():
    space = parse(" + ".join(["subject*{1..1000}"] * 8))
    assert count(space) == 1000**8
    assert show(Grid(space).tree(1000**8 - 1)) == " + ".join(["subject*1000"] * 8)
    with pytest.raises(ExpressionError, match="more plans than the limit"):
        expand(space)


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
