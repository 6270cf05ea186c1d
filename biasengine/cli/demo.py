"""`biasengine demo`."""

import importlib.resources

import numpy as np

from biasengine.cli import options
from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.evaluation.experiment import Experiment
from biasengine.model.session import Session
from biasengine.plan.compile import compile_plan
from biasengine.report.blocks import Heading
from biasengine.report.explanation import explanation_view
from biasengine.report.scores import scores_view
from biasengine.report.terminal import show, show_json

LADDER = (
    'drop("last-*")',
    "base",
    "recency",
    "subject*2",
    "uniform | memory(5)",
    "r2l",
    "r2l | recency",
    "r2l | recency | memory(5)",
    "r2l | recency + subject*2 | memory(5)",
)
CAVEAT = "These sentences are model-written and model-labelled: they illustrate, and are no evidence."


@options.engine_command("demo", reads_files=False)
def command(session: Session) -> None:
    """Run the ladder of biases of Cardie (1996) on the embedded corpus, and explain one decision."""
    reader = Reader(session.registry, {})
    text = importlib.resources.files(__package__).joinpath("demo.yaml").read_text(encoding="utf-8")
    cases = reader.read([Source("demo.yaml", text=text)])
    plans = [(expression, compile_plan(expression, session.registry)) for expression in LADDER]
    experiment = Experiment(cases, reader.task, seed=session.seed, jobs=session.jobs)
    evaluation = experiment.run(plans)
    # A case that needs more than the nearest phrase shows the most, if there is one.
    telling = evaluation.results[-1].right & ~evaluation.results[1].right & ~evaluation.yardsticks["default"]
    explanation = experiment.explain(plans[-1][1], int(np.argmax(telling)), 3)
    if session.as_json:
        show_json({**evaluation.to_json(), "note": CAVEAT, "explanation": explanation.to_json()})
        return
    show([Heading('Which phrase does "who" refer to? The ladder of biases of Cardie (1996)'), CAVEAT, ""])
    show(scores_view(evaluation))
    show(
        [
            "",
            "One decision, chosen because the last plan gets it right and `base` does not:"
            if telling.any()
            else "One decision:",
        ]
    )
    show(explanation_view(explanation))
    show(["", "For real text: biasengine data get ewt; biasengine eval --task relpron ewt:train"])
