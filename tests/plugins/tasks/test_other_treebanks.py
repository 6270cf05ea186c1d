"""Treebanks that are annotated otherwise than EWT and GUM."""

import json
from pathlib import Path

import pytest

from biasengine import InputError, read_cases
from treebanks import sentence

DOG = "the/DET/2/det/Entity=({} dog/NOUN/0/root/Entity={})"
BOY = "the/DET/2/det boy/NOUN/0/root who/PRON/4/nsubj/AntecedentShare=0.1 won/VERB.F/2/{}"


def write(path, text):
    Path(path).write_text(text, "utf-8")
    return path


@pytest.mark.parametrize(
    ("declared", "opening", "closing"),
    [
        ("", "7-animal", "7"),
        ("GRP-etype-infstat", "7-animal-new", "7"),
        ("eid-head-etype", "e7-2-animal", "e7"),
        ("entity-GRP", "animal-7", "7"),
        ("entity-GRP", "animal-7", "animal-7"),
    ],
)
def test_entities_are_read_as_declared(tmp_path, declared, opening, closing):
    text = f"# global.Entity = {declared}\n" * bool(declared) + sentence(DOG.format(opening, closing))
    (case,) = read_cases(write(tmp_path / "a.conllu", text), task="semclass")
    assert (case.features["word"], case.class_) == ("dog", "animal")


@pytest.mark.parametrize("task", ["semclass", "pronoun"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DOG.format("animal-7", "animal-7"), "global.Entity"),
        ("the/DET/_/_/Entity=(7-animal dog/NOUN/_/_/Entity=7)", "no tree"),
    ],
)
def test_entities_that_would_be_misread_are_refused(tmp_path, task, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read_cases(write(tmp_path / "a.conllu", sentence(text)), task=task)
    assert caught.value.file and caught.value.line == 1


def test_relative_clauses_without_their_subtype_get_a_notice(cli):
    for relation, told in ("acl", True), ("acl:relcl", False):
        file = write("a.conllu", sentence(BOY.format(relation)))
        assert ("no `acl:relcl`" in cli("fit", file, "--task", "relpron", "-e", "r2l", "-o", "m").err) == told
    assert "\tAntecedent=2\n" in cli("predict", "m", "a.conllu").out


def test_a_language_file_that_has_changed_gets_a_notice(cli):
    write("a.conllu", sentence(BOY.format("acl:relcl")))
    cli("fit", "a.conllu", "--task", "relpron", "--language", write("l.yaml", "wh_words: who"), "-o", "m")
    assert "changed" not in cli("predict", "m", "a.conllu").err
    write("l.yaml", "wh_words: wie")
    said = cli("predict", "m", "a.conllu").err
    assert "l.yaml has changed" in said and "no word to resolve" in said


def test_a_noun_that_the_tagger_misses_counts_as_wrong(cli):
    cli(
        "fit",
        write("t.conllu", sentence("dog/NOUN") + sentence("runs/VERB")),
        "--task",
        "pos",
        "-e",
        "base",
        "-o",
        "t",
    )
    nouns = "".join(sentence(f"{word}/NOUN/0/root/Entity=(1-thing)") for word in ("dog", "runs"))
    arguments = "eval", write("a.conllu", nouns), "--test", write("b.conllu", nouns), "--task", "semclass"
    for more, correct in ([], 2), (["--tagger", "t"], 1):
        found = json.loads(cli(*arguments, *more, "-e", "base", "--json").out)
        assert (found["cases"], found["results"][0]["correct"]) == (2, correct)
