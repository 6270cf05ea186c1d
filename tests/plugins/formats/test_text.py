import pytest
from hypothesis import given
from hypothesis import strategies as st

from biasengine.plugin import Expected, InputError, Source
from biasengine_plugins.text.formats.text import Text


def read(text, language="en", solved=False):
    parts = Text(language).read(Source("a.txt", text=text), Expected(solved))
    return [sentence for part in parts for sentence in part.sentences]


def split(text, language="en"):
    return [" ".join(word.form for word in sentence.words) for sentence in read(text, language)]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "Dr. O'Neil didn't see McCoy's iPhone.", "Dr. O'Neil did n't see McCoy 's iPhone ."),
        (
            "en",
            'A well-known U.S. firm won’t pay $3.50, "no".',
            'A well - known U.S. firm wo n’t pay $ 3.50 , " no " .',
        ),
        ("en", "Write to a@b.org (or not)!", "Write to a@b.org ( or not ) !"),
        ("en", "We left early. then it rained", "We left early . then it rained"),
        (
            "en",
            "A pilot—who flew–far--up―left…and...so..on.",
            "A pilot — who flew – far -- up ― left … and ... so .. on .",
        ),
        ("en", "In 1990–95, “he”—(sic)—won…", "In 1990 – 95 , “ he ” — ( sic ) — won …"),
        ("en", "See https://a-b.org/x_y.Z?Q=1!a--b, ok.", "See https://a-b.org/x_y.Z?Q=1!a--b , ok ."),
        ("en", "(www.a.org/A_(b))—or a-b.org/c-d/.", "( www.a.org/A_(b) ) — or a-b.org/c-d/ ."),
        ("en", "Ask Ann-Marie.X@a-b.org...who knows.", "Ask Ann-Marie.X@a-b.org ... who knows ."),
        ("fr", "L'homme qu’il voit aujourd'hui.", "L' homme qu’ il voit aujourd'hui ."),
        ("fr", "M. Dupont a-t-il vu quelqu'un, dit-elle.", "M. Dupont a -t-il vu quelqu'un , dit -elle ."),
        ("es", "¿Quién llegó?", "¿ Quién llegó ?"),
        ("en", "शब्द है e\u0301te\u0301", "शब्द है été"),
    ],
)
def test_words_are_split_as_in_the_treebanks(language, text, words):
    assert " ".join(split(text, language)) == words


def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not():
    text = "A heading\r\n \r\nShe saw the\r\nboy. He\twon."
    assert split(text) == ["A heading", "She saw the boy .", "He won ."]


def test_a_file_is_one_document_of_numbered_sentences():
    first, second = read("It rained, hard. We left.\n")
    assert (first.id, second.id, first.starts_document, second.starts_document) == ("1", "2", True, False)
    assert first.document == second.document != ""
    assert first.text() == "It rained, hard."
    assert "# text = We left.\n1\tWe\t_\t" in second.conllu()


def test_a_long_paragraph_is_split_as_its_sentences_are():
    assert split("Mr. Smith saw the boy who won. " * 1500) == ["Mr. Smith saw the boy who won ."] * 1500


@given(
    st.text(
        st.sampled_from("aAn't’.-_#1—…@/ \n\t\"é\u0301\x07\xad\u2028?(") | st.characters(codec="utf-8"),
        max_size=60,
    )
)
def test_no_character_is_lost(text):
    from unicodedata import normalize

    text = text.translate(dict.fromkeys([0, 0x200B, 0xFEFF]))
    assert "".join(split(text)).replace(" ", "") == "".join(normalize("NFC", text).split())


def test_dashes_and_ellipses_hide_no_relative_pronoun():
    text = "We met the pilot—who flew—here. She thanked the nurse…who smiled."
    text += " See http://a.org/a.b?x=1 for one who left."
    sentences = [sentence.split() for sentence in split(text)]
    assert [words.count("who") for words in sentences] == [1, 1, 1]
    assert "http://a.org/a.b?x=1" in sentences[2]


@given(st.text("aA.'t— \n\té\u0301\u200b\ufeff\u0958\u1100\u1161😀", max_size=60))
def test_offsets_lead_to_the_words_as_they_were_written(text):
    from unicodedata import normalize

    sentences = read(text := f" {text}")
    assert text.startswith("".join(sentence.excerpt.text for sentence in sentences))
    for sentence in sentences:
        assert text.startswith(sentence.excerpt.text, sentence.excerpt.start)
        for word, (start, end) in zip(sentence.words, sentence.excerpt.spans, strict=True):
            assert normalize("NFC", text[start:end].replace("\ufeff", "")) == normalize("NFC", word.form)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# text = Hi\n1\tHi\t_\t_\t_\t_\t_\t_\t_\t_\n", "line 2: this is CoNLL-U"),
        ("fine\n" + "x" * 3000, "line 2: .* word of more than"),
        ("a " * 11_000, "10,000 words"),
        ("word " * 100_000, "100,000 characters"),
    ],
    ids=["conllu", "word", "words", "characters"],
)
def test_what_is_no_running_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_text_cannot_be_learned_from():
    with pytest.raises(InputError, match="no answers to learn from"):
        read("Hello.", solved=True)
