"""Workbooks."""

import datetime
import zipfile

import pytest
import xlsxwriter

from biasengine.core import limits
from biasengine.plugin import Case, Expected
from biasengine_plugins.formats.xlsx import Xlsx
from reading import parts, refusal, rows, written

TABLE = [["word", "tag"], ["can", "AUX"]]
ROWS = [({"word": "can"}, "AUX")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


def save(path, at=(0, 0), **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(table, at[0]):
                sheet.write_row(row, at[1], cells)
    return path


def test_typed_cells_become_the_words_that_they_show(path):
    cells = [7, 0.1 + 0.2, True, datetime.date(2024, 2, 1), "007", 1234567890123456, 1]
    [(features, class_)] = rows(Xlsx(), save(path, data=[list("abcdefg"), cells]))
    assert list(features.values()) == ["7", "0.3", "TRUE", "2024-02-01", "007", "1234567890123456"]
    assert class_ == "1"


def test_a_table_is_found_below_a_title_and_away_from_the_corner(path):
    assert rows(Xlsx(), save(path, (2, 3), data=[["Tags"], [], *TABLE])) == ROWS
    assert refusal(Xlsx(), save(path, (2, 3), data=[*TABLE, TABLE[0]])).line == 5


def test_the_sheet_is_the_only_table_or_must_be_named(path):
    assert rows(Xlsx(), save(path, notes=[["Read me"], ["first"], ["please"]], empty=[], data=TABLE)) == ROWS
    save(path, old=[["a", "b"], ["c", "d"]], new=TABLE)
    assert "--sheet: old, new" in refusal(Xlsx(), path).hint
    assert rows(Xlsx(sheet="new"), path) == ROWS
    assert "Did you mean `new`?" in refusal(Xlsx(sheet="neww"), path).hint


def test_the_sheet_of_the_training_file_does_not_bind_problem_cases(path):
    [part] = parts(
        Xlsx(sheet="train"), save(path, data=[["word"], ["can"]]), Expected(False, ("word",), "tag")
    )
    assert part.render({"prediction": ["AUX"]}) == "word,prediction\ncan,AUX\n"


def test_merged_cells_hold_for_all_their_rows(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "Title")
        sheet.write_row("B3", TABLE[0])
        sheet.merge_range("B4:B5", "can")
        sheet.write_column("C4", ["AUX", "NOUN", "X"])
    assert rows(Xlsx(), path) == [*ROWS, ({"word": "can"}, "NOUN"), ({}, "X")]


def test_text_is_written_as_text(path):
    words = ["=1+1", "{=A1}", "http://example.org", "<r>&</r>", "007"]
    path.write_bytes(written(Xlsx(), [Case(features={"w": word}, class_="x") for word in words]))
    assert [features["w"] for features, _ in rows(Xlsx(), path)] == words
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml")
    assert sheet.count(b't="s"') == sheet.count(b"<c ") == 12


def test_a_damaged_workbook_is_refused(path):
    whole = save(path, data=TABLE).read_bytes()
    for content in (b"", b"word,tag\n", whole[:-100], whole[:1500] + bytes(50) + whole[1550:]):
        path.write_bytes(content)
        assert "no xlsx workbook" in refusal(Xlsx(), path).message


def test_the_limits(path, monkeypatch):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "word")
        sheet.write("Z500000", "stray")
    assert "reaches to Z500000" in refusal(Xlsx(), path).message
    monkeypatch.setattr(limits, "UNPACKED_SIZE", 1000)
    assert "unpacks to more" in refusal(Xlsx(), path).message


def test_formulas_that_were_never_computed_get_a_notice(path, caplog):
    save(path, one=[["word", "size", "tag"], ["can", "=LEN(A2)", "AUX"]])
    rows(Xlsx(), path)
    assert "never computed" not in caplog.text
    rewrite(path, b"</f><v>0</v>", b"</f><v></v>")
    rows(Xlsx(), path)
    assert "as in B2, were never computed" in caplog.text


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as book:
        members = {name: book.read(name).replace(old, new) for name in book.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, content in members.items():
            book.writestr(name, content)


@pytest.mark.parametrize(
    ("old", "opening", "piece", "closing"),
    [
        (b"<t>can</t>", b"<t>", b"x" * 100, b"</t>"),
        (b"<t>can</t>", b"", b"<r><t>" + b"x" * 90 + b"</t></r>", b""),
        (b't="s"><v>2</v>', b't="inlineStr"><is><t>', b"x" * 100, b"</t></is>"),
    ],
)
def test_a_huge_text_is_refused_before_it_is_unpacked(path, monkeypatch, old, opening, piece, closing):
    rewrite(save(path, data=TABLE), old, opening + piece * 11_000 + closing)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    assert "a cell holds more than the limit" in refusal(Xlsx(), path).message


def test_a_text_counts_once_for_each_cell_that_shows_it(path, monkeypatch):
    save(path, data=[TABLE[0], *[["x" * 30_000, "y"]] * 100])
    monkeypatch.setattr(limits, "UNPACKED_SIZE", 2_000_000)
    assert "unpacks to more" in refusal(Xlsx(), path).message


def test_a_number_in_a_sheet_has_a_decimal_point_whatever_the_text_beside_it(path):
    save(path, data=[["n", "tag"], ["1,5", "a"], [1.125, "b"]])
    assert [features["n"] for features, _ in rows(Xlsx(), path)] == ["1.5", "1.125"]
