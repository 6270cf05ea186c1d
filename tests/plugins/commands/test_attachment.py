import json
from pathlib import Path

import pytest

from treebanks import relative

ITEMS = Path(__file__).parents[3] / "examples/attachment"
ENGLISH = "I/PRON met/VERB.F the/DET {}son/NOUN of/ADP the/DET {}judge/NOUN who/PRON"
SPANISH = "Vi/VERB.F a/ADP el/DET *hijo/NOUN de/ADP el/DET juez/NOUN que/PRON"
BOTH = [ITEMS / "en.conllu", ITEMS / "es.conllu", "--train", "en", "--train", "es"]
BOTH += ["--language", "en", "--language", "es", "-e", "r2l -> knn(k=9)"]


@pytest.fixture(autouse=True)
def treebanks(tmp_path):
    low, high = (relative(ENGLISH.format(*marks), {"who"}) for marks in (("", "*"), ("*", "")))
    (tmp_path / "en").write_text(low * 3 + high)
    (tmp_path / "es").write_text(relative(SPANISH, {"que"}))


def test_the_shares_are_those_of_each_languages_own_cases(cli):
    found = {one["id"]: one for one in json.loads(cli("attachment", *BOTH, "--json").out)}
    assert found["en1:9"]["sites"] == {"low": "colonel", "high": "daughter"}
    assert found["en1:9"]["shares"] == {"low": 0.75, "high": 0.25, "other": 0, "none": 0}
    assert found["es1:10"]["shares"] == {"low": 0, "high": 1, "other": 0, "none": 0}


def test_the_table_and_the_plot(cli, tmp_path):
    table = cli("attachment", *BOTH, "--sites", 3, "--plot", "p.svg").out
    assert "75% 25% 0% 0% 0% colonel, daughter, journalist (en1:9)" in " ".join(table.split())
    drawn = (tmp_path / "p.svg").read_text()
    assert all(f">{text}<" in drawn for text in ("75", "100", "middle", "es: r2l -&gt; knn(k=9)"))


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--train", "en"], "one of each"), (["--words", "zzz"], "no cases"), (["--plot", "p"], "png")],
)
def test_misuse_is_explained(cli, more, cause):
    assert cause in cli("attachment", *BOTH, *more, code=2).err


def test_the_highest_of_too_few_sites_is_high(cli, tmp_path):
    (tmp_path / "items").write_text(relative(SPANISH, {"que"}))
    arguments = "items", "--train", "es", "--language", "es", "--sites", "3", "-e", "recommended | top(30)"
    (found,) = json.loads(cli("attachment", *arguments, "--json").out)
    assert found["sites"] == {"low": "juez", "high": "hijo"}
