"""Let `fit`, `add`, `remove` and two servers change one model at once, and kill some of them.

usage: interleavings.py [ROUNDS]
The model must be readable throughout. After each round it must hold what some order of the changes gives:
of all that were acknowledged, and of any that a kill left without an answer.
"""

import collections
import contextlib
import http.client
import itertools
import json
import multiprocessing
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from biasengine import Model
from biasengine.cli.main import run

FORK = multiprocessing.get_context("fork")  # starts at once, so that the changes overlap
DONE, REFUSED, UNANSWERED = 0, 2, 3


def started(function, *arguments):
    process = FORK.Process(target=lambda: sys.exit(function(*arguments)), daemon=True)
    process.start()
    return process


def command(*arguments):
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stderr(nowhere):
        return run([*arguments, "--jobs", "1"])


def server():
    """A process that serves the model, and its port."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as out, contextlib.redirect_stdout(out):
        process = started(command, "serve", "model", "--writable", "--port", "0", "--json")
    with os.fdopen(reading) as said:
        return process, int(json.loads(said.readline())["url"].rpartition(":")[2])


def request(port, method, path, body=None):
    link = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        link.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
        return DONE if link.getresponse().status == 200 else REFUSED
    except (OSError, http.client.HTTPException):
        return UNANSWERED


def table(name, ids):
    Path(name).write_text("id,a,class\n" + "".join(f"{i},{i},c{n % 2}\n" for n, i in enumerate(ids)))
    return name


def stored():
    return frozenset(Model.load("model", jobs=1, mapped=False).cases.ids())


def can_give(before, changes, after):
    """Whether `changes`, each a kind, ids and an exit code, lead from `before` to `after` in some order."""
    if not changes:
        return before == after
    for place, (kind, ids, code) in enumerate(changes):
        rest, possible = changes[:place] + changes[place + 1 :], kind != "remove" or ids <= before
        result = {"fit": ids, "add": before | ids, "remove": before - ids}[kind]
        if possible and code != REFUSED and can_give(result, rest, after):
            return True
        if code != DONE and not (possible and code == REFUSED) and can_give(before, rest, after):
            return True
    return False


def start_changes(chance, names, before, ports):
    """Start one change of each kind, and yield its kind, its ids and its process."""
    for way in chance.sample(["fit", "add", "remove", "post", "post again", "delete"], 6):
        time.sleep(chance.uniform(0, 0.02))
        new, old, port = next(names), chance.choice(sorted(before)), ports[way == "post again"]
        if way == "fit" and chance.random() < 0.5:
            ids = {new, *itertools.islice(names, 29)}
            yield way, ids, started(command, way, table(f"{new}.csv", ids), "--id=id", "-ebase", "-omodel")
        elif way == "add":
            yield way, {new}, started(command, way, "model", table(f"{new}.csv", [new]))
        elif way == "remove":
            yield way, {old}, started(command, way, "model", old)
        elif way == "delete":
            yield "remove", {old}, started(request, chance.choice(ports), "DELETE", f"/cases/{old}")
        elif way != "fit":
            yield (
                "add",
                {new},
                started(request, port, "POST", "/cases", [{"id": new, "a": new, "class": "c0"}]),
            )


def main(rounds):
    chance, names, found = random.Random(1), (f"n{n}" for n in itertools.count()), collections.Counter()
    command("fit", table("first.csv", itertools.islice(names, 30)), "--id=id", "-ebase", "-omodel")
    servers = [server(), server()]
    try:
        for _ in range(rounds):
            before = stored()
            running = list(start_changes(chance, names, before, [port for _, port in servers]))
            commands = [process for *_, process in running]
            time.sleep(chance.uniform(0, 0.1))
            for victim in chance.sample(commands + [process for process, _ in servers], chance.randrange(3)):
                victim.kill()
                victim.join()
            while any(process.is_alive() for process in commands):
                stored()  # which raises an error unless the model is whole
                time.sleep(0.01)
            for process, port in servers:  # a request may have outlived its client
                if process.is_alive():
                    request(port, "DELETE", "/cases/none")
            changes = [(kind, ids, process.exitcode) for kind, ids, process in running]
            found["rounds in some order" if can_give(before, changes, stored()) else "rounds BROKEN"] += 1
            outcomes = {DONE: "changes acknowledged", REFUSED: "changes refused", 1: "commands BROKEN"}
            found.update(outcomes.get(code, "changes cut off") for *_, code in changes)
            servers = [each if each[0].is_alive() else server() for each in servers]
    finally:
        for process, _ in servers:
            process.kill()
    for outcome, count in sorted(found.items()):
        print(f"{count:4} {outcome}")
    return any("BROKEN" in outcome for outcome in found)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100))
