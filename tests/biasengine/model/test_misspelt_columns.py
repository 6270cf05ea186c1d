"""A plan that misspells a table's column is refused, since `drop` would otherwise let that column in."""

from pathlib import Path

import pytest

from biasengine import Model
from biasengine.plan import diagnose


@pytest.fixture
def table(cli):
    Path("t.csv").write_text("speaker,f1,class\n" + "ann,a,p\nbob,b,q\ncy,a,q\ndi,b,p\n" * 3)


@pytest.mark.parametrize("name", ["speakr", "Speaker"])
def test_a_misspelt_column_is_refused(cli, table, name):
    for command in ["eval"], ["fit", "-o", "m"]:
        assert "Did you mean `speaker`" in cli(*command, "t.csv", "-e", f"drop({name})", code=2).err


@pytest.mark.parametrize("name", ["f2", "dialect", '"speakers*"'])
def test_a_name_that_another_table_may_have_gets_a_notice(cli, table, name):
    assert "no feature is called" in cli("fit", "t.csv", "-e", f"drop({name})", "-o", "m").err


def test_a_model_that_was_stored_with_one_can_still_change(cli, table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(diagnose, "_is_misspelt", lambda *_: False)
        cli("fit", "t.csv", "-e", "drop(speakr)", "-o", "m")
    cli("remove", "m", "1")
    assert len(Model.load("m")) == 11
