"""Runs the examples of the manual.

A `console` fence is run, and what it shows must occur in the output, in order; a line `...` skips.
A `python` fence is run as a script. A fence with `title=NAME` is written to that file. No other is run.
"""

import doctest
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools import api_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


def run(command, folder, **more):
    # `pip install` goes to a folder of the page's own, and never to an index.
    site = str(folder / ".site")
    pip = {"PIP_TARGET": site, "PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, **pip, "PATH": path, "PYTHONPATH": site}
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **more,
    )


def run_console(body, folder):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
        done = run(["bash", "-o", "pipefail", "-c", command], folder, stdin=subprocess.DEVNULL)
        code = re.search(r"# exits (\d+)$", command)
        assert done.returncode in ([int(code[1])] if code else [0, 141]), f"{command}\n{done.stdout}"
        rest = squeezed(done.stdout)
        for piece in map(squeezed, re.split(r"^\s*\.\.\.\s*$", shown, flags=re.MULTILINE)):
            assert piece in rest, f"{command}\n{done.stdout}"
            rest = rest.partition(piece)[2] if piece else rest


def is_run(language, title, _):
    return title or language in ("console", "python")


@pytest.mark.skipif(os.name != "posix", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if any(is_run(*f) for f in FENCE.findall(p.read_text("utf-8")))],
    ids=lambda p: p.name,
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, title, body in FENCE.findall(page.read_text("utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(exist_ok=True)
            (tmp_path / title).write_text(body, "utf-8")
        elif language == "console":
            run_console(body, tmp_path)
        elif language == "python":
            done = run([sys.executable, "-"], tmp_path, input=body)
            assert done.returncode == 0, f"{body}\n{done.stdout}"


def test_the_parser_loop_learns_from_its_first_case(tmp_path):
    shown = squeezed(run([sys.executable, ROOT / "examples" / "parser_loop.py"], tmp_path).stdout)
    assert "hardliners do-pp1 wrong the default rule sponsor do right like hardliners" in shown


def test_the_reference_is_what_the_registry_says(cli):
    assert (ROOT / "docs" / "biases.md").read_text("utf-8") == cli("plugins", "--markdown").out, (
        "run `make docs`"
    )


def test_the_references_are_what_the_docstrings_say():
    for file, text in api_reference.pages().items():
        assert file.read_text("utf-8") == text, "run `make docs`"


def modules_with_examples():
    for top, package in (ROOT, "biasengine"), (ROOT / "plugins", "biasengine_plugins"):
        for file in sorted((top / package).rglob("*.py")):
            if ">>> " in file.read_text("utf-8"):
                yield ".".join(file.relative_to(top).with_suffix("").parts)


@pytest.mark.parametrize("module", list(modules_with_examples()))
def test_the_examples_in_docstrings_run(module, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(module), optionflags=doctest.ELLIPSIS)
    assert result.attempted and not result.failed


def test_the_site_builds_and_its_search_knows_every_page(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", tmp_path], cwd=ROOT, check=True
    )
    index = json.loads((tmp_path / "search" / "search_index.json").read_text("utf-8"))
    found = {entry["location"].partition(".")[0] for entry in index["docs"]}
    assert found == {"index", *(page.stem for page in PAGES[1:])}
    assert not [page.name for page in tmp_path.glob("*.html") if "```" in page.read_text("utf-8")]


def test_the_manual_is_short():
    written = [page for page in PAGES if page.name != "biases.md" and "-reference" not in page.name]
    assert sum(len(page.read_text("utf-8").split()) for page in written) < 27_000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text("utf-8"))
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text("utf-8")
