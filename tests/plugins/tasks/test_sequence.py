import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from biasengine import Model, read_cases
from biasengine.plugin import Expected, Source, Symbols
from biasengine_plugins.tagging import spans
from biasengine_plugins.text.formats import tokens

TRAINING = """-DOCSTART- -X- O

Anna NP B-PER
Berg NP I-PER
left V O
Oslo NP B-LOC

in P O
New NP B-LOC
York NP I-LOC
<utt>
-DOCSTART- -X- O
Omar NP B-PER
left V O
"""


def write(name, text):
    Path(name).write_text(text, "utf-8", newline="")
    return name


def last_column(text):
    return [line.split()[-1] for line in text.splitlines() if line]


@pytest.fixture
def model(cli):
    cli("fit", write("train.txt", TRAINING), "--task", "sequence", "-e", "keep(word)", "-o", "model")
    return "model"


def test_a_case_has_its_window_columns_and_earlier_labels_with_positions(cli):
    cases = read_cases(write("a.conll", TRAINING), task="sequence")
    assert cases.ids() == ["1:1", "1:2", "1:3", "1:4", "2:1", "2:2", "2:3", "3:1", "3:2"]
    assert cases.carry("document").distinct()[1].tolist() in ([0] * 7 + [1] * 2, [1] * 7 + [0] * 2)
    assert cases[6].features.items() >= {
        **{"word": "york", "shape": "Xx", "pattern": "Xxxx", "suffix2": "rk", "prev2": "in", "column2": "NP"},
        **{"prev1-tag": "B-LOC", "prev2-tag": "O", "name": "… york", "name-before": "in", "name-size": "1+0"},
    }.items()  # fmt: skip
    assert cases[6].features["next1"] is None
    names = "suffix2", "prev1-column2", "prev2-tag", "name"
    assert [cases[6].positions.get(name) for name in names] == [0, 1, 2, None]


def test_each_line_comes_back_with_one_more_column_and_the_breaks_stay(cli, model):
    text = "\n-DOCSTART- -X-\nNew NP\nYork\tNP\n<utt>\n\n\nOmar  NP \nleft V"
    answered = "\n-DOCSTART- -X-\nNew NP B-LOC\nYork\tNP\tI-LOC\n<utt>\n\n\nOmar  NP B-PER\nleft V O\n"
    assert cli("predict", model, write("in", text)).out == answered
    assert cli("predict", model, "-", stdin=text).out == answered
    assert cli("predict", model, "-", "--proba", stdin="Oslo NP O\n").out == "Oslo NP O B-LOC 1.000\n"
    assert cli("predict", model, write("empty", "")).out == ""


def test_the_files_labels_reach_no_feature(cli):
    write("train", "a A\nx AFTER-A\n\nb B\nx AFTER-B\n")
    cli("fit", "train", "--task", "sequence", "-e", "keep(word, prev1-tag)", "-o", "model")
    assert last_column(cli("predict", "model", "-", stdin="a B\nx AFTER-B\n").out) == ["A", "AFTER-A"]


def test_copies_of_a_sentence_with_other_features_have_their_own_earlier_labels(cli):
    text = "w p A\nx - AFTER-A\n\nw q B\nx - AFTER-B\n"
    cli("fit", write("train", text), "--task", "sequence", "-e", "keep(column2, prev1-tag)", "-o", "model")
    assert last_column(cli("predict", "model", "train").out) == last_column(text)


def test_a_long_sentence_is_tagged_as_if_word_by_word(cli):
    """Each label depends on all the words before it, and so on every stretch that was begun too early."""
    draw, lines, odd = random.Random(0), [], False
    for _ in range(80):
        odd ^= (word := draw.choice("ab")) == "a"
        lines.append(f"{word} {'odd' if odd else 'even'}\n")
    text = "".join(lines)
    cli("fit", write("train", text), "--task", "sequence", "-e", "keep(word, prev1-tag)", "-o", "model")
    assert last_column(cli("predict", "model", "train").out) == last_column(text)


@pytest.mark.parametrize("learner", ["knn", "igtree"])
def test_bio_labels_come_out_well_formed(cli, learner):
    cli("fit", write("a", TRAINING), "--task", "sequence", "-e", f"keep(word) -> {learner}", "-o", "model")
    text = "York NP\nBerg NP\nBerg NP\nleft V\nYork NP\n"
    expected = ["B-LOC", "B-PER", "I-PER", "O", "B-LOC"]
    assert last_column(cli("predict", "model", "-", stdin=text).out) == expected
    records = map(json.loads, cli("predict", "model", "-", "--json", stdin=text).out.splitlines())
    assert [(one["prediction"], "I-LOC" in one["votes"]) for one in records] == [(e, False) for e in expected]


