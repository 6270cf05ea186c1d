"""Token files as people have them: numbered, with comments, with more columns, in any scheme of spans."""

import shutil
from pathlib import Path

import pytest

from biasengine import Model, read_cases

SENTENCES = ["Anna Maria Berg left Oslo", "Omar saw New York City", "Mia Lund likes Rome"]
WORDS = " ".join(SENTENCES).lower().split()
KINDS = [{"P": "PER", "L": "LOC"}.get(kind) for kind in "PPP.LP.LLLPP.L"]
MARKS = {
    **{"bio": "BIIOBBOBIIBIOB", "bioes": "BIEOSSOBIEBEOS", "bilou": "BILOUUOBILBLOU"},
    **{"bmes": "BMEOSSOBMEBEOS", "ioe2": "IIEOEEOIIEIEOE"},
}


def labels(scheme="bio", shape="{}-{}"):
    return [m if m == "O" else shape.format(m, kind) for m, kind in zip(MARKS[scheme], KINDS, strict=True)]


def write(name, *columns, line="{word} {0}", before="", start=1):
    rows, text = zip(*columns, strict=True), ""
    for sentence in SENTENCES:
        lines = [line.format(*next(rows), word=w, n=n) for n, w in enumerate(sentence.split(), start)]
        text += before + "\n".join(lines) + "\n\n"
    Path(name).write_text(text, "utf-8")
    return name


def read(name, **options):
    cases = read_cases(name, task="sequence", **options)
    return cases.batch.column("word").tolist(), [case.class_ for case in cases]


def fit(cli, name, *options):
    cli("fit", name, "--task", "sequence", "-e", "keep(word)", "-o", "model", *options)


@pytest.mark.parametrize("start", [0, 1])
def test_a_column_that_counts_is_no_word(cli, start):
    assert read(write("a", labels(), line="{n} {word} {0}", start=start)) == (WORDS, labels())
    fit(cli, "a")
    for text in "1 Omar\n2 saw\n", "Omar\nsaw\n":
        assert cli("predict", "model", "-", stdin=text).out.split("\n")[0].endswith("Omar B-PER")


def test_class_and_ignore_choose_among_the_columns(cli):
    write("a", labels(), list("abcdefghijklmn"), line="{word} {0} {1}")
    assert read("a")[1] == list("abcdefghijklmn")
    assert read("a", class_="2")[1] == read("a", ignore=["3"])[1] == labels()


def test_a_second_column_of_the_same_spans_is_neither_class_nor_feature(cli):
    inner = ["B-PER" if word == "berg" else "O" for word in WORDS]
    assert read(write("a", labels(), inner, line="{word} {0} {1}")) == (WORDS, labels())
    assert not [name for name in read_cases("a", task="sequence").batch.names if "column" in name]
    write("b", labels(), labels(), line="{word} {0} {1}")
    assert "--class" in cli("fit", "b", "--task", "sequence", "-o", "model", code=2).err


@pytest.mark.parametrize("comment", ["# sent_id = 1\n", "# id\n", "#id=3\n# text = a b\n", "# 12\n"])
@pytest.mark.parametrize("line", ["{word} {0}", "{word}\t{0}", "{word} a b {0}"])
def test_comments_are_skipped_and_written_back(cli, comment, line):
    assert read(write("a", labels(), before=comment, line=line)) == (WORDS, labels())
    fit(cli, "a")
    assert cli("predict", "model", "a").out.count(comment) == 3


@pytest.mark.parametrize("word", ["#nlp", "#"])
def test_a_hashtag_stays_a_token(cli, word):
    assert read(write("a", labels(), before=f"{word} O\n"))[0].count(word) == 3


@pytest.mark.parametrize("scheme", MARKS)
@pytest.mark.parametrize("shape", ["{}-{}", "{1}-{0}"])
def test_every_scheme_is_scored_by_span_and_comes_out_well_formed(cli, scheme, shape):
    write("a", labels(scheme, shape))
    assert "span" in cli("eval", "a", "--task", "sequence", "-e", "keep(word)", "--folds", "3").out
    fit(cli, "a")
    assert cli("predict", "model", "a").out.split()[2::3] == labels(scheme, shape)
    single = labels(scheme, shape)[5]
    answers = cli("predict", "model", "-", stdin="Maria\nleft\nBerg\nleft\nAnna\n").out
    assert answers.split()[1::2] == [single, "O", single, "O", single]


def test_ends_that_are_marked_only_between_like_spans_stay_so(cli):
    text = "Anna I-PER\nBerg E-PER\nOmar I-PER\nleft O\nOslo I-LOC\n"
    Path("a").write_text(text)
    fit(cli, "a")
    assert cli("predict", "model", "a").out.split()[2::3] == text.split()[1::2]
    assert cli("predict", "model", "-", stdin="Berg\nleft\n").out == "Berg I-PER\nleft O\n"


def test_an_earlier_model_keeps_its_columns(cli):
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "models-2" / "sequence.model", "model")
    sample = Model.load("model").sample
    width = sample.provenance.options["notes"]["token-columns"]
    write("a", labels(), line="{n}" + " {word}" * (width - 2) + " {0}")
    assert read_cases("a", like=sample).batch.column("word").tolist()[:2] == ["1", "2"]
