"""A learner inside a parser: classify a case, learn the right answer, add it, and go on to the next.

usage: python parser_loop.py [CASES.yaml]
"""

import sys
from pathlib import Path

from biasengine import Model, read_cases

cases = read_cases(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("who.yaml"))
model = Model("r2l | recency + subject*2 | memory(5)")  # empty: at first the default rule answers
right = 0
for case in cases:  # a parser would build each Case itself, on reaching a "who"
    answer = model.classify(case)  # the class is not looked at
    correct = answer.prediction in case.options
    right += correct
    reason = "the default rule" if answer.by_default else f"like {answer.neighbours[0].case.id}"
    print(f"{case.id:14} {answer.prediction:10} {'right' if correct else 'wrong'}  {reason}")
    model.add(case)  # the next case can retrieve it
print(f"{right} of {len(model)} right")
