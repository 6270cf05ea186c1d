import json
import subprocess
import sys
from pathlib import Path

import pytest

from biasengine import InputError, read_cases

SENTENCES = Path(__file__).parents[3] / "examples" / "sentences.conllu"
# "Her old farm dog barked at Omar ."
WORDS = [
    ("Her", "she", "PRON", "Poss=Yes", 4, "Entity=(1-animal(2-person)", ""),
    ("old", "old", "ADJ", "_", 4, "", ""),
    ("farm", "farm", "NOUN", "_", 4, "", ""),
    ("dog", "dog", "NOUN", "_", 5, "Entity=1)", "Supersense=n.ANIMAL"),
    ("barked", "bark", "VERB", "_", 0, "", "Supersense=v.communication"),
    ("at", "at", "ADP", "_", 7, "", ""),
    ("Omar", "Omar", "PROPN", "_", 5, "Entity=(3-group(4-person)3)", "Supersense=n.PERSON"),
]
WORDNET = {
    "index.noun": "  1 A licence\ndog n 2 1 @ 2 0 00000003 00000004\nomar n 2 0 2 0 00000005 00000004\n",
    "data.noun": """00000001 03 n 01 entity 0 000 | a root
00000002 05 n 01 canine 0 001 @ 00000001 n 0000 | a gloss
00000003 05 n 01 dog 0 001 @ 00000002 n 0000 | a gloss
00000004 18 n 02 Dog 0 Omar 0 001 @i 00000001 n 0000 | a gloss
00000005 13 n 01 omar 0 001 @ 00000001 n 0000 | a gloss
""",
    "index.verb": "",
    "data.verb": "",
}


def annotated(path, kind):
    with Path(path).open("w", encoding="utf-8") as file:
        for number, (form, lemma, tag, feats, head, *misc) in enumerate(WORDS, 1):
            answer = dict(zip(("Entity", "Supersense"), misc, strict=True)).get(kind) or "_"
            print(
                number,
                form,
                lemma,
                tag,
                "_",
                feats,
                head if kind else "_",
                "dep",
                "_",
                answer,
                sep="\t",
                file=file,
            )
    return path


def classes(cases):
    return {case.features["form"]: case.class_ for case in cases}


def test_general_classes_belong_to_the_noun_that_heads_the_innermost_mention(tmp_path):
    cases = read_cases(annotated(tmp_path / "a.conllu", "Entity"), task="semclass")
    assert classes(cases) == {"dog": "animal", "Omar": "person"}
    assert cases[0].features.items() >= {
        **{"phrase-determiner": "she", "phrase-first": "old", "phrase-last": "dog", "phrase-size": "2+0"},
        **{"phrase-after": "bark", "right-verb": "bark", "right-noun": "omar", "next1-tag": "VERB"},
    }.items()  # fmt: skip
    assert [cases[1].features[name] for name in ("s", "v", "phrase-before")] == ["dog", "bark", "at"]


def test_specific_classes_are_for_verbs_too(cli):
    cli("fit", annotated("a.conllu", "Supersense"), "--task", "semclass", "-e", "base", "-o", "model")
    lines = cli("predict", "model", annotated("blind.conllu", None)).out.splitlines()
    written = [line.rpartition("\t")[2].removeprefix("SemClass=") for line in lines]
    assert written[3:7] == ["n.ANIMAL", "v.communication", "_", "n.PERSON"]
    records = cli("predict", "model", "blind.conllu", "--json").out.splitlines()
    assert [json.loads(record)["id"] for record in records] == ["1:3", "1:4", "1:5", "1:7"]


def test_general_classes_are_for_nouns_only(cli):
    cli("fit", SENTENCES, "--task", "semclass", "-o", "model")
    lines = cli("predict", "model", annotated("blind.conllu", None), "--proba").out.splitlines()
    assert [line.split("\t")[1] for line in lines if "SemClassShare=" in line] == ["farm", "dog", "Omar"]
    assert "SemClass=person" in lines[6]


def test_entity_types_are_not_mixed_with_supersenses(tmp_path):
    file = annotated(tmp_path / "a.conllu", "Entity")
    file.write_text(file.read_text().replace("\t0\tdep\t_\t_", "\t0\tdep\t_\tSupersense=v.communication"))
    cases = read_cases(file, task="semclass")
    assert (classes(cases), cases.provenance.task_state) == (
        {"dog": "animal", "Omar": "person"},
        {"verbs": False},
    )


@pytest.mark.parametrize("task", ["pos", "semclass"])
def test_input_without_words_comes_back_as_it_is(cli, task):
    cli("fit", SENTENCES, "--task", task, "-e", "base", "-o", "model")
    Path("empty.conllu").write_text("# a comment\n\n")
    assert cli("predict", "model", "empty.conllu").out == "# a comment\n\n"
    assert cli("predict", "model", "empty.conllu", "--json").out == ""


def test_no_feature_reads_the_tree_or_the_classes(tmp_path):
    solved = read_cases(annotated(tmp_path / "a.conllu", "Entity"), task="semclass")
    blind = read_cases(annotated(tmp_path / "b.conllu", None), like=solved, solved=False)
    assert solved.batch.fingerprint.tolist() == blind.batch.fingerprint[1:].tolist()


def test_a_file_without_classes_is_refused(tmp_path):
    with pytest.raises(InputError, match="`Entity=` or `Supersense=`"):
        read_cases(annotated(tmp_path / "a.conllu", None), task="semclass")


def test_wordnet_gives_senses_and_hypernyms(tmp_path):
    for name, text in WORDNET.items():
        (tmp_path / name).write_text(text)
    dog, omar = read_cases(annotated(tmp_path / "a.conllu", "Entity"), task="semclass", lexicon=tmp_path)
    names = "sense", "sense-second", "kind", "kind2", "kind2-second", "right-noun-sense"
    expected = ["animal", "person", "canine.animal", "dog.animal", "Dog.person", "person"]
    assert [dog.features[name] for name in names] == expected
    assert (omar.features["sense"], omar.features["sense-second"]) == ("person", "food")


def test_a_table_gives_senses(tmp_path):
    (tmp_path / "senses.tsv").write_text("dog\tpet\n")
    cases = read_cases(
        annotated(tmp_path / "a.conllu", "Entity"), task="semclass", lexicon=tmp_path / "senses.tsv"
    )
    assert cases[0].features["sense"] == cases[1].features["left-noun-sense"] == "pet"


def test_eval_counts_as_the_scorer_does(cli, shared):
    gold = shared / "corpora/gum/gum-dev.conllu"
    plan = "--task", "semclass", "-e", "keep(tag, category)"
    cli("fit", SENTENCES, *plan, "-o", "model")
    Path("out.conllu").write_text(cli("predict", "model", gold).out, "utf-8")
    report = json.loads(cli("eval", SENTENCES, *plan, "--test", gold, "--json").out)
    command = [sys.executable, shared / "score.py", "semclass", gold, "out.conllu"]
    scored = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert scored.startswith(f"{report['results'][0]['correct']} of {report['cases']}\n")
