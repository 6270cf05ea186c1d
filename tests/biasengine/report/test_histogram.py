from xml.etree import ElementTree

import pytest

from biasengine.core.errors import InputError
from biasengine.report.files.histogram import draw_histogram, histogram_lines

COUNTS = {"never": 0, "word": 10, "字": 5, "b": 5}


def test_bars_are_ranked_aligned_and_to_scale():
    assert histogram_lines(COUNTS, 10) == [
        "Folds that kept each feature, of 10 (on average 2.0 of 4 features)",
        "word   10 " + "█" * 30,
        "b       5 " + "█" * 15,
        "字      5 " + "█" * 15,
        "never   0",
    ]


def test_one_fold_of_many_shows_and_names_stay_text():
    assert histogram_lines({"\x1b[2J": 1}, 1000)[1] == "\\x1b[2J     1 █"


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")])
def test_the_same_counts_give_the_same_image(tmp_path, ending, start):
    pytest.importorskip("matplotlib")
    first, second = tmp_path / f"1.{ending}", tmp_path / f"2.{ending}"
    draw_histogram(COUNTS, 10, first)
    draw_histogram(dict(reversed(COUNTS.items())), 10, second)
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()


def test_names_are_neither_formulas_nor_markup(tmp_path):
    pytest.importorskip("matplotlib")
    draw_histogram({"$\\frac$": 1, "<b>&": 2}, 2, tmp_path / "h.svg")
    assert {"$\\frac$", "<b>&"} <= set(ElementTree.parse(tmp_path / "h.svg").getroot().itertext())


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.pdf, \.png, \.svg"):
        draw_histogram(COUNTS, 10, tmp_path / "h.txt")
    assert not list(tmp_path.iterdir())
