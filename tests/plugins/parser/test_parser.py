import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine_plugins.parser.language import load_language
from biasengine_plugins.parser.lexicon import load_lexicon
from biasengine_plugins.parser.state import Parse, name
from biasengine_plugins.parser.steps import Passage
from biasengine_plugins.text.tasks.ppattach import Ppattach
from biasengine_plugins.text.tasks.pronoun import Pronoun
from biasengine_plugins.text.tasks.relpron import Relpron
from treebanks import parts, treebank


def named(text, language="en"):
    parse = Parse(treebank(text).sentences[0], load_lexicon(None, load_language(language)))
    labels = name([(parse, phrase) for phrase in parse.phrases])
    return " ".join(f"{label}={p.head.form}" for label, p in zip(labels, parse.phrases, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It/PRON was/AUX.F the/DET hardliners/NOUN in/ADP Congress/PROPN",
            "s=It v=was do=hardliners do-pp1=Congress",
        ),
        ("I/PRON thank/VERB.F our/PRON sponsor/NOUN ,/PUNCT GE/PROPN", "s=I v=thank do=sponsor do-np1=GE"),
        (
            "In/ADP May/PROPN Ann/PROPN 's/PART dog/NOUN has/AUX.F not/PART been/AUX.P fed/VERB.P",
            "pre-pp1=dog v=fed",
        ),
        (
            "He/PRON said/VERB.F the/DET very/ADV old/ADJ man/NOUN from/ADP Rome/PROPN left/VERB.F",
            "c1-s=He c1-v=said s=man s-pp1=Rome v=left",
        ),
        (
            "The/DET man/NOUN who/PRON saw/VERB.F the/DET dog/NOUN left/VERB.F",
            "s=man c1-s=who c1-v=saw c1-do=dog v=left",
        ),
        ("Cats/NOUN and/CCONJ dogs/NOUN are/AUX.F nice/ADJ", "s=Cats s-np1=dogs v=are v-ap1=nice"),
    ],
)
def test_phrases_get_the_papers_names(text, expected):
    assert named(text) == expected


def test_the_language_says_where_heads_and_adjectives_stand():
    text = "la/DET ciudad/NOUN estado/NOUN rica/ADJ"
    assert named(text, "es") == "s=ciudad"
    assert named(text, "en") == "s=estado s-ap1=rica"


TAGS = "NOUN PROPN PRON DET ADJ ADV ADP VERB AUX PART NUM SYM X PUNCT CCONJ SCONJ _ odd"
WORDS = st.tuples(
    st.sampled_from(["who", "whose", "of", "his", "it", "'s", "-", ",", "(", '"', "and", "many", "x"]),
    st.sampled_from(TAGS.split()),
    st.sampled_from(["_", "VerbForm=Fin", "VerbForm=Part"]),
    st.integers(0, 12),
    st.sampled_from(["case", "obl", "acl:relcl", "conj", "flat"]),
    st.sampled_from(["_", "SpaceAfter=No", "Entity=(1-a", "Entity=1)", "Entity=(1)"]),
)


@settings(max_examples=200)
@given(st.lists(WORDS, min_size=1, max_size=12), st.sampled_from(["en", "fr"]))
def test_any_tags_and_any_tree_give_cases_whose_answers_precede_the_focus(words, language):
    words = [("x", "NOUN", "_", 0, "root", "Entity=(1-a)"), *words]
    text = "".join(
        f"{n}\t{form}\t_\t{tag}\t_\t{feats}\t{head % (len(words) + 1)}\t{rel}\t_\t{misc}\n"
        for n, (form, tag, feats, head, rel, misc) in enumerate(words, 1)
    )
    for task in (Relpron, Ppattach, Pronoun):
        for solved, variant in itertools.product((True, False), ("paper", "pipeline")):
            built = task(language, variant=variant)
            for focus in built.questions(Passage(parts(text)[0], built.lexicon), solved):
                heads = [int(long["word"]) for long in focus.case().constituents.values()]
                assert heads == sorted(set(heads))
                assert all(head < focus.word.id for head in heads)
