import ast
import importlib
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def source_files():
    """Each file of the packages, under the name that it has when installed."""
    for package, folder in SETUP["package-dir"].items():
        for file in (ROOT / folder).rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                yield f"{package.replace('.', '/')}/{file.relative_to(ROOT / folder).as_posix()}"


def pip_install(target, *what):
    flags = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, *what], check=True)


def test_every_subpackage_is_listed():
    found = {name.rpartition("/")[0].replace("/", ".") for name in source_files() if name.endswith(".py")}
    assert {name for name in found if ".examples." not in name} == set(SETUP["packages"])


def test_no_folder_has_more_than_twenty_modules():
    folders = Counter(name.rpartition("/")[0] for name in source_files() if name.endswith(".py"))
    assert not {folder: count for folder, count in folders.items() if count > 20 and "/biases" not in folder}


def test_a_wheel_built_from_the_sdist_has_every_file_and_runs_the_demo(tmp_path):
    copy = tmp_path / "source"
    for folder in SETUP["package-dir"].values():
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation"], cwd=copy, check=True, capture_output=True
    )
    (wheel,) = copy.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert set(source_files()) <= set(archive.namelist())
        archive.extractall(tmp_path / "site")
    code = "import biasengine.cli.main as m; print(m.__file__); m.main()"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output(
        [sys.executable, "-c", code, "demo"], cwd=tmp_path, env=environment, text=True
    )
    assert out.startswith(str(tmp_path / "site"))
    assert "default rule" in out
    copy_examples = [sys.executable, "-c", code, "demo", "--examples"]
    assert [subprocess.run(copy_examples, cwd=tmp_path, env=environment).returncode for _ in range(2)] == [
        0,
        2,
    ]
    for name in ("datives.csv", "attachment/es.conllu", "biasengine-primacy/pyproject.toml"):
        assert (tmp_path / "examples" / name).read_bytes() == (ROOT / "examples" / name).read_bytes()


def test_the_built_in_plugins_import_only_public_names():
    public = {
        name: importlib.import_module(name).__all__
        for name in ("biasengine", "biasengine.plugin", "biasengine.retrieval", "biasengine.store")
    }
    private = []
    for file in (ROOT / "plugins").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "biasengine":
                private += [
                    (file.name, a.name) for a in node.names if a.name not in public.get(node.module, ())
                ]
            elif isinstance(node, ast.Import):
                private += [
                    (file.name, a.name)
                    for a in node.names
                    if a.name.startswith("biasengine.") and a.name not in public
                ]
    assert not private


@pytest.mark.parametrize("phase", ["relabel", "weight", "discard", "case"])
def test_a_new_plugin_passes_its_own_tests(cli, phase):
    cli("plugins", "new", "my-bias", "--phase", phase)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "my-bias"], capture_output=True, text=True)
    assert f"{2 + (phase == 'relabel')} passed" in done.stdout, done.stdout
    assert "exists already" in cli("plugins", "new", "my-bias", code=2).err


@pytest.mark.parametrize("name", ["recency", "class", "2nd", "../out", "load"])
def test_a_new_plugin_needs_a_usable_name(cli, tmp_path, name):
    assert name in cli("plugins", "new", name, code=2).err
    assert not list(tmp_path.iterdir())


def test_the_example_plugins_install_and_work_together(examples):
    for name in ("primacy", "familiarity"):
        shutil.copytree(ROOT / "examples" / f"biasengine-{name}", examples / name)
    pip_install(examples / "site", examples / "primacy", examples / "familiarity")
    command = [sys.executable, "-m", "biasengine", "apply", "who.yaml", "-e", "familiarity(s) | primacy(4)"]
    out = subprocess.check_output(command, cwd=examples, env={**os.environ, "PYTHONPATH": "site"}, text=True)
    assert "s=entity 4, v=exists 2, do=human 1, do-pp1=entity 0.5, prev1=comma 1, s-seen=often 1" in out
