"""The paper's biases on segments and tags, the biases for words, and the metric `phonological`."""

import pytest

from biasengine import BiasEngineError, Case, Model
from biasengine_plugins.words.tasks.inflect import Inflect

STORED = ("strike", "struck", "PST"), ("plant", "plants", "PRS"), ("remember", "remembered", "PST")


def explained(plan, lemma, tags="", stored=STORED, **options):
    task = Inflect(**options)
    cases = [task.case(own, own_tags, form) for own, form, own_tags in stored]
    return Model(plan, task="inflect", options=options).fit(cases).explain(task.case(lemma, tags))


def features(*arguments, **options):
    """The value and weight of each feature that has both."""
    [row] = explained(*arguments, **options).rows
    return {own.name: (own.value, own.weight) for own in row.features if own.value and own.weight}


def test_segments_are_named_from_the_left_or_the_right():
    assert features("base", "go") == {"c1": ("g", 1), "c2": ("o", 1)}
    assert features("r2l | recency", "see") == {"r3": ("s", 1), "r2": ("e", 2), "r1": ("e", 3)}
    assert features("r2l | decay(1)", "go") == {"r2": ("g", pytest.approx(1 / 3)), "r1": ("o", 1 / 2)}


@pytest.mark.parametrize("plan", ["base", "r2l | recency*1000", "r2l | decay(1) | memory(2)", "base*9"])
def test_a_wrong_tag_outweighs_the_segments(plan):
    [row] = explained(plan, "plant", "PST").rows
    weights = {own.name: own.weight for own in row.features}
    tags = weights.pop("PST"), weights.pop("PRS")
    assert min(tags) > sum(weights.values())
    assert all(found.case.features.keys() == {"PST"} for found in row.neighbours)


def test_a_plan_may_weigh_or_drop_the_tags_itself():
    assert explained("r2l | drop(PST, PRS)", "plant", "PST").prediction == "plants"
    assert features("r2l | recency + focus(PST)*0.5", "go", "PST")["PST"] == ("PST", 0.5)


@pytest.mark.parametrize(("lemma", "kept"), [("remember", 5), ("plant", 5), ("go", 2)])
def test_memory_keeps_so_many_segments_and_all_the_tags(lemma, kept):
    found = features("r2l | recency | memory(5)", lemma, "V;PST")
    assert found.keys() == {"V", "PST", *(f"r{place + 1}" for place in range(kept))}


def test_syllables_have_the_longest_onset_that_a_stored_word_starts_with():
    values = [(name, value) for name, (value, _) in features("syllables", "astreamplo").items()]
    assert values == [
        *zip(("onset3", "nucleus3", "coda3"), ("∅", "a", "∅"), strict=True),
        *zip(("onset2", "nucleus2", "coda2"), ("str", "ea", "m"), strict=True),
        *zip(("onset1", "nucleus1", "coda1"), ("pl", "o", "∅"), strict=True),
    ]
    stored = [("s ɪ ŋ", "s æ ŋ", "")]
    found = features("syllables | recency", "s p l ɪ ŋ", stored=stored, segments="spaces")
    assert found == {"onset1": ("s p l", 1), "nucleus1": ("ɪ", 2), "coda1": ("ŋ", 3)}
    assert (
        explained("syllables -> piecewise", "s p l ɪ ŋ", "", stored, segments="spaces").prediction
        == "s p l æ ŋ"
    )


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("tier", "oia"),
        ("tier(vowels, n=1)", "o"),
        ("tier(consonants)", "srt"),
        ('tier("ae")', "a"),
        ("tier(p, o)", "op"),
    ],
)
def test_a_tier_holds_some_segments_from_the_end(tier, expected):
    found = features(f'{tier} | keep("t?")', "patiros")
    assert "".join(found[name][0] for name in sorted(found)) == expected


def test_a_tier_lets_the_last_vowel_decide():
    stored = ("kalp", "kalplar", ""), ("ev", "evler", "")
    assert explained("r2l", "selp", "", stored).prediction == "selplar"
    assert explained('r2l | tier | focus("t1")*9', "selp", "", stored).prediction == "selpler"


