import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from biasengine import Model, evaluate, read_cases
from biasengine.plugin import Expected, Source
from biasengine_plugins.tagging import tagger as tagging
from biasengine_plugins.tagging.history import FEATURES
from biasengine_plugins.text.formats.conllu import Conllu

SENTENCES = Path(__file__).parents[3] / "examples" / "sentences.conllu"


def treebank(path, *sentences):
    """Write sentences of `form/TAG` words."""
    with Path(path).open("w", encoding="utf-8") as file:
        for sentence in sentences:
            for number, word in enumerate(sentence.split(), 1):
                form, _, tag = word.partition("/")
                print(number, form, "_", tag or "_", *"______", sep="\t", file=file)
            print(file=file)
    return path


def rows(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()]


@pytest.fixture(scope="module")
def cases():
    return read_cases(SENTENCES, task="pos")


@pytest.fixture(scope="module")
def tagger(cases, tmp_path_factory):
    path = tmp_path_factory.mktemp("pos") / "pos.model"
    Model().fit(cases).save(path)
    return path


def test_a_case_is_a_window_and_the_clause_so_far(tmp_path):
    tagged = "The/DET cook/NOUN put/VERB salt/NOUN in/ADP fish/NOUN soup/NOUN Today/NOUN ./PUNCT"
    cases = read_cases(treebank(tmp_path / "a.conllu", "Hi/INTJ", tagged), task="pos")
    assert (cases[8].id, cases[8].class_) == ("2:8", "NOUN")
    assert cases[8].features.items() >= {
        **{"word": "today", "form": "Today", "shape": "Xx", "suffix2": "ay", "prefix3": "tod"},
        **{"prev2": "fish", "prev1": "soup", "next1": ".", "prev1-tag": "NOUN"},
        **{"s": "cook", "v": "put", "do": "salt", "last": "soup", "last-type": "pp"},
    }.items()  # fmt: skip
    assert {cases[1].features.get(name) for name in ("prev1", *FEATURES)} == {None}
    assert [cases[8].positions.get(name) for name in ("word", "prev1-tag", "next2", "s")] == [0, 1, 2, None]


def test_a_verb_after_an_object_opens_a_clause(tmp_path):
    file = treebank(tmp_path / "a.conllu", "I/PRON think/VERB he/PRON left/VERB if/SCONJ so/ADV")
    clauses = [
        [case.features.get(name) for name in ("s", "v", "do")] for case in read_cases(file, task="pos")
    ]
    assert clauses[3:] == [["i", "think", "he"], ["he", "left", None], [None] * 3]


def test_the_tagger_goes_by_its_own_tags_and_not_by_the_files(tmp_path):
    training = read_cases(treebank(tmp_path / "a.conllu", "a/A x/AFTER-A", "b/B x/AFTER-B"), task="pos")
    test = read_cases(treebank(tmp_path / "b.conllu", "a/B x/AFTER-B"), like=training)
    assert test[1].features["prev1-tag"] == "B"
    (result,) = evaluate(training, "keep(word, prev1-tag)", test=test).results
    assert result.answers.predictions.tolist() == ["A", "AFTER-A"]


def test_no_stored_tag_of_a_problem_case_reaches_the_vote(cases):
    model = Model("base -> knn(k=5)").fit(cases.take(slice(100)))
    spoilt = replace(
        cases, batch=cases.batch.with_values(dict.fromkeys(FEATURES, cases.batch.column("word")))
    )
    honest, other = model.predict(cases), model.predict(spoilt)
    assert (honest.shares(model.classes) == other.shares(model.classes)).all()
    assert model.explain(cases, 204).rows[0].features == model.explain(spoilt, 204).rows[0].features


@pytest.mark.parametrize("protocol", [{"folds": 2}, {"leave_one_out": True}], ids=str)
def test_no_evaluation_lets_a_word_read_its_neighbours_tag(tmp_path, protocol):
    """Only the first word's tag, which nothing foretells, tells the second's."""
    pairs = [f"u{i}/{tag} x/AFTER-{tag}" for i, tag in enumerate("AB" * 10)]
    cases = read_cases(treebank(tmp_path / "a.conllu", *pairs), task="pos")
    (result,) = evaluate(cases, "keep(prev1-tag)", jobs=1, **protocol).results
    tags = result.answers.predictions.tolist()
    assert not result.right[::2].all()
    assert tags[1::2] == [f"AFTER-{tag}" for tag in tags[::2]]


def test_no_feature_of_an_unsolved_case_reads_the_annotation(cases, tmp_path):
    lines = [line.split("\t") for line in SENTENCES.read_text("utf-8").split("\n")]
    blind = ["\t".join(cells[:2] + ["_"] * 8 * (len(cells) > 1)) for cells in lines]
    (tmp_path / "blind.conllu").write_text("\n".join(blind), "utf-8")
    seen, unseen = (read_cases(f, like=cases, solved=False) for f in (SENTENCES, tmp_path / "blind.conllu"))
    assert (seen.batch.fingerprint == unseen.batch.fingerprint).all()


def test_the_order_of_cases_changes_no_vote(cases):
    order = np.random.default_rng(0).permutation(len(cases))
    model = Model().fit(cases)
    shuffled = Model().fit(cases.take(order)).predict(cases.take(order))
    assert (shuffled.shares(model.classes) == model.predict(cases).shares(model.classes)[order]).all()


