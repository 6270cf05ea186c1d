"""Named data sets. Every download here goes to a server of the test's own, on the loopback address."""

import dataclasses
import functools
import hashlib
import http.server
import re
import socket
import threading
from pathlib import Path

import pytest

from biasengine.core.errors import InputError
from biasengine.data import datasets


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if not self.server.refusals:
            return super().do_GET()
        status, headers = self.server.refusals.pop(0)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        return self.end_headers()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BIASENGINE_DATA", str(tmp_path / "cache"))
    monkeypatch.delenv("BIASENGINE_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def serve():
    servers = []

    def start(folder, refusals=()):
        servers.append(http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder)))
        servers[-1].refusals = list(refusals)
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def upstream(tmp_path, monkeypatch, serve):
    """Makes `ewt` two small files."""
    parts = {}
    for part in ("train", "test"):
        (tmp_path / f"{part}.conllu").write_text(part)
        parts[part] = hashlib.sha256(part.encode()).hexdigest()
    small = dataclasses.replace(
        datasets.DATASETS["ewt"], address=serve(tmp_path), file="{}.conllu", parts=parts
    )
    monkeypatch.setitem(datasets.DATASETS, "ewt", small)
    return tmp_path


def test_get_then_use_by_name(upstream, cli):
    with pytest.raises(InputError, match="biasengine data get ewt"):
        datasets.resolve("ewt:train")
    result = cli("data", "get", "ewt")
    assert result.out.splitlines() == datasets.resolve("ewt")
    assert "CC BY-SA 4.0" in result.err
    assert [Path(path).read_text() for path in datasets.resolve("ewt:test")] == ["test"]
    assert "ewt:train, ewt:test" in cli("data", "list").out


def test_the_cache_is_used_and_mended(upstream):
    train, test = map(Path, datasets.fetch("ewt"))
    (upstream / "train.conllu").unlink()
    test.write_text("altered")
    datasets.fetch("ewt")
    assert (train.read_text(), test.read_text()) == ("train", "test")


def test_a_wrong_or_absent_file_is_not_kept(upstream, cache):
    (upstream / "train.conllu").write_text("other")
    (upstream / "test.conllu").unlink()
    with pytest.raises(InputError, match="SHA-256"):
        datasets.fetch("ewt:train")
    with pytest.raises(InputError, match="404"):
        datasets.fetch("ewt:test")
    assert list((cache / "ewt").iterdir()) == []


def test_a_busy_server_is_asked_again_after_a_wait(upstream, serve, monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    refusals = [(429, {}), (429, {}), (503, {}), (429, {"Retry-After": "30"}), (429, {"Retry-After": "9999"})]
    (path,) = datasets.fetch("ewt:train", serve(upstream, refusals))
    assert Path(path).read_text() == "train"
    assert waits == [2, 4, 30, 120]
    with pytest.raises(InputError, match="429"):
        datasets.fetch("ewt:test", serve(upstream, [(429, {})] * 8))


def test_offline_is_said_plainly():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="offline"):
            datasets.fetch("ewt", f"http://127.0.0.1:{closed.getsockname()[1]}")


def test_names(tmp_path):
    assert datasets.resolve("C:data.csv") == ["C:data.csv"]
    with pytest.raises(InputError, match="Did you mean `train`"):
        datasets.resolve("ewt:trian")
    with pytest.raises(InputError, match="Did you mean `ewt`"):
        datasets.fetch("etw")
    (tmp_path / "ewt").touch()
    assert datasets.resolve("ewt") == ["ewt"]


@pytest.mark.parametrize("name", ["ewt", "es-pud"])
def test_the_pinned_hashes_are_those_of_the_corpora(name, shared, serve):
    paths = datasets.fetch(name, serve(shared / "corpora" / name))
    assert {Path(path).name for path in paths} == {
        path.name for path in shared.glob(f"corpora/{name}/*.conllu")
    }


def test_gum_is_joined_from_its_documents(shared, serve, tmp_path, cache):
    whole = {part: (shared / f"corpora/gum/gum-{part}.conllu").read_bytes() for part in ("train", "dev")}
    gum, mirror = datasets.DATASETS["gum"], serve(tmp_path)
    for part, content in whole.items():
        documents = re.split(rb"(?m)^(?=# newdoc id = )", content)[1:]
        assert [hashlib.sha256(text).hexdigest() for text in documents] == [*gum.documents(part).values()]
        assert hashlib.sha256(content).hexdigest() == gum.parts[part]
    files = [tmp_path / name for name in gum.documents("dev")]
    for file, text in zip(files[:-1], documents, strict=False):
        file.write_bytes(text)

    with pytest.raises(InputError, match=f"{files[-1].name}: 404"):
        datasets.fetch("gum:dev", mirror)
    assert not gum.path("dev").exists()

    files[0].unlink()  # it has come already
    files[-1].write_bytes(documents[-1])
    (path,) = datasets.fetch("gum:dev", mirror)
    assert Path(path).read_bytes() == whole["dev"]
    assert list((cache / "gum").iterdir()) == [Path(path)]
    assert datasets.fetch("gum:dev", mirror) == [path]


def test_the_start_of_a_name_stands_for_several_parts(shared, serve, cli):
    result = cli("data", "get", "inflection:dutch-train", "--mirror", serve(shared / "corpora/inflection"))
    names = [Path(path).name for path in result.out.splitlines()]
    assert names == ["dutch-train-high", "dutch-train-low", "dutch-train-medium"]
    with pytest.raises(InputError, match="has no part"):
        datasets.resolve("inflection:dut")


def test_upstream_has_the_pronunciations_in_folders_and_a_mirror_in_one(shared, serve, monkeypatch):
    corpus, dataset = shared / "corpora/pronunciation", datasets.DATASETS["pronunciation"]
    Path("low").symlink_to(corpus)
    monkeypatch.setitem(datasets.DATASETS, dataset.name, dataclasses.replace(dataset, address=serve(".")))
    assert len(datasets.fetch("pronunciation:greek")) == 3
    paths = datasets.fetch("pronunciation", serve(corpus))
    assert {Path(path).name for path in paths} == {path.name for path in corpus.iterdir()}
