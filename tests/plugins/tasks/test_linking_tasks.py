import json
import subprocess
import sys
from pathlib import Path

import pytest

from biasengine import InputError, Model, fit_pipeline, read_cases
from biasengine_plugins.parser.steps import Passage
from biasengine_plugins.text.formats import conllu
from biasengine_plugins.text.tasks.ppattach import Ppattach
from biasengine_plugins.text.tasks.pronoun import Pronoun
from biasengine_plugins.text.tasks.relpron import Relpron
from treebanks import parts, sentence, treebank

SAW = "I/PRON/2/nsubj saw/VERB.F/0/root"
HARDLINERS = (
    "It/PRON/4/nsubj was/AUX.F/4/cop the/DET/4/det men/NOUN/0/root in/ADP/6/case Zog/PROPN/4/nmod"
    " ,/PUNCT/9/punct who/PRON.R/9/nsubj won/VERB.F/4/acl:relcl"
)
COUPLE = f"{SAW} Al/PROPN/2/obj and/CCONJ/5/cc Bo/PROPN/3/conj who/PRON.R/7/nsubj won/VERB.F/3/acl:relcl"
STORY = (
    "Ann/PROPN.s/2/nsubj/Entity=(1-person) has/VERB.F/0/root dogs/NOUN.p/2/obj/Entity=(2-animal)",
    "It/PRON.s/2/expl rains/VERB.F/0/root",
    "She/PRON.sf/2/nsubj/Entity=(1-person) calls/VERB.F/0/root her/PRON.sf/4/nmod/Entity=(2-animal(1-person)"
    " dogs/NOUN.p/2/obj/Entity=2)",
)


def test_the_papers_case():
    (case,) = Relpron().extract(treebank(HARDLINERS), True)
    values = {name: long["value"] for name, long in case.constituents.items()}
    assert values == {"s": "pronoun", "v": "exists", "do": "entity", "do-pp1": "name"}
    assert case.context == {"prev1": "comma", "last-type": "pp", "last-class": "name"}
    assert (case.class_, case.id, case.constituents["do-pp1"]["prep"]) == ("do", "s1:8", "in")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (COUPLE, ("do+do-np1", "do-np1", "do")),
        (
            f"{SAW} dad/NOUN/2/obj ,/PUNCT/5/punct Bo/PROPN/3/appos who/PRON.R/7/nsubj won/VERB/3/acl:relcl",
            ("do-np1", "do"),
        ),
        (f"{SAW} who/PRON/4/nsubj won/VERB/2/ccomp", ("none",)),
        (f"{SAW} who/PRON.R/2/obj won/VERB/3/acl:relcl", ("none",)),
        (f"{SAW} men/NOUN/2/obj today/NOUN/2/obl who/PRON.R/6/nsubj won/VERB/3/acl:relcl", ()),
    ],
)
def test_classes_come_from_the_tree(text, options):
    assert Relpron().extract(treebank(text), True).classes[0] == options


def test_a_relative_pronoun_in_no_relative_clause_is_answered_but_not_scored():
    part = treebank(f"{SAW} who/PRON.R/2/obj")
    assert [len(Relpron().extract(part, solved)) for solved in (True, False)] == [0, 1]


def test_any_conjuncts_are_right_but_no_stranger_among_them():
    label = ("do+do-np1", "do-np1", "do")
    said = ["do", "do+do-np1", "do+s", "none"]
    assert [Relpron().correct(label, answer, True) for answer in said] == [True, True, False, False]


def test_the_two_yardsticks():
    part = treebank(
        f"{SAW} a/DET man/NOUN in/ADP town/NOUN who/PRON", f"{SAW} who/PRON", f"{SAW} it/PRON which/SCONJ"
    )
    task = Relpron()
    cases = task.extract(part, False)
    assert task.default(cases.batch, "").tolist() == ["do-pp1", "s", "none"]
    assert task.baselines(cases, cases)["rules"].tolist() == ["do", "none", "none"]


def test_words_are_matched_in_any_case_and_form():
    part = treebank("Who/X which/X cua\u0301l/X")
    assert Relpron(words="WHO, cuál").extract(part, False).ids() == ["s1:1", "s1:3"]
    with pytest.raises(InputError, match="names no word"):
        Relpron(words=",")


def test_a_conjunction_is_written_with_its_share():
    model = Model("r2l", task="relpron").fit(Relpron().extract(treebank(COUPLE), True))
    assert "\tAntecedent=3+5|AntecedentShare=1.000\n" in Relpron().write(treebank(COUPLE), model, True)


