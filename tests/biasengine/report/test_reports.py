import csv
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser

import pytest

from biasengine import Case, Model, evaluate, search
from biasengine.plan.compile import compile_plan
from biasengine.report import tables
from biasengine.report.blocks import Table
from biasengine.report.classes import Confusion
from biasengine.report.files.grid import heat_map
from biasengine.report.scores import difference_text
from biasengine_plugins.scores.classes import Accuracy
from noisy import noisy_rows

SCRIPT = "</summary><script>document.title = 'ran'</script><img src=pixel.png> & $x$"
SEARCH = "search", "cases.yaml", "-e", 'focus("<b>")*{2,9}? -> knn(k={1,3})', "--folds", 3
EVAL = "eval", "cases.yaml", "-e", "base", "-e", 'keep("<b>")', "--folds", 3, "--sizes", "5,10"


@pytest.fixture(autouse=True)
def cases(tmp_path):
    entries = [
        {
            "id": f"<i>{row.id}",
            "text": f"{row.id} {SCRIPT}",
            "features": {"<b>": row.features["a"], "c": f"<u>{row.features['c']}"},
            "class": f"<s>{row.class_}",
        }
        for row in noisy_rows(30, noise=0.25)
    ]
    (tmp_path / "cases.yaml").write_text(json.dumps({"format": 1, "cases": entries}))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = Counter(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(("command", "own"), [(SEARCH, "nested estimate"), (EVAL, "Learning curves")])
def test_the_page_has_every_part_and_users_text_stays_text(cli, tmp_path, command, own):
    pytest.importorskip("jinja2")
    found = json.loads(cli(*command, "--report", "r.html", "--json").out)
    page = Page((tmp_path / "r.html").read_text(encoding="utf-8"))
    for part in own, "The ladder", "precision", "neighbour", SCRIPT, "<s>p", "<u>x", "<i>r":
        assert part in page.text
    assert not {"script", "img", "s", "u"} & set(page.tags)
    assert page.tags["details"] == 30 - max(result["correct"] for result in found["results"]) > 0


def test_the_page_opens_in_chromium_with_no_request_and_no_complaint(cli, tmp_path):
    pytest.importorskip("jinja2")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    cli(*SEARCH, "--report", "r.html")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--enable-logging=stderr"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]

    def opened(path):
        done = subprocess.run([chromium, *flags, path.as_uri()], capture_output=True, text=True, check=True)
        return Page(done.stdout), [line for line in done.stderr.splitlines() if ":CONSOLE" in line]

    # The page's own policy forbids every request, and the browser logs each attempt: the control shows it.
    page, complaints = opened(path := tmp_path / "r.html")
    assert complaints == []
    assert SCRIPT in page.text
    assert not page.tags["script"]
    path.write_text(path.read_text(encoding="utf-8") + "<img src=pixel.png>", encoding="utf-8")
    assert any("pixel.png" in line for line in opened(path)[1])


def test_the_csv_has_every_plans_figures(cli, tmp_path):
    found = json.loads(cli(*SEARCH, "--top", 1, "--report", "r.csv", "--json").out)
    with (tmp_path / "r.csv").open() as file:
        nested, best, *rest = csv.DictReader(file)
    assert float(nested["accuracy"]) == pytest.approx(found["nested_accuracy"])
    assert (best["expression"], len(rest)) == (found["best"], 5 + 1)


def test_markdown_and_latex_files_hold_the_ladder_and_the_curve(cli, tmp_path):
    cli(*EVAL, "--report", "r.md", "--report", "r.tex")
    assert "| training cases | 5 | 10 | 20 |" in (tmp_path / "r.md").read_text(encoding="utf-8")
    latex = (tmp_path / "r.tex").read_text(encoding="utf-8")
    assert latex.count(r"\begin{tabular}") == 2
    assert r'keep("\textless{}b\textgreater{}") & ' in latex


def test_cells_are_escaped():
    table = Table(("a", "b"), [("r2l | x*2 <i>_\n", "=1+cmd() 5% {$}\\")], [1])
    assert tables.markdown(table).splitlines()[1:] == [
        "| :-- | --: |",
        r"| r2l \| x\*2 \<i\>\_\\x0a | =1+cmd() 5% {\$}\\ |",
    ]
    assert r"& =1+cmd() 5\% \{\$\}\textbackslash{} \\" in tables.latex(table)
    assert ",'=1+cmd()" in tables.delimited(table, ",")


@pytest.mark.parametrize(("command", "own"), [(SEARCH, "knn(k=3)"), (EVAL, "training cases")])
def test_plots(cli, tmp_path, command, own):
    pytest.importorskip("matplotlib")
    cli(*command, "--report", "r.svg")
    labels = re.findall(r">([^<>]+)</text>", (tmp_path / "r.svg").read_text(encoding="utf-8"))
    assert {own, "(default rule)"} <= set(labels)


def test_the_grid_is_cut_where_it_is_most_compact():
    plans = [f"r2l | subject*{weight} | memory({n})" for weight in (10, 2, 5) for n in (10, 9)]
    grid = heat_map({compile_plan(plan): place / 10 for place, plan in enumerate([*plans, "base"])})
    assert grid.rows == ["base", "r2l | subject*2", "r2l | subject*5", "r2l | subject*10"]
    assert grid.columns == ["–", "memory(9)", "memory(10)"]
    assert grid.cells == [[0.6, None, None], [None, 0.3, 0.2], [None, 0.5, 0.4], [None, 0.1, 0.0]]


def test_figures_by_class():
    training = [Case(features={"f": value}, class_=value) for value in "ab"]
    pairs = [("a", "a"), ("a", ["b", "a"]), ("a", "b"), ("b", "b"), ("b", "c")]
    evaluation = evaluate(
        training, test=[Case(features={"f": value}, class_=class_) for value, class_ in pairs]
    )
    (result,) = evaluation.results
    confusion = Confusion(evaluation.cases.classes, result.answers.predictions, result.right)
    assert confusion.matrix() == (["a", "b", "c"], [[2, 0, 0], [1, 1, 0], [0, 1, 0]])
    assert confusion.figures().rows == [
        ["a", "2", "3", "66.7", "100.0", "80.0"],
        ["b", "2", "2", "50.0", "50.0", "50.0"],
        ["c", "1", "0", "–", "0.0", "0.0"],
    ]


def test_plans_models_results_and_explanations_display_in_jupyter():
    rows = [Case(features={"<b>": value}, class_=value, text=SCRIPT) for value in "pq" * 4]
    model = Model(plan := 'focus("<b>")*2').fit(rows)
    shown = {
        "weight": compile_plan(plan),
        "8 cases stored": model,
        SCRIPT: model.explain(rows[0]),
        "(default rule)": evaluate(rows, plan, folds=2),
        "nested estimate": search(rows, plan + "?", folds=2),
    }
    for expected, thing in shown.items():
        page = Page(thing._repr_html_())
        assert expected in page.text
        assert page.tags["table"]
        assert not {"script", "img", "b"} & set(page.tags)


LABELLED = "eval", "cases.yaml", "-e", "plain_1=base", "-e", " + ".join(["focus(c)"] * 9), "--folds", 3
SCORED = *LABELLED, "--score", "accuracy,log-loss", "--sizes", 5


def test_a_label_stands_for_its_plan_and_the_legend_says_which(cli):
    lines = cli(*LABELLED).out.splitlines()
    assert lines[2].split()[0] == "plain_1"
    assert "plain_1: base" in lines
    first = json.loads(cli(*LABELLED, "--json").out)["results"][0]
    assert (first["label"], first["expression"]) == ("plain_1", "base")
    assert "two plans have the label" in cli(*LABELLED, "-e", "plain_1=uniform", code=2).err


def test_the_latex_has_its_legend_outside_a_comment_and_compiles(cli, tmp_path):
    cli(*SCORED, "-e", '"50% & #1 [x]"=keep("<b>")', "--report", "r.tex")
    latex = (tmp_path / "r.tex").read_text(encoding="utf-8")
    assert r"plain\_1: base" in latex
    assert " + ".join(["focus(c)"] * 9) in latex
    assert not re.search(r"(?<!\\)%", latex)
    if not (pdflatex := shutil.which("pdflatex")):
        pytest.skip("TeX is not installed")
    body = r"\begin{table}\centering\input{r}\caption{Scores}\end{table}"
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(
        [pdflatex, "-halt-on-error", "-no-shell-escape", "paper"], input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_every_score_has_its_curves_with_bands(cli, tmp_path):
    pytest.importorskip("jinja2")
    pytest.importorskip("matplotlib")
    cli(*SCORED, "--report", "r.html", "--report", "r.svg")
    assert Page((tmp_path / "r.html").read_text(encoding="utf-8")).tags["polygon"] == 2 * 2
    assert (tmp_path / "r.svg").read_text(encoding="utf-8").count("fill-opacity: 0.15") == 2 * 2


@pytest.mark.parametrize(
    ("difference", "text"), [(-0.0004, "-0.04"), (-0.00001, "-0.001"), (0.0004, "+0.04"), (-0.0, "+0.0")]
)
def test_a_small_loss_prints_as_a_loss(difference, text):
    assert difference_text(Accuracy(), difference, 0.8) == text