@pytest.mark.parametrize(("other", "expected"), [("O", "B"), ("NOUN", "I")])
def test_a_bare_i_goes_on_with_a_span_only_among_bio_labels(cli, other, expected):
    cli("fit", write("a", f"a B\nb I\nc {other}\n"), "--task", "sequence", "-e", "keep(word)", "-o", "model")
    assert cli("predict", "model", "-", stdin="b\n").out == f"b {expected}\n"


def test_a_span_that_begins_with_i_is_read_as_bio(cli):
    cases = read_cases(write("a", "a I-X\nb I-X\nc B-X\nd I-Y\n\ne I-Y\n"), task="sequence")
    assert [case.class_ for case in cases] == ["B-X", "I-X", "B-X", "B-Y", "B-Y"]


def test_eval_scores_spans_and_only_spans(cli):
    write("test", "Anna NP B-PER\nBerg NP B-PER\n\nin P O\nOslo NP B-LOC\n")
    options = "--task", "sequence", "-e", "keep(word)", "--json"
    scores = json.loads(cli("eval", write("a", TRAINING), "--test", "test", *options).out)["results"][0][
        "scores"
    ]
    assert [scores[f"span_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(
        [1 / 2, 1 / 3, 0.4]
    )
    assert "span_f1" not in cli("eval", write("b", "a X\n\nb O\n"), "--folds", 2, *options).out


LABELS = st.sampled_from(["O", "B-X", "I-X", "B-Y", "I-Y", "E-X", "S-X", "I-X-Y", "B", "I"])


@given(st.lists(st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=8), min_size=1, max_size=4))
def test_spans_are_those_of_seqeval(sentences):
    entities = pytest.importorskip("seqeval.metrics.sequence_labeling").get_entities
    sides = [[[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)]
    true, found = (set(entities(side)) for side in sides)
    first = np.array([place == 0 for sentence in sentences for place in range(len(sentence))])
    counts = spans.counts(*(Symbols.of([label for one in side for label in one]) for side in sides), first)
    assert [count.sum() for count in counts] == [len(true & found), len(true), len(found)]


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("fit", "a O\nb N O\nc O\nd O\n", "line 2: this line has 3 columns, and the others have 2"),
        ("fit", "a,O\nb,O\n", "line 1: has one column"),
        ("fit", "\n<utt>\n", "no cases"),
        ("fit", "a O\n" * 10_001, "line 10001: the sentence has more than the limit of 10,000 tokens"),
        ("fit", '"a"\t"O"\n', "has every value in quotation marks"),
        ("fit", "a " * 101, "has 101 columns, and the limit is 100"),
        ("predict", "\nAnna\n", "line 2: has 1 column, and the training file has 3 with its label"),
        ("predict", "a N O\nb N\nc N O\n", "line 2: this line has 2 columns"),
    ],
    ids=range(8),
)
def test_bad_input_names_its_line_and_cause(cli, model, command, text, message):
    arguments = [model, "bad"] if command == "predict" else ["bad", "--task", "sequence", "-o", "other"]
    write("bad", text)
    assert message in cli(command, *arguments, code=2).err


def test_labels_in_the_place_of_a_feature_are_refused(cli, model):
    assert "holds labels" in cli("predict", model, "-", stdin="Anna B-PER\nleft O\n", code=2).err


def test_between_tabs_a_word_may_hold_a_space_and_a_feature_be_empty(cli):
    cases = read_cases(
        write("a.tsv", "\ufeffNew York\tN\tLOC\r\nLe Havre\tN\tLOC\r\nis\t\tO\r\n"), task="sequence"
    )
    assert [(case.features["form"], case.features.get("column2")) for case in cases] == [
        *(("New York", "N"), ("Le Havre", "N"), ("is", None))
    ]


def test_a_file_is_read_in_parts_of_whole_sentences(cli, monkeypatch):
    whole = read_cases(write("a", TRAINING), task="sequence")
    monkeypatch.setattr(tokens, "LINES_IN_A_PART", 3)
    assert [part.lengths for part in tokens.TokenLines().read(Source("a"), Expected())] == [[4], [3], [2]]
    assert list(read_cases("a", task="sequence")) == list(whole)


def test_the_recommended_plan_finds_new_names_by_their_context(cli):
    draw = random.Random(0)

    def sentences(count):
        names = ("".join(draw.choices("bdgaeiou", k=6)).title() for _ in range(count))
        frames = (
            "Mr O\n{} B-PER\nleft O\n\n",
            "we O\nwent O\nto O\nSan B-LOC\n{} I-LOC\n\n",
            "{} B-ORG\nInc I-ORG\n\n",
        )
        return "".join(draw.choice(frames).format(name) for name in names)

    training = read_cases(write("train", sentences(100)), task="sequence")
    test = read_cases(write("test", sentences(20)), like=training)
    assert Model().fit(training).predict(test).predictions.tolist() == [case.class_ for case in test]