def test_a_preposition_is_attached_to_a_verb_or_a_noun():
    text = f"{SAW} men/NOUN/2/obj of/ADP/5/case Zog/PROPN/3/nmod at/ADP/7/case noon/NOUN/2/obl"
    assert [case.class_ for case in Ppattach().extract(treebank(text), True)] == ["do", "v"]
    fronted = treebank("At/ADP/2/case noon/NOUN/3/obl go/VERB/0/root")
    assert len(Ppattach().extract(fronted, True)) == 0


def test_a_pronoun_refers_to_any_earlier_mention_in_its_document():
    she, her = Pronoun().questions(Passage(treebank(*STORY), Pronoun().lexicon), True)
    assert [she.reference(option) for option in she.options] == ["s1:1"]
    assert [her.reference(option) for option in her.options] == ["1", "s1:1"]
    (apart,) = parts(sentence(STORY[0]) + "# newdoc\n" + sentence(STORY[2]))
    assert [focus.word.form for focus in Pronoun().questions(Passage(apart, Pronoun().lexicon), True)] == [
        "her"
    ]


def test_a_document_that_is_cut_gives_the_same_cases(monkeypatch):
    text = "".join(map(sentence, STORY))
    whole = list(Pronoun().extract(parts(text)[0], True))
    monkeypatch.setattr(conllu, "WORDS_IN_A_DOCUMENT", 5)
    _, second = parts(text)
    assert list(Pronoun().extract(second, True)) == whole


@pytest.mark.parametrize(
    ("task", "text", "cause"),
    [
        ("relpron", "who/PRON", "has no tree"),
        ("ppattach", "go/VERB to/ADP", "has no tree"),
        ("pronoun", "it/PRON/0/root", "Entity="),
        ("relpron", "who/_/0/root", "--tagger"),
    ],
)
def test_a_file_without_the_annotation_that_a_task_needs(cli, tmp_path, task, text, cause):
    (tmp_path / "t.conllu").write_text(sentence(text))
    assert cause in cli("eval", "t.conllu", "--task", task, code=2).err


@pytest.mark.parametrize(
    ("task", "language", "file"),
    [
        ("relpron", "en", "gum/gum-dev.conllu"),
        ("relpron", "es", "es-pud/es_pud-ud-test.conllu"),
        ("ppattach", "en", "gum/gum-dev.conllu"),
        ("pronoun", "en", "gum/gum-dev.conllu"),
    ],
)
def test_blinding_changes_no_answer_and_the_scorer_counts_as_eval_does(
    cli, tmp_path, shared, task, language, file
):
    def score(*arguments):
        command = [sys.executable, shared / "score.py", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    def answers(text):
        return [line.rpartition("\t")[2].rpartition("|")[2] for line in text.splitlines() if key in line]

    documents = (shared / "corpora" / file).read_text("utf-8").split("# newdoc")[1:]
    size = len(documents) // (3 if task == "relpron" else 10)
    for name, chosen in (("train", documents[:size]), ("test", documents[-size:])):
        (tmp_path / name).write_text("".join(f"# newdoc{text}" for text in chosen), "utf-8")
    key = "Attach=" if task == "ppattach" else "Antecedent="
    options = ["--task", task, "--language", language]
    cli("fit", "train", *options, "-o", "model")
    (tmp_path / "blind").write_text(score("blind", "test"), "utf-8")
    blind = cli("predict", "model", "blind").out
    assert answers(blind) == answers(cli("predict", "model", "test").out)

    (tmp_path / "predicted").write_text(blind, "utf-8")
    words = ["--words", ",".join(Relpron(language).language.wh_words)] if task == "relpron" else []
    found = json.loads(cli("eval", "train", "--test", "test", *options, "--json").out)
    counted = score(task, "test", "predicted", *words).splitlines()[0]
    assert counted == f"{found['results'][0]['correct']} of {found['cases']}"


def test_spanish_beats_the_default_rule(cli, shared):
    file = shared / "corpora/es-pud/es_pud-ud-test.conllu"
    found = json.loads(cli("eval", file, "--task", "relpron", "--language", "es", "--folds", 3, "--json").out)
    assert found["results"][0]["accuracy"] > found["baselines"]["default"] + 0.04


@pytest.mark.parametrize("task", ["relpron", "pronoun", "ppattach"])
def test_a_step_of_the_pipeline_is_the_task_in_another_variant(task):
    examples = Path(__file__).parents[3] / "examples"
    files = examples / "sentences.conllu", examples / "stories.conllu"
    step = fit_pipeline(*files, jobs=1).steps[task]
    cases = read_cases(files[task == "pronoun"], task=task, variant="pipeline")
    alone = Model.from_bytes(Model(jobs=1).fit(cases).to_bytes())
    assert step.options["variant"] == alone.options["variant"] == "pipeline"
    assert step.expression == alone.expression != Model(task=task).expression
    assert {name for name in cases.batch.names if name.startswith("focus")} <= set(step.cases.batch.names)
