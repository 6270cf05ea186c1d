import numpy as np
import pytest

from biasengine.retrieval import Search, scan
from biasengine.retrieval.patterns import Patterns


@pytest.mark.parametrize(("width", "preferred"), [(0, 0), (5, 0), (5, 2), (40, 1), (70, 0)])
def test_patterns_find_what_the_scan_does_to_the_last_bit(width, preferred):
    generator = np.random.default_rng(width)
    codes, problems = generator.integers(0, 3, (200, width)), generator.integers(-1, 3, (9, width))
    labels, order = generator.integers(0, 4, 200), generator.permutation(width)
    weights, patterns = generator.choice([0, 0.1, 0.2, 0.7], problems.shape), Patterns(codes, labels)
    for asked in (
        (problems, weights),
        (problems, weights**2),
        (problems, weights + 1),
        (problems[::-1], weights + 1),
    ):
        search = Search(*asked, np.zeros(9), order, 201, prefer=np.arange(preferred))
        np.testing.assert_equal(vars(patterns.search(search)), vars(scan(codes, labels, search)))
