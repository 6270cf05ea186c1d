import math

import pytest

from biasengine import Case, CaseBase, InputError, Model


def distance(plan, stored, problem):
    cases = [Case(features=dict(zip("ab", row[:-1], strict=False)), class_=row[-1]) for row in stored]
    problems = CaseBase.of([Case(features=dict(zip("ab", problem, strict=False)))])
    found = Model(plan).fit(cases).consult(problems, neighbours=True).neighbours
    return found.distance[found.stored.argmin()]


@pytest.mark.parametrize(
    ("metric", "stored", "problem", "expected"),
    [
        ("dice", [("night", "X")], ["nacht"], 0.75),
        ("dice", [("abab", "X")], ["a"], 1 / 3),
        ("levenshtein(timbl=true)", [("a b", "X")], ["ab"], 2),
        ("jensen_shannon", ["pX", "qX", "qY"], "q", 0.75 * math.log2(4 / 3)),
        ("timbl_euclidean", ["3X", "1Y"], "5", 2),
        ("timbl_cosine", ["34X"], "43", 1 - 24 / 25),
        ("dot", ["34X"], "43", 1 - 24 / (2**31 - 1)),
        ('matrix(file="costs", clip=0)', ["pX", "qY"], "q", 0.25),
        ('matrix(file="costs", otherwise=mvdm)', ["pX", "qX", "qY"], "q", 0.5),
        ('probabilities(file="shares")', ["pX", "qX"], "q", 0.7),
    ],
)
def test_the_distance_to_the_first_stored_case(cli, tmp_path, metric, stored, problem, expected):
    (tmp_path / "costs").write_text("Feature 1\n[q,\tp] 0.25\n")
    (tmp_path / "shares").write_text("Targets : X,Y.\n\nfeature # 1 Matrix: \np\t0.9\t0.1\nq\t0.2\t0.8\n")
    assert distance(f"uniform -> knn(k=9, metric={metric})", stored, problem) == pytest.approx(
        expected, 1e-12
    )


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("standard_deviation", 2 + 1),
        ("standard_deviation(timbl=true)", math.sqrt(13) + math.sqrt(5)),
        ("standard_deviation | diversify", 1),
    ],
)
def test_the_weights_of_two_mismatches(plan, expected):
    assert distance(plan, ["11X", "53Y"], "99") == pytest.approx(expected)


@pytest.mark.parametrize("column", [0, 3])
@pytest.mark.parametrize(
    ("metric", "section"),
    [("matrix", "Feature {}\n[x, y] 0.5\n"), ("probabilities", "feature # {}\nx 1 0\n")],
)
def test_a_section_for_an_absent_column_is_refused(tmp_path, metric, section, column):
    (file := tmp_path / "costs").write_text(section.format(2) + section.format(column))
    with pytest.raises(InputError, match=f"line 3: this section is for feature {column}"):
        distance(f'base -> knn(metric={metric}(file="{file.as_posix()}"))', [("x", "y", "X")], "yx")
