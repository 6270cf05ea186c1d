"""Kill `fit` over an existing model at random moments: the old or the new one must be there every time.

usage: kills.py [KILLS]
Most of a run is spent before anything is written, so every other kill waits until the folder changes.
"""

import collections
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from biasengine import Model

FIT = [sys.executable, "-c", "from biasengine.cli.main import main; main()", "fit"]


def state(folder):
    return os.listdir(folder), (folder / "model").stat().st_mtime_ns  # noqa: PTH208


def main(kills, folder):
    chance, out = random.Random(1), folder / "out"
    out.mkdir()
    rows = (" ".join(str(chance.randrange(50)) for _ in range(20)) + "\n" for _ in range(10_000))
    (folder / "table").write_text("".join(rows))
    command = [*FIT, str(folder / "table"), "-o", str(out / "model"), "-e"]
    models = {}
    for name, expression in (("new", "uniform"), ("old", "base")):
        start = time.perf_counter()
        subprocess.run([*command, expression], check=True, stderr=subprocess.DEVNULL)
        seconds, models[name] = time.perf_counter() - start, (out / "model").read_bytes()
    found = collections.Counter()
    for kill in range(kills):
        (out / "model").write_bytes(models["old"])
        before = state(out)
        with subprocess.Popen([*command, "uniform"], stderr=subprocess.DEVNULL) as process:
            while kill % 2 and process.poll() is None and state(out) == before:
                time.sleep(0.0002)
            time.sleep(chance.uniform(0, 0.005 if kill % 2 else seconds))
            process.kill()
        content = (out / "model").read_bytes()
        outcome = next((name for name, whole in models.items() if content == whole), "BROKEN")
        if outcome != "BROKEN":
            Model.load(out / "model")
        drafts = [path for path in out.iterdir() if path.name != "model"]
        found[f"{outcome} model" + ", killed while writing" * bool(drafts)] += 1
        for draft in drafts:
            draft.unlink()
    for outcome, count in sorted(found.items()):
        print(f"{count:4} {outcome}")
    return any("BROKEN" in outcome for outcome in found)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100, Path(scratch)))
