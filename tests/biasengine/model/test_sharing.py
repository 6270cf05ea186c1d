"""Nothing is lost when several threads or processes change one model."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from biasengine import Case, Model


def case(word, class_=None):
    return Case(features={"word": word, f"own-{word}": "x"}, class_=class_)


def test_eight_processes_that_add_at_once_keep_all_eight_cases(cli, tmp_path):
    for name in ["first", *map(str, range(8))]:
        (tmp_path / f"{name}.csv").write_text(f"word,class\nw{name},c{name}\n" + "v,d\n" * (name == "first"))
    cli("fit", "first.csv", "-o", "m")
    command = [sys.executable, "-m", "biasengine", "add", "m"]
    running = [subprocess.Popen([*command, f"{n}.csv"], stderr=subprocess.DEVNULL) for n in range(8)]
    assert [process.wait() for process in running] == [0] * 8
    assert Model.load("m").classes == [*(f"c{n}" for n in range(8)), "cfirst", "d"]


def test_eight_threads_add_and_remove_while_others_classify():
    model, done = Model("base").fit([case("first", "a")]), threading.Event()

    def change(thread):
        for number in range(10):
            model.add(case(f"{thread}-{number % 2}", f"c{thread}"))
            model.remove(model.insert(case("first", "passing")))

    def classify():
        while not done.is_set():
            assert "a" in {neighbour.votes_for for neighbour in model.classify(case("first")).neighbours}

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(classify) for _ in range(2)]
        try:
            list(pool.map(change, range(8)))
        finally:
            done.set()
            sys.setswitchinterval(interval)
        assert [reader.result() for reader in readers] == [None, None]
    assert len(set(model.cases.ids())) == len(model) == 81
    assert [model.classify(case(f"{n}-1")).votes for n in range(8)] == [{f"c{n}": 5} for n in range(8)]