def test_word_start_compares_the_first_segments_also_after_r2l():
    assert features("word_start(2)", "see") == {"c1": ("s", 2), "c2": ("e", 1), "c3": ("e", 1)}
    stored = ("belachen", "belacht", ""), ("machen", "gemacht", "")
    assert explained("r2l | recency", "beschmachen", "", stored).prediction == "gebeschmacht"
    assert explained("r2l | recency + word_start*9", "beschmachen", "", stored).prediction == "beschmacht"


def test_a_bias_for_words_says_so_on_a_table():
    with pytest.raises(BiasEngineError, match="needs words"):
        Model("syllables").fit([Case(features={"a": "b"}, class_="c")])


def distances(metric, segment, stored):
    [row] = explained(
        f"base -> knn(k=all, metric={metric})", segment, "", [(s, s, "") for s in stored], segments="spaces"
    ).rows
    return {found.case.options[0]: found.distance for found in row.neighbours}


def test_phonological_distance_in_the_phonetic_alphabet():
    found = distances("phonological", "k", ["k", "g", "tʃ", "aɪ", "#"])
    assert found["k"] == 0
    assert found["g"] == pytest.approx(1 / 24)
    assert found["g"] < found["tʃ"] < found["aɪ"] < found["#"] == 1


def test_arpabet_lies_where_its_sounds_do():
    ipa = distances("phonological", "ʃ", ["s", "h", "tʃ", "ˈi", "ə"])
    for spell in str, str.lower:
        found = distances("phonological", spell("SH"), list(map(spell, ["S", "HH", "CH", "IY1", "AH0"])))
        assert sorted(found.values()) == pytest.approx(sorted(ipa.values()))


def test_a_symbol_of_sampa_is_not_read_as_its_small_letter(caplog):
    assert distances("phonological", "s", ["s", "S", "t", "a", "@"])["S"] == 1
    assert "no features for" in caplog.text


@pytest.mark.parametrize(("rising", "falling"), [("a˩˥", "a˥˩"), ("ǎ", "â"), ("a¹⁵", "a⁵¹"), ("˩˥", "˥˩")])
def test_a_rising_tone_differs_from_a_falling_one(rising, falling):
    assert 0 < distances("phonological", rising, [falling])[falling] < 1


def test_phonological_distance_by_a_table_of_one_s_own(tmp_path):
    table = tmp_path / "features.csv"
    table.write_text("segment;voice;place;sonority\np;-;lips;1\nb;+;lips;1\nn;+;gum;5\nh;0;gum;2\n", "utf-8")
    found = distances(f'phonological(table="{table.as_posix()}")', "p", "bnhx")
    assert found == pytest.approx({"b": 1 / 3, "n": 1, "h": (0.5 + 1 + 0.25) / 3, "x": 1})
    table.write_text("segment,voice\np,-\nb\n", "utf-8")
    with pytest.raises(BiasEngineError, match="line 3"):
        distances(f'phonological(table="{table.as_posix()}")', "p", "b")


@pytest.mark.parametrize(
    ("discard", "left"),
    [
        ("keep(r1)", {"r1", "PST", "PRS"}),
        ("top(1)", {"r1", "PST", "PRS"}),
        ("keep(r1, PST)", {"r1", "PST"}),
        ("keep(r1) | drop(PST)", {"r1", "PRS"}),
    ],
)
def test_a_discard_spares_the_tags_unless_it_names_them(discard, left):
    assert set(features(f"r2l | decay(1) | {discard}", "walk", "PST;PRS")) == left


def test_a_tree_spares_the_tags_that_it_does_not_test():
    stored = [(a + b, a + b + {"x": "s", "y": "en"}[b], "N") for a in "bdfgk" for b in "xy"]
    assert set(features("r2l | tree", "mx", "N", stored)) == {"r1", "N"}
