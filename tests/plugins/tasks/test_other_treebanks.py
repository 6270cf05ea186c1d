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


@pytest.mark.parametrize("relation", ["acl:relcl", "relcl", "rcmod", "RC", "mod@relcl"])
def test_relative_clauses_go_by_several_labels(cli, relation):
    cli("fit", write("a.conllu", sentence(BOY.format(relation))), "--task", "relpron", "-e", "r2l", "-o", "m")
    assert "\tAntecedent=2\n" in cli("predict", "m", "a.conllu").out


def test_a_treebank_without_any_antecedent_is_refused(tmp_path):
    bare, labelled = (write(tmp_path / f"{n}.conllu", sentence(BOY.format(n))) for n in ("acl", "relcl"))
    with pytest.raises(InputError, match="acl:relcl") as caught:
        read_cases(bare, task="relpron")
    assert caught.value.file == str(bare)
    training = read_cases(bare, labelled, task="relpron")
    assert [case.class_ for case in training] == ["none", "s"]
    assert len(read_cases(bare, like=training)) == 1


def test_a_preposition_may_head_its_phrase(tmp_path):
    text = "I/PRON/2/nsubj ate/VERB/0/ROOT fish/NOUN/2/dobj with/ADP/2/prep forks/NOUN/4/pobj"
    (case,) = read_cases(write(tmp_path / "a.conllu", sentence(text)), task="ppattach")
    assert case.class_ == "v"


def empty_node(id, brackets):
    return f"{id}\t_\t_\t_\t_\t_\t_\t_\t_\tEntity={brackets}\n"


def pilot(a="_", pilot="_", from_="_", oslo="_"):
    words = f"A/DET/2/det/{a} pilot/NOUN.s/3/nsubj/{pilot} came/VERB.F/0/root from/ADP/5/case/{from_}"
    return sentence(f"{words} Oslo/PROPN.s/2/nmod/{oslo}").replace("of2]", "/2]")


@pytest.mark.parametrize(
    "first",
    [
        pilot("Entity=(e1[1of2]-person", "Entity=e1[1of2])", "Entity=(e1[2of2]-person", "Entity=e1[2of2])"),
        empty_node("0.1", "(e1-person") + pilot(pilot="Entity=e1)"),
        pilot("Entity=(e1-person").replace("3\tcame", empty_node("2.1", "e1)") + "3\tcame"),
        pilot(pilot="Entity=(e1-person)").replace("4\tfrom", empty_node("3.1", "(e1-person)") + "4\tfrom"),
        sentence("Well/INTJ/0/root/Entity=(e1-person") + pilot(pilot="Entity=e1)"),
        sentence("Oslo/PROPN.s/0/root")
        + sentence("pilot/NOUN.s/0/root/Entity=(e1-person")
        + sentence("!/PUNCT/0/root/Entity=e1)"),
    ],
    ids=["discontinuous", "opens empty", "closes empty", "empty", "from a sentence", "into a sentence"],
)
def test_mentions_need_not_be_one_run_of_words(tmp_path, first):
    text = first + sentence("She/PRON.sf/2/nsubj/Entity=(e1-person) waved/VERB.F/0/root")
    (case,) = read_cases(write(tmp_path / "a.conllu", text), task="pronoun")
    assert [case.constituents[name]["lemma"] for name in case.options] == ["pilot"]


def test_a_language_file_that_has_changed_is_refused(cli):
    write("a.conllu", sentence(BOY.format("acl:relcl")))
    cli("fit", "a.conllu", "--task", "relpron", "--language", write("l.yaml", "wh_words: who"), "-o", "m")
    write("l.yaml", "# English\nwh_words: [who]")
    assert "changed" not in cli("predict", "m", "a.conllu").err
    write("l.yaml", "wh_words: wie")
    assert "l.yaml has changed" in cli("predict", "m", "a.conllu", code=2).err
    assert (
        "no word to resolve"
        in cli("predict", "m", "a.conllu", "--language", write("n.yaml", "wh_words: wie")).err
    )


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