def test_new_words_get_tags_lemmas_and_feats(cli, tagger):
    treebank("in.conllu", "The sailors greeted Ines , who had lifted the box .")
    words = {
        cells[1]: (cells[2], cells[3], cells[5]) for cells in rows(cli("predict", tagger, "in.conllu").out)
    }
    assert words["sailors"] == ("sailor", "NOUN", "Number=Plur")
    assert words["greeted"] == ("greet", "VERB", "Mood=Ind|Tense=Past|VerbForm=Fin")
    assert words["lifted"] == ("lift", "VERB", "Tense=Past|VerbForm=Part")
    assert words["The"] == ("the", "DET", "Definite=Def")


def test_only_the_tags_of_an_annotated_file_change(cli, tagger):
    text = SENTENCES.read_text("utf-8").replace("\tthe\tDET", "\tmine\tDET")
    Path("in.conllu").write_text(text.replace("\tDET\t", "\tX\t"), "utf-8")
    assert cli("predict", tagger, "in.conllu").out == text


def test_shares_and_json(cli, tagger):
    treebank("in.conllu", "She left .")
    shares = [cells[9].partition("=") for cells in rows(cli("predict", tagger, "in.conllu", "--proba").out)]
    records = [json.loads(line) for line in cli("predict", tagger, "in.conllu", "--json").out.splitlines()]
    assert [record["id"] for record in records] == ["1:1", "1:2", "1:3"]
    for (key, _, share), record in zip(shares, records, strict=True):
        votes = record["votes"]
        assert (key, share) == ("UposShare", f"{votes[record['prediction']] / sum(votes.values()):.3f}")


def test_added_cases_bring_their_lemmas(cli):
    cli("fit", SENTENCES, "--task", "pos", "-e", "keep(word)", "-o", "model")
    Path("more.conllu").write_text("1\tmice\tmouse\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n\n", "utf-8")
    cli("add", "model", "more.conllu")
    output = cli("predict", "model", treebank("in.conllu", "mice saw")).out
    assert [cells[2] for cells in rows(output)] == ["mouse", "see"]


def test_an_untagged_word_is_no_case_and_an_untagged_file_an_error(cli):
    assert read_cases(treebank("some.conllu", "a/X b c/Y"), task="pos").ids() == ["1:1", "1:3"]
    assert "no word has a UPOS tag" in cli("eval", treebank("no.conllu", "a b"), "--task", "pos", code=2).err


def test_the_lookup_baseline_gives_a_new_word_the_class_of_the_rarest(tmp_path):
    training = read_cases(treebank(tmp_path / "a.conllu", "a/DET a/DET a/X hat/NOUN"), task="pos")
    test = read_cases(treebank(tmp_path / "b.conllu", "a/DET cap/NOUN"), like=training)
    assert evaluate(training, "base", test=test).baselines["lookup"] == 1


def test_plain_text_goes_through_the_tagger_to_its_antecedents(cli, tagger):
    cli("fit", SENTENCES, "--task", "relpron", "-o", "who.model")
    Path("a.txt").write_text("Omar thanked the sailor who waved. She asked who had found the clock.", "utf-8")
    assert "--tagger" in cli("predict", "who.model", "a.txt", code=2).err
    answers = rows(cli("predict", "who.model", "a.txt", "--tagger", tagger).out)
    assert [cells[9] for cells in answers if cells[1] == "who"] == ["Antecedent=4", "Antecedent=none"]


def test_a_tagger_must_be_a_pos_model(cli):
    cli("fit", SENTENCES, "--task", "relpron", "-e", "base", "-o", "who.model")
    for path, message in (("who.model", "`relpron`, not a tagger"), ("absent", "cannot be read")):
        assert message in cli("predict", "who.model", SENTENCES, "--tagger", path, code=2).err


def test_real_text_by_the_scorer(cli, shared):
    train, test = (shared / f"corpora/ewt/en_ewt-ud-{part}.conllu" for part in ("dev", "test"))

    def score(*arguments):
        command = [sys.executable, shared / "score.py", *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    cli("fit", train, "--task", "pos", "-o", "model")
    Path("blind.conllu").write_text(score("blind", test, "--words-only"), "utf-8")
    Path("out.conllu").write_text(cli("predict", "model", "blind.conllu").out, "utf-8")
    assert float(score("pos", test, "out.conllu").split()[-1]) > 90  # a tenth of the usual training text


def test_fitting_for_other_tasks_tags_each_document_without_it(tmp_path, monkeypatch):
    """Each document has a word of its own, whose tag only that document tells."""
    monkeypatch.setattr(tagging, "_SURE_CASES_KEPT", 10)
    sentences = [f"the/DET w{i}/{'AB'[i % 2]} {'abcd'[j]} ./PUNCT" for i in range(100) for j in range(4)]
    (part,) = Conllu().read(Source(str(treebank(tmp_path / "a.conllu", *sentences))), Expected())
    for number, sentence in enumerate(part.sentences):
        sentence.document = str(number // 4)
        sentence.words[1].form = chr(0x4E00 + number // 4)
    before, model = part.conllu(), tagging.fit_tagger([part], Model(task="pos", jobs=1))

    def right(place):
        return np.mean([one.words[place].upos == one.words[place].column("upos") for one in part.sentences])

    assert (right(0), right(3), part.conllu()) == (1, 1, before)
    assert right(1) < 0.7
    assert all(sentence.words[2].upos for sentence in part.sentences)
    assert len(model) < 1000
    assert tagging.tag(part, model).predictions[::4].tolist() == ["DET"] * 400
