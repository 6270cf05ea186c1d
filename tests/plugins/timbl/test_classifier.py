import shutil
import subprocess
from pathlib import Path

import pytest

from biasengine import InputError, ModelError
from biasengine_plugins.timbl import LoadException, TimblClassifier

CASES = [
    (("c", "a t", 1), "s"),
    (("d", "o g", 1), "s"),
    (("b", "o x", 2), "e s"),
    (("f", "o x", 2), "e s"),
    (("f", "o x", 2), "e s"),
    (("f", "o x", 2), "{"),
]
FOX = ("f", "o x", 2)


@pytest.fixture
def trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def train(options="", **keywords):
        classifier = TimblClassifier("plural", options, **keywords)
        for features, label in CASES:
            classifier.append(features, label)
        classifier.train()
        return classifier

    return train


def test_it_gives_the_label_the_distribution_and_the_distance(trained):
    assert trained("-w0").classify(FOX) == ("e s", {"e s": 2 / 3, "{": 1 / 3}, 0)
    assert trained("-w0", normalize=False).classify(("t", "o x", 2)) == ("e s", {"e s": 3, "{": 1}, 1)
    assert trained(dist=False).classify(("c", "a t", 9)) == "s"
    assert trained("-a1").classify("xyz", allowtopdistribution=False)[:2] == ("", {})


@pytest.mark.parametrize("options", ["-a 0 -k 2", "-a1", "-a2 -q1", "-a3 -b 3", "-a4 -mM"])
def test_what_was_saved_answers_alike(trained, options):
    first = trained(options)
    first.save()
    problems = [FOX, ("c", "o x", 1), ("?", "?", "?")]
    again = TimblClassifier("plural", options)
    assert [again.classify(case)[:2] for case in problems] == [first.classify(case)[:2] for case in problems]


def test_a_test_file_and_its_output(trained):
    classifier = trained("-w0", flushthreshold=2)
    classifier.addinstance("test", FOX, "{")
    classifier.addinstance("test", ("#", "a t", 1), "s")
    assert classifier.test("test") == classifier.getAccuracy() == 0.5
    assert list(classifier.readtestoutput()) == [
        (["f", "o x", "2"], "{", "e s", {"e s": 2, "{": 1}, 0),
        (["#", "a t", "1"], "s", "s", {"s": 1}, 1),
    ]
    if shutil.which("timbl"):
        classifier.save()
        flags = "-i plural.ibase -t test -o theirs -F Tabbed -w0 +v db+di"
        subprocess.run(["timbl", *flags.split()], check=True, capture_output=True)
        assert Path("theirs").read_bytes() == Path("plural.out").read_bytes()


def test_leave_one_out_and_cross_validation(trained):
    classifier = trained("-w0")
    assert classifier.leaveoneout() == 5 / 6
    for number, (features, label) in enumerate(CASES):
        classifier.addinstance(f"fold{number % 2}", features, label)
    Path("folds").write_text("fold0\nfold1\n")
    assert classifier.crossvalidate("folds") == classifier.getAccuracy() == 5 / 6
    assert Path("fold1.cv.%").read_text().split()[:3] == ["66.6667", "tested", "3"]


def test_a_new_classifier_replaces_the_training_file_unless_told_not_to(trained):
    trained(), trained(), trained(overwrite=False)
    assert len(Path("plural.train").read_text().splitlines()) == 2 * len(CASES)


def test_mistakes_are_named(trained):
    classifier = trained()
    with pytest.raises(InputError, match="cannot be a value"):
        classifier.append(("a\tb", "c", "d"), "s")
    with pytest.raises(InputError, match="has 2 features"):
        classifier.classify(("a", "b"))
    with pytest.raises(ModelError, match="nothing has been tested"):
        classifier.getAccuracy()
    with pytest.raises(InputError, match="no flag `-z`"):
        TimblClassifier("plural", "-z")
    with pytest.raises(LoadException, match=r"absent\.ibase"):
        TimblClassifier("absent").classify(FOX)
