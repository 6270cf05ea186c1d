"""How soon the prompt appears, and how soon it scores a changed weight.

usage: prompt.py CORPORA     (the folder that holds ewt/ and gum/)
"""

import os
import statistics
import sys
import tempfile
import time

import pexpect

READY = "\x1b[?2004h"  # the prompt has taken the terminal


def start(home):
    environment = {**os.environ, "XDG_STATE_HOME": home, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    began = time.perf_counter()
    child = pexpect.spawn(
        sys.executable, ["-m", "biasengine", "repl"], env=environment, encoding="utf-8", timeout=120
    )
    child.delaybeforesend = None
    child.expect_exact("bias>")
    return child, time.perf_counter() - began


def say(child, statement, awaited):
    child.send(statement)
    time.sleep(0.2)  # typing is not what is timed
    began = time.perf_counter()
    child.send("\r")
    child.expect_exact(awaited)
    taken = time.perf_counter() - began
    child.expect_exact(READY)
    return taken


def idle_python():
    began = time.perf_counter()
    pexpect.spawn(sys.executable, ["-c", "import numpy, prompt_toolkit; print('up')"]).expect_exact("up")
    return time.perf_counter() - began


def main(corpora):
    with tempfile.TemporaryDirectory() as home:
        appearing = statistics.median(start(home)[1] for _ in range(9))
        floor = statistics.median(idle_python() for _ in range(9))
        print(f"the prompt appears: {appearing:.2f} s, {appearing / floor:.1f}× importing its libraries")
        child, _ = start(home)
        say(
            child,
            f'load "{corpora}/ewt/*.conllu" "{corpora}/gum/*.conllu" task=relpron words=who',
            "loaded 729",
        )
        plans = [f"r2l | recency + subject*{weight} | memory(5)" for weight in range(2, 12)]
        first, *changed = (say(child, plan, "default rule") for plan in plans)
        again = statistics.median(changed)
        print(f"a changed weight: {again:.3f} s, {again / first:.2f}× the first plan's {first:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
