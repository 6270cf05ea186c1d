from pathlib import Path

import pytest

from biasengine import InputError
from biasengine_plugins.parser.language import load_language
from biasengine_plugins.parser.lexicon import load_lexicon
from treebanks import relative, treebank

WORDNET = Path("/usr/share/wordnet")


def classes(text, path=None):
    lexicon = load_lexicon(path, load_language("en"))
    return [lexicon.semantic_class(word) for word in treebank(text).sentences[0].words]


def test_classes_come_from_the_list_the_ending_and_the_shape():
    found = classes("colonel/NOUN flautist/NOUN fist/NOUN Zog/PROPN 7/NUM it/PRON runs/VERB")
    assert found == ["human", "human", "entity", "name", "number", "pronoun", "exists"]


@pytest.mark.parametrize("table", ["Fist\tbody\n", "# mine\n\nfist, body\r\n", '\ufeff"fist" body'])
def test_a_table_gives_classes(tmp_path, table):
    (tmp_path / "t").write_text(table, "utf-8")
    assert classes("fist/NOUN", tmp_path / "t") == ["body"]


@pytest.mark.parametrize(("table", "cause"), [("a x\nb\n", "has 1 values"), ("a x\nA y\n", "already has")])
def test_a_faulty_table_is_refused(tmp_path, table, cause):
    (tmp_path / "t").write_text(table)
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        load_lexicon(tmp_path / "t", load_language("en"))


def test_a_folder_must_be_wordnets(tmp_path):
    with pytest.raises(InputError, match=r"no `index\.noun`"):
        load_lexicon(tmp_path, load_language("en"))


@pytest.mark.skipif(not WORDNET.is_dir(), reason="WordNet is not installed")
def test_wordnet_gives_the_first_senses_supersense():
    assert classes("plumber/NOUN fist/NOUN", WORDNET) == ["human", "body"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("head: first\nwh_word: der", "line 2: .*no key `wh_word`"),
        ("head: first\nhead: last", "line 2: `head` is given twice"),
        ("head: middle", "cannot have this value"),
        ("classes: [a]", "must be a mapping"),
        ("wh_words: {a: b}", "list of words"),
        ("classes: {a: x, b: x}", "also under `a`"),
        ("wh_words: [a", "not YAML"),
        ("", "empty"),
    ],
)
def test_a_faulty_language_file_is_refused(tmp_path, text, cause):
    (tmp_path / "l.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_language(str(tmp_path / "l.yaml"))


def test_an_unknown_language_lists_the_shipped_ones():
    with pytest.raises(InputError, match="en, es, fr"):
        load_language("de")


def test_a_model_remembers_a_language_file(cli, tmp_path, monkeypatch):
    (tmp_path / "nl.yaml").write_text("wh_words: [Die, no]")
    (tmp_path / "nl.conllu").write_text(relative("de/DET *man/NOUN in/ADP Gent/PROPN die/PRON", {"die"}))
    cli("fit", "nl.conllu", "--task", "relpron", "--language", "nl.yaml", "-e", "r2l", "-o", "m")
    monkeypatch.chdir(tmp_path.parent)
    assert "Antecedent=2" in cli("predict", tmp_path / "m", tmp_path / "nl.conllu").out
