from dataclasses import replace

import numpy as np

from biasengine.plugin import Batch, Classes, Symbols
from biasengine_plugins.text.biases.ambiguity import UNKNOWN, Ambiguity

TAGGED = [("run", "VERB")] * 30 + [("run", "NOUN")] * 9 + [("run", "ADJ"), ("a", "DET"), ("a", "X")]


def training(tagged):
    words, tags = zip(*tagged, strict=True)
    columns = {"word": words, "next": [*words[1:], None], "number": range(len(words))}
    return Batch.from_columns(columns), Classes.plain(Symbols.of(tags))


def test_words_get_their_classes_the_commonest_first():
    bias = Ambiguity("word", ("next",))
    problems = Batch.from_columns({"word": ["run", "a", "new"], "next": ["new", "run", None]})
    rows = bias.apply(bias.fit(*training(TAGGED)), problems)
    assert rows.column("word-classes").tolist() == ["VERB/NOUN", "DET/X", UNKNOWN]
    assert rows.column("word-usual").tolist() == ["VERB", "DET", UNKNOWN]
    assert rows.column("next-classes").tolist() == [UNKNOWN, "VERB/NOUN", ""]


def test_share_decides_which_classes_are_too_rare():
    bias = Ambiguity("word", share=0)
    rows = bias.apply(bias.fit(*training(TAGGED)), Batch.from_columns({"word": ["run"]}))
    assert rows.column("word-classes").tolist() == ["VERB/ADJ/NOUN"]


def test_a_stored_case_is_not_described_by_its_own_class():
    bias, (cases, classes) = Ambiguity("word"), training(TAGGED + [(f"once{i}", "X") for i in range(20)])
    described = bias.apply_stored(bias.fit(cases, classes), cases, classes).column("word-usual").tolist()
    assert described[:40] == ["VERB"] * 40
    assert described[-20:] == [UNKNOWN] * 20


def test_cases_count_by_their_weights():
    bias, (cases, classes) = Ambiguity("word"), training(TAGGED)
    weights = np.array([{"VERB": 0.01, "ADJ": 20}.get(tag, 1) for _, tag in TAGGED])
    rows = bias.apply(
        bias.fit(cases, replace(classes, weights=weights)), Batch.from_columns({"word": ["run"]})
    )
    assert rows.column("word-classes").tolist() == ["ADJ/NOUN"]


def test_a_word_of_one_group_is_unknown_there():
    bias, (cases, classes) = Ambiguity("word"), training(TAGGED)
    classes = replace(classes, groups=np.repeat([0, 1], [40, 2]))
    assert set(bias.apply_stored(bias.fit(cases, classes), cases, classes).column("word-usual")) == {UNKNOWN}
