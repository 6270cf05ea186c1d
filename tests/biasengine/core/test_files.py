"""Opening inputs, and writing outputs whole."""

import errno
import gzip
import io
import os
import stat

import pytest

from biasengine.core import limits
from biasengine.core.errors import InputError
from biasengine.core.files import Source, refuse_overwrite, write_whole


def lines(path, content, **options):
    path.write_bytes(content)
    return list(Source(str(path), **options).lines())


def refusal(path, content, **options):
    with pytest.raises(InputError) as caught:
        lines(path, content, **options)
    return caught.value


def test_any_line_end_and_a_byte_order_mark(tmp_path):
    content = "\ufeffa\r\nb\rc\u2028d\n\ufeffe".encode()
    assert lines(tmp_path / "a", content) == ["a\n", "b\n", "c\u2028d\n", "e"]
    assert lines(tmp_path / "a", content, encoding="utf-8")[0] == "a\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("before", [0, 3, 2730, 2731, 4096, 10_000])
def test_another_encoding_is_not_guessed(tmp_path, before, end):
    content = f"{('a' + end) * before}größe{end}b".encode("cp1252")
    error = refusal(tmp_path / "a", content)
    assert (error.line, error.message) == (before + 1, "is not UTF-8 text")
    assert "--encoding" in error.hint
    assert lines(tmp_path / "a", content, encoding="cp1252")[before] == "größe\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_utf_16_needs_its_flag(tmp_path, encoding):
    assert "--encoding" in refusal(tmp_path / "a", "a,b\n".encode(encoding)).hint
    assert lines(tmp_path / "a", "a,b\n".encode(encoding), encoding=encoding) == ["a,b\n"]


@pytest.mark.parametrize("encoding", ["utf-9", "rot13", "hex"])
def test_an_unknown_encoding(tmp_path, encoding):
    assert f"no encoding `{encoding}`" in refusal(tmp_path / "a", b"a", encoding=encoding).message


def test_what_cannot_be_opened_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match=f"{path.name}: cannot be read"):
            list(Source(str(path)).lines())


def test_the_longest_line(tmp_path):
    longest = b"x" * limits.LINE_LENGTH
    assert len(lines(tmp_path / "a", longest + b"\n" + longest)) == 2
    assert refusal(tmp_path / "a", b"a\n" + longest + b"x\n").line == 2


def test_a_compressed_file(tmp_path, monkeypatch):
    path, packed = tmp_path / "a.CSV.GZ", gzip.compress(b"a\n" * 1000)
    assert Source(str(path)).suffix == ".csv"
    assert lines(path, packed) == ["a\n"] * 1000
    for damaged in (packed[:-5], packed[:20] + b"\xff" + packed[21:], b"plain text"):
        assert "cannot be unpacked" in refusal(path, damaged).message
    monkeypatch.setattr(limits, "UNPACKED_SIZE", 1999)
    assert "unpacks to more" in refusal(path, packed).message


def test_standard_input_stays_open(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO("é\r\n".encode()), "ascii")
    monkeypatch.setattr("sys.stdin", stream)
    assert list(Source("-").lines()) == ["é\n"]
    assert not stream.closed


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, fault, raised):
    (tmp_path / "out").write_text("old")
    with pytest.raises(raised), write_whole(tmp_path / "out") as file:
        file.write(b"new")
        raise fault
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_write_keeps_permissions_and_links(tmp_path):
    real, link = tmp_path / ("x" * 250), tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with write_whole(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o600)


def test_compressed_output_repeats(tmp_path):
    for name in ("a.gz", "b.gz"):
        with write_whole(tmp_path / name) as file:
            file.write(b"text")
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == b"text"
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.gz").read_bytes()


def test_streams_are_written_to_and_not_replaced(tmp_path, capsysbinary):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in (tmp_path / "pipe", "-"):
        with write_whole(name) as file:
            file.write(b"text")
    assert os.read(reader, 10) == capsysbinary.readouterr().out == b"text"
    os.close(reader)


@pytest.mark.parametrize("name", [".", "absent/out", "x" * 300])
def test_a_bad_output_path(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"), write_whole(tmp_path / name):
        pass


def test_an_input_is_not_overwritten_under_any_name(tmp_path, monkeypatch):
    data = tmp_path / "data"
    data.touch()
    (tmp_path / "soft").symlink_to(data)
    (tmp_path / "hard").hardlink_to(data)
    with data.open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        for name in (str(data), str(tmp_path / "soft"), str(tmp_path / "hard"), "-"):
            with pytest.raises(InputError, match="would be overwritten"):
                refuse_overwrite(data, ["absent", name])
            refuse_overwrite(tmp_path / "other", [name])


@pytest.mark.skipif(os.name != "posix", reason="only POSIX can sync a folder")
def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, target.exists())))
    with write_whole(target := tmp_path / "out") as file:
        file.write(b"x")
    assert synced == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
