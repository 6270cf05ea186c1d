"""Writers take turns, ids never repeat, and a live model equals its file."""

import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from biasengine import Case, CaseBase, InputError, Model, ModelError, read_cases
from biasengine.model.live import LiveModel

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="this needs links, signals or modes")


def rows(*names):
    return CaseBase.of(Case(id=name, features={"a": f"of-{name}", "b": "b"}, class_=name) for name in names)


def ids_in(path):
    return Model.load(path).cases.ids()


@pytest.fixture
def file(tmp_path):
    Model("base").fit(rows("one", "two")).save(tmp_path / "m")
    return tmp_path / "m"


@pytest.fixture
def live(file):
    return LiveModel(file, jobs=1, registry=None)


def test_a_save_waits_for_a_slow_change(file):
    saving = threading.Thread(target=Model("base").fit(rows("new", "newer")).save, args=[file])
    with Model.changing(file) as model:
        saving.start()
        saving.join(0.3)
        model.add(rows("three"))
    saving.join()
    assert ids_in(file) == ["new", "newer"]


def test_nothing_is_appended_to_a_file_that_was_replaced(file, live, monkeypatch):
    Model("base").fit(rows("new", "newer")).save(other := file.with_name("other"))
    content, store = other.read_bytes(), live.model._store
    monkeypatch.setattr(live.model, "_store", lambda cases: (other.replace(file), store(cases))[1])
    with pytest.raises(ModelError, match="was replaced"):
        live.add(rows("three"))
    assert file.read_bytes() == content
    live.add(rows("three"))
    assert ids_in(file) == ["new", "newer", "three"]


@posix_only
def test_a_linked_backup_stays_as_it_was(file, live):
    (backup := file.with_name("backup")).hardlink_to(file)
    live.add(rows("three"))
    assert (ids_in(file), ids_in(backup)) == (["one", "two", "three"], ["one", "two"])


@posix_only
def test_every_user_may_open_the_lock(file):
    mask = os.umask(0o077)
    try:
        with Model.changing(file):
            assert file.with_name(".m.lock").stat().st_mode & 0o666 == 0o666
    finally:
        os.umask(mask)


@posix_only
def test_writers_and_kills_leave_some_order_of_the_changes(request):
    command = [sys.executable, request.config.rootpath / "benchmarks/interleavings.py", "6"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, "6 rounds in some order" in done.stdout) == (0, True), done.stdout + done.stderr


def test_added_tokens_get_ids_of_their_own(tmp_path):
    (tmp_path / "old.txt").write_text("the D\ndog N\nran V\n\na D\ncat N\n")
    (tmp_path / "new.txt").write_text("one D\nbird N\n")
    model = Model().fit(read_cases(tmp_path / "old.txt", task="sequence"))
    before, new = model.cases.ids(), read_cases(tmp_path / "new.txt", like=model.sample, solved=True)
    first = model.insert(new)
    assert model.remove(first).cases.ids() == before
    assert len({*before, *first, *model.insert(new)}) == 9
    both = Model().fit(read_cases(tmp_path / "old.txt", tmp_path / "new.txt", task="sequence"))
    assert len(set(both.cases.ids())) == 7


def test_cases_added_to_a_table_repeat_no_id(cli):
    Path("t.csv").write_text("a,class\nx,p\ny,q\nz,q\n")
    Path("plain.yaml").write_text("cases:\n- {features: {a: v}, class: p}\n- {features: {a: w}, class: q}\n")
    Path("given.yaml").write_text("cases:\n- {id: 2, features: {a: u}, class: p}\n")
    cli("fit", "t.csv", "-o", "m")
    cli("add", "m", "plain.yaml")
    cli("remove", "m", "5")
    cli("add", "m", "plain.yaml")
    assert "already has the id `2`" in cli("add", "m", "given.yaml", code=2).err
    assert ids_in("m") == ["1", "2", "3", "4", "6", "7"]


def test_a_stored_id_is_refused_until_it_is_removed(file):
    model = Model.load(file)
    for change in (model.add, model.refit):
        with pytest.raises(InputError, match="already has the id `two`"):
            change(rows("three", "two"))
    assert model.remove("two").add(rows("two")).cases.ids() == ["one", "two"]


def test_a_misspelt_feature_is_not_stored(file, live):
    before = file.read_bytes()
    with pytest.raises(InputError, match="`bb`"):
        live.add(CaseBase.of([Case(features={"a": "x", "bb": "y"}, class_="one")]))
    assert file.read_bytes() == before


@pytest.mark.parametrize("removed", [["two"], ["one", "two", "three"]])
def test_the_text_of_a_removed_case_leaves_the_file(file, live, removed):
    live.add(rows("three"))
    live.remove(removed)
    live.fold_in()
    assert b"of-two" not in file.read_bytes()
    assert len(Model.load(file)) == 3 - len(removed)


def test_a_full_disk_is_the_models_fault_and_changes_nothing(file, live, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ModelError, match="No space"):
        live.remove(["one"])
    assert live.model.cases.ids() == ids_in(file) == ["one", "two"]


def test_a_live_model_answers_as_its_file_after_a_new_class(request, tmp_path):
    cases = read_cases(request.config.rootpath / "examples/plurals.csv")
    Model("auto").fit(cases).save(file := tmp_path / "m")
    live = LiveModel(file, jobs=1, registry=None)
    for number, class_ in enumerate(["new", "s", "es", "new"]):
        live.add(CaseBase.of([Case(features=cases[number].features, class_=class_)]))
        stored = Model.load(file)
        assert [live.model.classify(c).votes for c in cases] == [stored.classify(c).votes for c in cases]
