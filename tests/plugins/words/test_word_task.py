"""The task `word`: classes from a word's form, lexicons, the measures of `rate`, and word-likeness."""

import functools
import json
import math
import random
from pathlib import Path

import pandas as pd
import pytest

from biasengine import InputError, Model, evaluate, evaluate_ratings, rate, read_cases, search_ratings

NOUNS = """word,origin,gender
zeitung,native,f
leitung,native,f
heizung,native,f
mädchen,native,n
häuschen,native,n
motor,loan,m
traktor,loan,m
"""
OLD20 = "whole_word | keep(word) -> knn(k=20, metric=edit_distance)"


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def made_up(count, seed):
    dice = random.Random(seed)
    return [" ".join(dice.choices(["p", "t", "ts", "a", "aɪ"], k=dice.randint(1, 5))) for _ in range(count)]


@functools.cache
def edits(one, other):
    if not one or not other:
        return len(one) + len(other)
    replaced = edits(one[1:], other[1:]) + (one[0] != other[0])
    return min(replaced, edits(one[1:], other) + 1, edits(one, other[1:]) + 1)


def distances(word, lexicon):
    return sorted(edits(tuple(word.split()), tuple(other.split())) for other in lexicon if other != word)


@pytest.mark.parametrize(
    "plan",
    [
        "recommended",
        "r2l | recency | memory(3)",
        "syllables | tier | decay(1) -> gcm(8)",
        "r2l | gain_ratio -> knn(metric=mvdm)",
        "r2l | recency | memory(4) -> analogical",
        "r2l | derive(ending = join(r2, r1)) | keep(ending)",
    ],
)
def test_a_class_is_told_from_the_form(cli, plan):
    cli("fit", write("nouns.csv", NOUNS), "--task", "word", "-e", plan, "-o", "m")
    new = write("new.csv", "origin,word\nnative,meinung\nloan,faktor\n")
    assert cli("predict", "m", new).out == "origin,word,prediction\nnative,meinung,f\nloan,faktor,m\n"


def test_other_columns_are_plain_features_and_no_tags(cli):
    options = {"task": "word", "word_column": "Noun", "class_": "origin"}
    nouns = read_cases(write("nouns.csv", NOUNS.replace("word", "noun")), **options)
    assert (nouns[0].class_, nouns[0].features, nouns[0].text) == ("native", {"gender": "f"}, "zeitung")
    for plan, weight in (("base", 1), ("keep(c1)", 0)):
        [row] = Model(plan).fit(nouns).explain(nouns[0]).rows
        assert {feature.name: feature.weight for feature in row.features}["gender"] == weight


def test_a_second_file_and_a_case_file_give_the_same_cases(cli):
    write("more.tsv", "gender\tword\torigin\nf\tachtung\tnative\n")
    nouns = read_cases(write("nouns.csv", NOUNS), "more.tsv", task="word")
    assert (nouns[7].class_, nouns[7].features) == ("f", {"origin": "native"})
    cli("cases", "nouns.csv", "more.tsv", "--task", "word", "-o", "nouns.yaml")
    assert list(read_cases("nouns.yaml", task="word")) == list(nouns)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("words.txt", "cat\nbat\nhat\n", {}),
        ("words.txt", "Word\ncat\nbat\nhat\n", {}),
        ("words.csv", "word\ncat\nbat\nhat\n", {}),
        ("words.csv", "word,kind\ncat,1\nbat,2\nhat,3\n", {"class_": "none"}),
        ("words.csv", "word,Frequency\ncat,1\nbat,2\nhat,3\n", {}),
        ("words.txt", "cat\t1\nbat\t2\nhat\t3\n", {"names": ["word", "count"], "no_header": True}),
        ("words.csv", "count,word\n1,cat\n2,bat\n3,hat\n", {"weight": "count"}),
    ],
)
def test_a_lexicon_has_no_class(cli, name, text, options):
    words = read_cases(write(name, text), task="word", **options)
    assert words.carried["word"].tolist() == ["cat", "bat", "hat"]
    rated = rate(Model().fit(words), write("items.txt", "mat\nxyzzy\n"), measure="neighbours")
    assert rated.scores.tolist() == [3, 0]
    with pytest.raises(InputError, match="no class"):
        evaluate(words)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("noun,gender\nhaus,n\n", "there is no column `word`"),
        ("word,gender\nhaus,n\n,f\n", "line 3"),
        ("word,c1,gender\nhaus,x,n\n", "the name of a segment"),
    ],
)
def test_a_bad_table_is_refused(cli, text, message):
    assert message in cli("fit", write("nouns.csv", text), "--task", "word", "-o", "m", code=2).err


def test_old20_and_neighbours_equal_their_definitions(cli):
    lexicon, items = made_up(400, 0), made_up(30, 1)
    assert set(items) & set(lexicon), "a stored word must not be its own neighbour"
    words = read_cases(write("words.txt", "\n".join(lexicon)), task="word")
    frame = pd.DataFrame({"word": items, "rating": range(30)})
    old20 = [sum(distances(word, lexicon)[:20]) / 20 for word in items]
    for plan in (OLD20, "wordlike"):
        assert rate(Model(plan).fit(words), frame, measure="distance").scores == pytest.approx(old20)
    assert evaluate_ratings(words, frame, OLD20, measure="distance").results[0].scores == pytest.approx(old20)
    within = [sum(distance <= 2 for distance in distances(word, lexicon)) for word in items]
    assert rate(Model(OLD20).fit(words), frame, measure="neighbours", radius=2).scores.tolist() == within


