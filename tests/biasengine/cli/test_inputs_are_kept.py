"""No command and no statement writes over a file that it reads."""

from pathlib import Path

import pytest

FILES = {
    "t.csv": "a,class\n" + "x,p\ny,q\nz,q\n" * 4,
    "new.csv": "a,class\nx,p\n",
    "table.csv": "Feature 1\n[x, y] 0.5\n",
    "mine.py": "",
    "biasengine.yaml": "plans:\n  mine: base\n",
    "more.bias": "set seed=1\n",
}
MATRIX = 'base -> knn(metric=matrix(file="table.csv"))'


@pytest.mark.parametrize(
    "arguments",
    [
        ("fit", "t.csv", "-o", "t.csv"),
        ("fit", "t.csv", "--plugin", "mine.py", "-o", "mine.py"),
        ("fit", "t.csv", "-e", MATRIX, "-o", "table.csv"),
        ("cases", "t.csv", "-o", "biasengine.yaml"),
        ("eval", "t.csv", "-e", MATRIX, "--report", "table.csv"),
        ("run", "-c", 'load "t.csv"', "-c", f'save {MATRIX} "table.csv"'),
        ("run", "-c", 'load "t.csv"', "-c", 'predict base "new.csv"', "-c", 'history "new.csv"'),
        ("run", "-c", 'include "more.bias"', "-c", 'history "more.bias"'),
    ],
)
def test_an_input_is_not_overwritten(cli, arguments):
    for name, text in FILES.items():
        Path(name).write_text(text)
    assert "this is an input" in cli(*arguments, code=2).err
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_a_model_that_answered_is_not_overwritten_by_other_output(cli):
    Path("t.csv").write_text(FILES["t.csv"])
    cli("fit", "t.csv", "-e", "base", "-o", "m")
    assert "this is a model" in cli("run", "-c", 'predict "m" "t.csv"', "-c", 'history "m"', code=2).err
    cli("run", "-c", 'load "m"', "-c", 'predict "m" "t.csv"', "-c", "remove 1", "-c", 'save "m"')
