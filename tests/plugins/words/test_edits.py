"""Edits: finding them, applying them to other words, and writing them as text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine.plugin import Symbols
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.edits import parse_edit
from biasengine_plugins.words.vowels import Vowels, find_vowels


@pytest.mark.parametrize(
    ("lemma", "form", "other", "expected"),
    [
        ("walk", "walked", "jump", "jumped"),
        ("carry", "carried", "marry", "married"),
        ("carry", "carried", "jump", None),
        ("soma", "anasoma", "pika", "anapika"),
        ("machen", "gemacht", "lachen", "gelacht"),
        ("sing", "sang", "drink", "drank"),
        ("sing", "sang", "walk", None),
        ("singen", "gesungen", "trinken", "getrunken"),
        ("Baum", "Bäume", "Traum", "Träume"),
        ("pensar", "pienso", "cerrar", "cierro"),
        ("anlegen", "angelegt", "anmachen", "angemacht"),
        ("anlegen", "angelegt", "machen", None),
        ("absetzen", "setzte ab", "abholen", "holte ab"),
        ("look up", "looked up", "walk out", "walked out"),
        ("bord", "bhord", "bád", "bhád"),
        ("كَتَبَ", "كُتِبَ", "فَعَلَ", "فُعِلَ"),
        ("go", "went", "undergo", "underwent"),
        ("go", "went", "do", None),
        ("sheep", "sheep", "fish", "fish"),
        ("walks", "walk", "s", None),
    ],
)
def test_an_edit_carries_over_to_another_word(lemma, form, other, expected):
    result = find_edit(tuple(lemma), tuple(form)).apply(tuple(other))
    assert result == (expected and tuple(expected))


WORDS = st.lists(st.sampled_from([*"aab n_;→%1\u0301\u00a0", "tʃ", "%20", "a;"]), min_size=1, max_size=9)


@settings(max_examples=500)
@given(WORDS, WORDS)
def test_an_edit_gives_its_own_form_also_after_being_stored_as_text(lemma, form):
    edit = find_edit(tuple(lemma), tuple(form))
    assert edit.apply(tuple(lemma)) == tuple(form)
    assert parse_edit(Symbols.of([str(edit)])[0]) == edit


def test_vowels_are_the_phonetic_alphabet_s_or_are_found_from_the_words():
    vowels = Vowels(find_vowels([("b", "ai̯", "t"), ("Ü", "l")]))
    assert [unit for unit in ("ai̯", "i̯", "Ü", "ˈɛ", "n̩", "t", "j") if unit in vowels] == [
        "ai̯",
        "Ü",
        "ˈɛ",
        "n̩",
    ]
    russian = ["молоко", "корова", "собака", "работа", "голова", "борода", "салат", "карта"]
    assert find_vowels([tuple(word) for word in russian]) == ["а", "о"]