def test_a_search_fits_the_measure(cli):
    lexicon, items = made_up(60, 0), [word for word in made_up(40, 1) if word not in made_up(60, 0)]
    ratings = [math.log(sum(math.exp(-2 * d) for d in distances(word, lexicon))) for word in items]
    words = read_cases(write("words.txt", "\n".join(lexicon)), task="word")
    space = "whole_word -> gcm({1, 2, 3}, metric=edit_distance)"
    found = search_ratings(words, pd.DataFrame({"word": items, "rating": ratings}), space, nested=False)
    assert "sensitivity=2" in found.best


@pytest.mark.parametrize(
    ("flags", "scores"),
    [
        (["--measure", "familiarity"], [math.log(2), math.log(3)]),
        (["--measure", "distance"], [0, 1]),
        (["--measure", "neighbours", "--radius", "0"], [2, 0]),
    ],
)
def test_a_table_is_measured_without_its_class(cli, flags, scores):
    cli("fit", write("t.csv", "a,class\nx,1\nx,2\ny,1\n"), "-e", "base", "-o", "m")
    found = json.loads(cli("rate", "m", write("items.csv", "a,rating\nx,1\nz,2\n"), "--json", *flags).out)
    assert found["scores"] == pytest.approx(scores)


@pytest.mark.parametrize("flags", [["--measure", "share"], ["--radius", "2"]])
def test_a_measure_that_does_not_suit_is_refused(cli, flags):
    cli("fit", write("words.txt", "cat\nbat\n"), "--task", "word", "-o", "m")
    assert "--measure" in cli("rate", "m", "words.txt", *flags, code=2).err


def test_like_sounds_are_cheaper_to_replace(cli):
    words = read_cases(write("words.txt", "p a t\nm i n u s\n"), task="word")
    model = Model("whole_word -> knn(metric=edit_distance(phonological=true))").fit(words)
    items = write("items.txt", "b a t\nl a t\n? a t\na t\ns p a t s\n")
    voiced, lateral, unknown, shorter, longer = rate(model, items, measure="distance").scores
    assert 0 < voiced < lateral <= 1
    assert (unknown, shorter, longer) == (1, 1, 2)


def test_wordlike_shows_the_stored_words_behind_a_score(cli):
    cli("fit", write("words.txt", "black\nblock\nbrick\nlick\nknack\n"), "--task", "word", "-o", "m")
    header, *rows = cli("predict", "m", write("items.txt", "word\nblick\nbnick\n")).out.splitlines()
    blick, bnick = (float(row.split("\t")[1]) for row in rows)
    assert header == "word\tfamiliarity"
    assert blick > bnick
    explained = Model.load("m").explain("items.txt", 0)
    assert math.log(sum(explained.votes.values())) == pytest.approx(blick, abs=1e-4)
    assert {near.case.text for near in explained.rows[0].neighbours if near.distance == 1} == {
        *("black", "block", "brick", "lick")
    }
    assert f"{blick:.3g}" in cli("explain", "m", "items.txt", "--case", "1").out.splitlines()[1]
    second = explained.details["segments in context"][1]
    assert (second["met in"], second["words"], second["such as"]) == ("#bl", 2, "black, block")


def test_a_very_strange_word_is_never_more_familiar(cli):
    model = Model("wordlike").fit(read_cases(write("words.txt", "cat\nbat\n"), task="word"))
    items = pd.DataFrame({"word": ["z" * length for length in (4, 60, 120, 130, 200)]})
    scores = rate(model, items).scores.tolist()
    assert scores == sorted(scores, reverse=True)
    model.save("m")
    assert "no stored word has the segments `z`" in cli("predict", "m", write("items.txt", "zat\n")).err


def test_phonotactics_judges_forms_by_the_stored_forms(cli):
    verbs = read_cases(write("verbs.txt", "pa\tpan\tPL\npo\tpos\tPL\n"), task="inflect")
    new = pd.DataFrame({"lemma": ["ta", "to"], "tags": ["PL", "PL"]})
    assert Model("keep(c1) -> knn -> phonotactics(context=1)").fit(verbs).predict(
        new
    ).predictions.tolist() == [*("tan", "tos")]


def test_a_learner_of_forms_refuses_plain_classes(cli):
    nouns = write("nouns.csv", NOUNS)
    assert "--task inflect" in cli("fit", nouns, "--task", "word", "-e", "wug", "-o", "m", code=2).err


def test_the_prompt_asks_learns_and_rates(cli):
    write("words.txt", "cat\nbat\n"), write("items.txt", "word\nmat\n"), write("nouns.csv", NOUNS)
    script = """load "words.txt" task=word
    add word=hat
    rate "items.txt" measure=neighbours
    load "nouns.csv" task=word
    ask "meinung" r2l origin=native"""
    out = cli("run", write("study.bias", script)).out
    assert "mat\t3" in out
    assert "zeitung" in out


def test_wordlike_agrees_with_people(shared):
    people = shared / "corpora" / "people"
    model = Model("wordlike").fit(read_cases(people / "english-words.tsv", task="word"))
    assert rate(model, people / "english-onsets.tsv").pearson >= 0.78
    assert rate(model, people / "english-monosyllables.tsv").pearson >= 0.50
