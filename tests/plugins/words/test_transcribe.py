"""The task `transcribe`, on a made-up spelling: c is s before e or i, else k; x is k s; h is silent."""

import itertools
import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine import Model, read_cases
from biasengine_plugins.words.sounds.aligner import Aligner
from biasengine_plugins.words.tasks.transcribe import Transcribe

TASK = "--task", "transcribe"
NEW = {"cecax": "s e k a k s", "hocit": "o s i t", "taxico": "t a k s i k o"}


def said(word):
    return " ".join(re.sub("c(?=[ei])", "s", word).replace("c", "k").replace("x", "ks").replace("h", ""))


def words(count=150):
    syllables = list(map("".join, itertools.product("chtxm", "aeio")))
    every = ["".join(parts) for parts in itertools.product(syllables, syllables, ["", "t", "x", "ca", "ci"])]
    return [word for word in random.Random(0).sample(every, count) if word not in NEW]


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return name


@pytest.fixture
def lexicon(cli):
    write("new.txt", NEW)
    write("test.tsv", map("\t".join, NEW.items()))
    return write("lexicon.tsv", (f"{word}\t{said(word)}" for word in words()))


@pytest.fixture
def model(cli, lexicon):
    cli("fit", lexicon, *TASK, "-o", "model")
    return "model"


def test_a_stored_model_writes_a_lexicon_that_can_be_read_again(cli, model):
    assert cli("predict", model, "new.txt").out == Path("test.tsv").read_text()
    lines = [
        line.split("\t") for line in cli("predict", model, "new.txt", "--top", 2, "--proba").out.splitlines()
    ]
    assert [word for word, _, _ in lines] == [word for word in NEW for _ in range(2)]
    assert [symbols for _, _, symbols in lines[::2]] == list(NEW.values())
    assert float(lines[0][1]) > float(lines[1][1]) > 0


def test_an_unseen_letter_is_marked_everywhere(cli, model):
    asked = write("asked.txt", ["taxi", "taqi"])
    for more in [(), ("--top", 1)]:
        result = cli("predict", model, asked, *more)
        assert re.fullmatch("taxi\tt a k s i\ntaqi\tt a .*i\n", result.out)
        assert "taqi (q)" in result.err
        assert "taxi" not in result.err
        table = cli("predict", model, write("asked.csv", ["word", "taxi", "taqi"]), *more).out.splitlines()
        assert [row.split(",")[2] for row in table] == ["unseen", "", "q"]
    records = cli("predict", model, asked, "--json").out.splitlines()
    assert [json.loads(record)["unseen"] for record in records] == ["", "q"]


def test_explain_shows_the_stored_words_behind_each_sound(cli, model):
    rows = re.findall(
        r"^(\w) +(\S+(?: s)?) +[\d.]+  (\w+),", cli("explain", model, "new.txt", "--case", 1).out, re.M
    )
    assert [sound for _, sound, _ in rows] == ["s", "e", "k", "a", "k s"]
    assert all(letter in word and word in words() for letter, _, word in rows)
    assert re.search("c[ei]", rows[0][2])


def test_any_of_a_words_lines_is_right_and_errors_count_from_the_nearest(cli, lexicon):
    test = write("t.tsv", ["taxi\tt a x i", "cima\tk i m a", "taxi\tt a k s i", "cima\tk i m"])
    result = cli("eval", lexicon, *TASK, "--test", test, "--json", "--jobs", 1)
    (scores,) = json.loads(result.out)["results"]
    assert (scores["accuracy"], scores["scores"]["symbol_error_rate"]) == pytest.approx((1 / 2, 1 / 9))


def test_cmudict_is_read(cli):
    lines = [";;; a comment", "READ  R EH1 D", "READ(2)  R IY1 D", "#SIGN  S AY1 N", "paris P EH1 R # place"]
    cases = read_cases(write("cmudict.dict", lines), task="transcribe")
    assert [(case.text, case.options) for case in cases] == [
        ("READ", ("R EH1 D", "R IY1 D")),
        ("#SIGN", ("S AY1 N",)),
        ("paris", ("P EH1 R",)),
    ]


@pytest.mark.parametrize("line", ["cat\t", "cat", "\tk a t", "cat\tk ∅ t", "cat\tk a t\tnoun"])
def test_a_bad_pair_is_an_error_with_its_line(cli, line):
    bad = write("bad.tsv", ["ta\tt a", "", line])
    assert "bad.tsv, line 3" in cli("fit", bad, *TASK, "-o", "model", code=2).err


def test_a_header_is_never_stored_as_a_word(cli):
    assert len(read_cases(write("ipa.tsv", ["Word\tIPA", "ta\tt a"]), task="transcribe")) == 1
    other = write("other.tsv", ["word\tsaid", "ta\tt a"])
    assert "no column `pronunciation`" in cli("fit", other, *TASK, "-o", "model", code=2).err
    assert len(read_cases(other, task="transcribe", class_="said")) == 1
    assert len(read_cases(write("plain.tsv", ["word\tw o r d", "ta\tt a"]), task="transcribe")) == 2


def test_quotes_around_both_cells_are_no_symbols(cli):
    cases = read_cases(write("quoted.tsv", ['"cat"\t"k a t"', 'tat\t"t a t']), task="transcribe")
    assert [(case.text, case.options) for case in cases] == [("cat", ("k a t",)), ("tat", ('"t a t',))]


