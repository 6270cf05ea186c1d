import conllu
import pytest

from biasengine import InputError
from biasengine_plugins.text.formats import conllu as format_
from biasengine_plugins.treebank import COLUMNS
from treebanks import parts, sentence

PLAIN = sentence("Dogs/NOUN.p/2/nsubj bark/VERB.F/0/root", "a") + sentence("Yes/INTJ/0/root", "b")
ODD = """# newdoc
# sent_id = 1
# a comment with no equals sign
1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_
1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_
2-2\tel\t_\t_\t_\t_\t_\t_\t_\t_
2\tel\tel\tDET\t_\tPronType=Art|Number=Sing\t3\tdet\t_\tZ=1|A
3\t10  000\xa0m\t_\tNUM\t_\t_\t0\troot\t_\t_
3.1\tes\tser\tAUX\t_\t_\t_\t_\t3:cop\t_

"""


def written(text):
    return "".join(part.conllu() for part in parts(text))


def test_ranges_empty_nodes_and_spaces_are_kept_but_are_no_words():
    (read,) = parts(ODD)[0].sentences
    assert [word.form for word in read.words] == ["de", "el", "10  000\xa0m"]
    assert read.starts_document
    assert written(ODD) == ODD


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.rstrip("\n"),
        PLAIN.replace("\n\n", "\n \t\n\n\n"),
        PLAIN.replace("_\n", "_\t\t\n"),
        "\n\n" + PLAIN,
        "\ufeff" + PLAIN.replace("\n\n#", "\n\n\ufeff#"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    assert written(saved) == PLAIN


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("Number=Plur", "Number", 2, "Name=Value"),
        ("Number=Plur", "Number=Plur|Number=Sing", 2, "twice"),
        ("\t", " ", 2, "10 columns"),
        ("\n\n", "\n", 5, "where 3 should come"),
        ("\t2\tnsubj", "\t9\tnsubj", 2, "has 2 words"),
        ("\t2\tnsubj", "\ttwo\tnsubj", 2, "HEAD is `two`"),
        ("bark\tbark", "\tbark", 3, "FORM is empty"),
    ],
)
def test_a_fault_is_told_with_file_and_line(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parts(PLAIN.replace(old, new))
    assert (raised.value.file, raised.value.line) == ("t.conllu", line)


def test_a_sentence_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 10,000 words"):
        parts(sentence("a/X " * 10_001))


def test_a_repeated_sent_id_gets_one_notice(caplog):
    parts(PLAIN * 3)
    assert caplog.text.count("given twice") == 1


def test_features_never_see_what_gives_the_answer_away():
    words = parts(sentence("who/PRON.sR Que/PRON.fpR"))[0].sentences[0].words
    assert [word.feats for word in words] == ["Number=Sing", ""]
    assert "PronType=Rel" in words[0].column("feats")


def test_an_answer_replaces_an_earlier_one_and_keeps_the_rest():
    word = parts(sentence("who/PRON/0/root/Antecedent=7|SpaceAfter=No"))[0].sentences[0].words[0]
    word.write_misc("Antecedent", "2")
    assert word.column("misc") == "SpaceAfter=No|Antecedent=2"


def test_parts_end_between_documents_unless_one_is_too_long(monkeypatch):
    monkeypatch.setattr(format_, "WORDS_IN_A_PART", 4)
    monkeypatch.setattr(format_, "WORDS_IN_A_DOCUMENT", 9)
    read = parts(f"# newdoc\n{PLAIN * 2}# newdoc\n{PLAIN * 4}")
    assert [(len(part.before), len(part.sentences)) for part in read] == [(0, 4), (0, 6), (6, 2)]


def test_a_real_treebank_reads_as_the_conllu_library_reads_it(shared):
    text = (shared / "corpora/es-pud/es_pud-ud-test.conllu").read_text("utf-8")
    ours = [[(w.form, w.upos, w.head) for w in s.words] for part in parts(text) for s in part.sentences]
    assert ours == [
        [(t["form"], t["upos"], t["head"]) for t in tokens if isinstance(t["id"], int)]
        for tokens in conllu.parse(text)
    ]
    assert written(text) == text


PLUS = """# global.columns = FORM NOTE:KIND HEAD UPOS
# sent_id = a
#\t*\t2\tSYM
bark\tx y\t0\tVERB

Yes\t_\t0\tINTJ

"""


def test_conllu_plus_is_read_by_its_columns_and_written_back_in_them():
    [part] = parts(PLUS)
    words = [(word.id, word.form, word.upos, word.head) for word in part.sentences[0].words]
    assert words == [(1, "#", "SYM", 2), (2, "bark", "VERB", 0)]
    assert part.conllu() == PLUS
    part.sentences[1].words[0].write("upos", "ADV")
    assert part.conllu() == PLUS.replace("INTJ", "ADV")


def test_conllu_plus_keeps_ranges_and_empty_nodes():
    rows = (line.split("\t") for line in ODD.split("\n"))
    text = "\n".join("\t".join(cells[::-1]) for cells in rows)
    text = f"# global.columns = {' '.join(reversed(COLUMNS)).upper()}\n{text}"
    assert [word.form for word in parts(text)[0].sentences[0].words] == ["de", "el", "10  000\xa0m"]
    assert written(text) == text


def test_conllu_plus_gains_a_column_only_for_answers_that_have_none():
    [part] = parts(PLUS)
    part.sentences[1].words[0].write_misc("Antecedent", "2")
    text = part.conllu()
    assert text.startswith(
        "# global.columns = FORM NOTE:KIND HEAD UPOS MISC\n# sent_id = a\n#\t*\t2\tSYM\t_\n"
    )
    assert parts(text)[0].sentences[1].words[0].misc("Antecedent") == "2"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [("FORM", "UPOS", 1, "lacks FORM"), ("x y\t", "", 4, "names 4 columns"), ("\t2", "\t7", 3, "HEAD is 7")],
)
def test_a_fault_in_conllu_plus_is_told_with_its_line(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parts(PLUS.replace(old, new))
    assert raised.value.line == line
