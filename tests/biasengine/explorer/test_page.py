"""The explorer in a real browser: on a table, on words and on a treebank."""

import contextlib
import csv
import http.client
import json
import random
import re
import signal
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium, exploring, settle, write_plan
from biasengine import Model

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium; install it to test the explorer")

ROOT = Path(__file__).parents[3]
KINDS = {
    "table": ([ROOT / "examples/datives.csv", "--group", "verb", "--folds", 4], "gain_ratio", "theme"),
    "words": ([ROOT / "biasengine/cli/verbs.tsv", "--task", "inflect", "--seed", 3], "r2l | recency", "c8"),
    "treebank": (
        [ROOT / "examples/sentences.conllu", "--task", "relpron", "--folds", 2],
        "r2l | recency",
        "v",
    ),
}
SLOW_PLUGIN = """
import time
from biasengine.plugin import Proposal, hookimpl

def slow(cases, seconds: float = 0.0):
    "Takes its time on a fifth of all the cases."
    time.sleep(seconds * (len(cases) == 1200))
    return Proposal(1.0)

@hookimpl
def biasengine_weight_biases():
    return [slow]
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def explore(browser, tmp_path):
    """Opens the page. Afterwards, no script may have failed, and nothing may have come from elsewhere."""
    faults = []
    with contextlib.ExitStack() as stack:

        def opened(*arguments):
            address, process = stack.enter_context(exploring(*arguments, "--jobs", 1, folder=tmp_path))
            page = stack.enter_context(contextlib.closing(browser.new_page()))
            page.set_default_timeout(60_000)
            page.process = process
            page.on("pageerror", faults.append)
            page.on(
                "request", lambda sent: sent.url.startswith((address, "blob:")) or faults.append(sent.url)
            )
            page.goto(address)
            settle(page)
            return page

        yield opened
    assert not faults


def texts(page, selector):
    settle(page)
    return page.locator(selector).all_inner_texts()


def scores(page):
    return texts(page, ".ladder .value")


def listed(page):
    return int(re.search(r"of ([\d,]+)", texts(page, "#count")[0])[1].replace(",", ""))


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_exploration(explore, cli, tmp_path, kind):
    arguments, start, column = KINDS[kind]
    page = explore(*arguments, "-e", start)

    # The plan: a bias is added with a click, and its slider is moved by keyboard.
    page.get_by_role("button", name="memory", exact=True).click()
    page.get_by_label("memory: n").focus()
    for _ in range(6):
        page.keyboard.press("ArrowLeft")
    plan = f"{start} | memory(n=2)"
    assert texts(page, ".cm-content") == [plan]
    assert texts(page, ".constant-numeric-bias") == ["2"]

    # The score is that of `eval`, and what was fixed and broken is that of `diff`.
    expected = json.loads(cli("eval", *arguments, "-e", "base", "-e", plan, "--json").out)
    assert scores(page)[:2] == [f"{100 * result['accuracy']:.1f}" for result in expected["results"]]
    low, high = expected["results"][1]["interval"]
    assert f"{100 * low:.1f}–{100 * high:.1f}" in texts(page, ".current")[0]
    changed = json.loads(cli("diff", *arguments, "-e", "base", "-e", plan, "--json").out)
    assert texts(page, ".ladder button")[:2] == [
        f"{name} {len(changed[name])}" for name in ("fixed", "broke")
    ]
    larger = max(("fixed", "broke"), key=lambda name: len(changed[name]))
    page.locator(f"[name={larger}0]").click()
    assert texts(page, ".listing td:first-child") == [str(case["number"]) for case in changed[larger][:10]]

    # The errors are sorted and filtered, and a cell of the matrix leads to its cases.
    page.locator("#show").select_option("wrong")
    errors = json.loads(cli("errors", *arguments, "-e", plan, "--json").out)["errors"]
    assert listed(page) == len(errors)
    page.locator("[name=sort-case]").click()
    assert texts(page, ".listing td:first-child")[0] == str(errors[-1]["number"])
    page.locator("[name=sort-answer]").click()
    assert texts(page, ".listing td:last-child")[0].startswith(min(case["prediction"] for case in errors))
    page.get_by_label("Containing").fill("no such text")
    assert texts(page, "#errors .view") == ["There are none."]
    page.get_by_label("Containing").fill("")
    assert sum(int(text.split()[0]) for text in texts(page, ".matrix button")) == expected["cases"]
    cell = page.locator(".matrix td:not(.match) button").first
    cell.click()
    assert listed(page) == int(cell.inner_text())

    # A case is shown as `explain` has it.
    number = texts(page, ".listing td:first-child")[0]
    page.locator(f"[name=case{number}]").click()
    script = download(page, "Script", tmp_path)
    explained = json.loads(cli("run", script, "--json").out.splitlines()[1])
    assert texts(page, ".answer strong")[0].startswith(explained["prediction"])
    assert "✗ wrong" in texts(page, ".answer")[0]
    (row,) = explained["rows"]
    weights = [feature["weight"] for feature in row["features"] if feature["value"] and feature["weight"]]
    shown = [float(text) for text in texts(page, ".final td") if float(text)]
    assert shown[: len(weights)] == pytest.approx(weights, rel=0.01)
    assert texts(page, ".neighbour .for") == [
        found["votes_for"] or "nothing" for found in row["neighbours"][:8]
    ]
    assert len(texts(page, ".neighbour .match")) == sum(
        len(found["matches"]) for found in row["neighbours"][:8]
    )

    # A reload loses nothing, and the script gives the page's figures, also for each value of a column.
    page.get_by_role("button", name="Pin this plan").click()
    page.get_by_label("Split the score by").select_option(column)
    write_plan(page, f"{start} # a comment\n -> knn(k=3)")
    before = texts(page, ".ladder, #split, article, #errors .view, .cm-content")
    page.reload()
    assert texts(page, ".ladder, #split, article, #errors .view, .cm-content") == before
    script = download(page, "Script", tmp_path)
    results = json.loads(cli("run", script, "--json").out.splitlines()[0])["results"]
    assert scores(page)[:3] == [f"{100 * result['accuracy']:.1f}" for result in results]
    printed = " ".join(cli("run", script).out.split())
    assert all(" ".join(line.split()) in printed for line in texts(page, "#split tbody tr"))
    assert len(texts(page, "#split tbody tr")) > 6
    assert scores(page)[2] in download(page, "Report", tmp_path).read_text("utf-8")
    assert Model.load(download(page, "Model", tmp_path)).expression == f"{start} -> knn(k=3)"


def test_the_demos_take_new_words_and_changed_values(explore):
    page = explore()
    page.get_by_label("lemma").fill("spling")
    page.keyboard.press("Enter")
    assert re.fullmatch("spl[aiu]ng(ed)?", texts(page, ".answer strong")[0])
    assert texts(page, ".values td")[:6] == [*"spling"]

    write_plan(page, 'r2l | drop("😀") | recensy')
    assert "Did you mean `recency`?" in texts(page, "#mistake")[0]
    assert texts(page, ".cm-lintRange-error") == ["recensy"]
    assert scores(page)[1] == "82.6"  # the last plan that was right stays
    write_plan(page, "r2l | ")
    page.keyboard.type("recen")
    page.get_by_role("option", name="recency").click()
    assert texts(page, ".cm-content") == ["r2l | recency"] and not page.locator("#mistake").is_visible()
    assert re.fullmatch(r"The last change fixed \d+\s*broke \d+", texts(page, "#last-change")[0])

    with page.expect_navigation():
        page.get_by_label("Data").select_option(index=1)
    settle(page)
    page.get_by_text("Change its values").click()
    page.locator("#values [name=s]").fill("entity")
    page.keyboard.press("Tab")
    assert texts(page, ".values td")[0] == "entity" and texts(page, "#case .sample") == ["Changed: s"]
    page.get_by_role("button", name="Undo the changes").click()
    assert texts(page, ".values td")[0] == "human"


def test_a_model_answers_a_typed_sentence(explore, cli):
    treebank = ROOT / "examples/sentences.conllu"
    cli("fit", treebank, "--task", "pos", "-e", "gain_ratio", "-o", "pos.model")
    cli("fit", treebank, "--task", "relpron", "-e", "candidates | uniform", "-o", "who.model")
    page = explore("who.model", "--tagger", "pos.model", "--folds", 2)
    assert texts(page, ".cm-content") == ["candidates | uniform"]
    page.get_by_label("sentence").fill("I saw the boy who won.")
    page.keyboard.press("Enter")
    assert "boy" in texts(page, "#case .text")[0]
    assert any("boy" in title for title in texts(page, "article > details > summary"))


def test_text_stays_text_and_a_new_row_is_answered(explore, tmp_path):
    markup = '<img src=x onerror="throw 1">'
    with (tmp_path / "odd.csv").open("w", newline="") as file:
        rows = [[markup, n, "<b>a</b>"] if n % 2 else ["plain", n, "b"] for n in range(12)]
        csv.writer(file).writerows([["<i>left word", "n", "class"], *rows])
    page = explore("odd.csv", "-e", "keep(n)")
    page.get_by_label("Split the score by").select_option("<i>left word")
    assert markup in texts(page, "#split")[0] and markup in texts(page, ".listing")[0]
    write_plan(page, "uniform")
    page.get_by_text("Change its values").click()
    page.get_by_role("button", name="Start a new case").click()
    settle(page)
    page.get_by_label("<i>left word", exact=True).fill(markup)
    page.keyboard.press("Tab")
    assert texts(page, ".answer strong") == ["<b>a</b>"]
    assert not page.locator("main img:not(.cm-widgetBuffer), main b, main i").count()


def test_many_cases_get_a_sample_first_and_long_work_is_dropped(explore, tmp_path):
    draw = random.Random(0).randrange
    rows = (f"{(a := draw(5))},{draw(500)},{draw(500)},{'xy'[a % 2]}\n" for _ in range(6000))
    (tmp_path / "many.csv").write_text("a,b,c,class\n" + "".join(rows))
    (tmp_path / "slow.py").write_text(SLOW_PLUGIN)
    page = explore("many.csv", "--plugin", "slow.py", "--folds", 5, "-e", "keep(b)")
    write_plan(page, "slow(1000)")
    expect(page.locator("#score .sample")).to_contain_text("2,000 of 6,000", timeout=60_000)
    expect(page.locator("#score progress")).to_be_visible()
    write_plan(page, "keep(a)")
    assert scores(page)[1] == "100.0" and not page.locator("#score .sample").count()
    page.process.send_signal(signal.SIGINT)
    assert page.process.wait(60) == 130


def test_it_answers_only_its_own_page(explore):
    address = urlsplit(explore(ROOT / "examples/plurals.csv").url)

    def status(method, path, **headers):
        link = http.client.HTTPConnection("127.0.0.1", address.port)
        link.request(method, path, "{}", {"Content-Type": "application/json", **headers})
        with contextlib.closing(link):
            return link.getresponse().status

    start = f"{address.path}start"
    assert address.hostname == "127.0.0.1"
    assert status("GET", address.path) == status("POST", start, Origin=f"http://{address.netloc}") == 200
    assert status("GET", "/") == status("GET", "/wrong/") == status("POST", "/wrong/start") == 403
    assert status("POST", start, Host="example.org") == 400
    assert {
        status("POST", start, Origin=other) for other in ("http://example.org", "http://127.0.0.1:1")
    } == {403}