@pytest.mark.parametrize(
    ("layout", "cause"), [("{},{}", "comma"), ('"{}";"{}"', "semicolon"), ("{1}\t{0}", "the word first")]
)
def test_another_layout_is_refused(cli, layout, cause):
    other = write("other.txt", (layout.format(word, said(word)) for word in words(20)))
    assert cause in cli("fit", other, *TASK, "-o", "model", code=2).err


def test_a_pair_that_cannot_be_aligned_is_counted_and_still_recalled(cli, lexicon):
    more = write("more.tsv", ["x\te k s t a m"])
    assert "1 of 151 pronunciations cannot be aligned" in cli("fit", lexicon, more, *TASK, "-o", "model").err
    assert cli("predict", "model", write("x.txt", ["x"])).out == "x\te k s t a m\n"


@pytest.mark.parametrize(
    "plan",
    [
        "gain_ratio",
        "r2l | decay",
        "syllables | tier | word_shape | gain_ratio",
        "decay + word_start + focus(letter)*9 -> knn(metric=mvdm)",
        'derive(front = right1 in ["e", "i"], size = length(word)) | keep(letter, front)',
        "stored(length(word) > 4) | weigh(0.3 ** @distance) -> knn(k=3) -> best_sequence",
    ],
)
def test_biases_and_formulas_work_on_letters(cli, lexicon, plan):
    cli("fit", lexicon, *TASK, "-e", plan, "-o", "model")
    unseen = words(200)[150:]
    lines = cli("predict", "model", write("unseen.txt", unseen)).out.splitlines()
    assert sum(line == f"{word}\t{said(word)}" for word, line in zip(unseen, lines, strict=True)) > 20


def test_an_answer_that_an_earlier_stage_added_is_judged_as_a_sequence(lexicon):
    cases, word = read_cases(lexicon, task="transcribe"), words()[0]
    added = Model("decay -> recall -> best_sequence").fit(cases).classify(Transcribe().case(word))
    assert added.prediction == said(word)


def test_word_start_weighs_the_first_letters_wherever_they_stand(lexicon):
    model = Model("word_start(2)").fit(read_cases(lexicon, task="transcribe"))
    rows = model.explain(Transcribe().case("taxi")).rows
    doubled = [[(f.name, f.value) for f in row.features if f.weight == 2] for row in rows]
    assert doubled == [[(name, "t")] for name in ("letter", "left1", "left2", "left3")]


def test_words_can_be_added_and_removed(lexicon):
    model, case = Model("recommended").fit(read_cases(lexicon, task="transcribe")), Transcribe().case
    before = model.classify(case("taqi")).prediction
    ids = model.insert([case("qoqa", "kʷ o kʷ a"), case("qoqa", "kʷ u kʷ a")])
    assert model.classify(case("taqi")).prediction == "t a kʷ i" != before
    assert list(model.classify(case("Qoqa")).votes)[:2] == ["kʷ o kʷ a", "kʷ u kʷ a"]
    model.remove(ids)
    assert model.classify(case("taqi")).prediction == before


def test_an_answer_does_not_depend_on_the_other_words_asked(lexicon):
    model = Model("recommended").fit(read_cases(lexicon, task="transcribe"))
    cases = [Transcribe().case(word) for word in [*NEW, "q", "h", "mé ta"]]
    together = model.predict(cases)
    for place, case in enumerate(cases):
        assert model.predict([case]).votes(0) == together.votes(place)


def test_alignments_learned_on_a_sample_hold_for_a_rare_letter():
    pairs = [(tuple(word), tuple(said(word).split())) for word in words(1500)]
    rare = (tuple("xaqi"), ("k", "s", "a", "k", "w", "i"))
    assert Aligner.fit([*pairs, rare]).align([rare]) == [(("k", "s"), ("a",), ("k", "w"), ("i",))]


def test_the_prompt_answers_a_typed_word(cli, lexicon):
    assert "s e k a k s" in cli("run", "-", stdin=f'load "{lexicon}" task=transcribe\nask "cecax"\n').out


_UNITS = st.lists(st.sampled_from("abc"), min_size=1, max_size=7).map(tuple)


@settings(max_examples=30)
@given(st.lists(st.tuples(_UNITS, _UNITS), min_size=1, max_size=6))
def test_an_alignment_gives_every_symbol_to_one_letter_in_order(pairs):
    aligner = Aligner.fit(pairs[1:])
    for (letters, symbols), runs in zip(pairs, aligner.align(pairs), strict=True):
        assert (runs is None) == (len(symbols) > aligner.longest * len(letters))
        assert runs is None or (len(runs), sum(runs, ())) == (len(letters), symbols)


def test_short_pronunciations_without_spaces_are_refused(cli, tmp_path):
    (tmp_path / "l.tsv").write_text("cat\tkæt\nknot\tnɒt\nnab\tnæb\nship\tʃɪp\ntip\ttɪp\n", "utf-8")
    assert "has a space" in cli("fit", "l.tsv", "--task", "transcribe", "-o", "m", code=2).err


def test_eval_names_the_default_plan_as_fit_does(cli, tmp_path):
    (tmp_path / "l.tsv").write_text("cat\tk æ t\nnot\tn ɒ t\nnab\tn æ b\ntip\tt ɪ p\n", "utf-8")
    data = "l.tsv", "--task", "transcribe", "--json"
    fitted = json.loads(cli("fit", *data, "-o", "m").out)["expression"]
    assert json.loads(cli("eval", *data, "--folds", 2).out)["results"][0]["expression"] == fitted
    assert fitted.startswith("letters |")
