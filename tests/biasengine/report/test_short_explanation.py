import json
import shutil

import pytest
from rich.cells import cell_len

from biasengine import Case, Model


def row(values, class_=None):
    return Case(features=dict(zip("abc", values, strict=True)), class_=class_)


def test_after_a_unanimous_vote_the_rival_is_the_nearest_case_that_disagrees():
    model = Model("uniform + focus(b)").fit([row("xxx", "p"), row("xox", "q"), row("ooo", "r")])
    explanation = model.explain(row("xxx"))
    assert (explanation.votes, explanation.rival, explanation.rival_neighbour.distance) == ({"p": 1}, "q", 2)
    assert [(r.feature, r.votes, r.distance) for r in explanation.reasons] == [("b", 1, 2)]


def test_a_feature_can_speak_for_the_rival():
    explanation = Model("uniform + focus(a)*2").fit([row("xox", "p"), row("oxx", "q")]).explain(row("xxx"))
    assert [(r.feature, r.distance) for r in explanation.reasons] == [("a", 3), ("b", -1)]


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize(
    "arguments",
    [
        ["sentences.conllu", "--task", "pos"],
        ["who.yaml", "-e", "candidates | gain_ratio -> knn(k=5, metric=learned)"],
        ["plurals.csv", "-e", "forgetting(1) | capacity(30) -> analogical"],
        ["wide.csv", "-e", "base -> knn(k=3)"],
    ],
)
def test_an_explanation_fits_the_screen(cli, examples, request, monkeypatch, arguments, width):
    shutil.copy(request.config.rootpath / "examples" / "sentences.conllu", examples)
    cells = [[f"{'語' * 30}{(row * column) % 3}" for column in range(60)] for row in range(12)]
    cells = [[letter, *row[1:]] for letter, row in zip("abcdefghijkl", cells, strict=True)]
    (examples / "wide.csv").write_text(
        "\n".join(map(",".join, [[f"f{n}" for n in range(60)], *cells])), "utf-8"
    )
    monkeypatch.setenv("COLUMNS", str(width))
    lines = cli("explain", *arguments, "--case", "3", "--folds", "2").out.splitlines()
    assert len(lines) <= 30
    assert max(map(cell_len, lines)) <= width
    assert [line.split()[0] for line in lines[1:3]] == ["answer", "rival"]


def test_the_best_few_answers(cli, tmp_path):
    (tmp_path / "t.csv").write_text("f,class\n" + "x,a\n" * 3 + "x,b\n" * 4 + "x,c\n")
    (tmp_path / "new.csv").write_text("f\nx\n")
    cli("fit", "t.csv", "-o", "m")
    assert cli("predict", "m", "new.csv", "--top", "2", "--proba").out.split() == [
        "f,prediction,top1,p(top1),top2,p(top2)",
        "x,b,b,0.5,a,0.375",
    ]
    record = json.loads(cli("predict", "m", "new.csv", "--top", "2", "--json").out)
    assert (record["top"], record["votes"]) == (["b", "a"], {"b": 4, "a": 3})
