"""`biasengine demo`."""

import importlib.resources
import shutil
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices, without_notices
from biasengine.core.files import Source
from biasengine.data.declared import Option
from biasengine.data.reading import Reader
from biasengine.evaluation.results import Evaluation
from biasengine.model.explaining.explain import Explanation
from biasengine.model.model import Model
from biasengine.operations.api import evaluate
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.session import Session
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.formats import Rows
from biasengine.report.blocks import Block, Heading
from biasengine.report.explanation import explanation_view
from biasengine.report.results import result_view
from biasengine.report.short_explanation import cut_to_width

_FILES = {"inflect": "verbs.tsv", "relpron": "demo.yaml"}
_VERB_LADDER = ("base", "r2l", "r2l | recency", "r2l | recency | memory(5)")
_VERB_NOTE = "A language model wrote this list of real verbs, before any bias was run on it."
_MADE_UP_VERB = "spling"
_CLAUSE_LADDER = (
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
_CLAUSE_NOTE = "These sentences are model-written and model-labelled: they illustrate, and are no evidence."
_PAPERS_SENTENCE = Case(
    id="hardliners",
    text="It was the hardliners in Congress, who",
    constituents={"s": "entity", "v": "exists", "do": "human", "do-pp1": "entity"},
    context={"prev1": "comma"},
    class_="do",
)
_FOR_REAL_TEXT = "For real text: biasengine data get ewt; biasengine eval --task relpron ewt:train"
_NEIGHBOURS = 3
_WIDTH = 100


@operation("demo [TOPIC]", reads_files=False)
def demo(
    work: Workspace,
    request: Request,
    *,
    cases: Annotated[bool, Option("Just write the demo's cases, to experiment on.")] = False,
    examples: Annotated[bool, Option("Just write the manual's example files, into ./examples.")] = False,
) -> Outputs:
    """Show what the biases of Cardie (1996) gain on English past tenses, and explain two decisions.

    `demo relpron` runs the paper's whole ladder on sentences with "who".
    """
    if (topic := next(iter(request.words), "inflect")) not in _FILES:
        raise InputError(f"there is no demo `{topic}`", choices(topic, _FILES, "demos"))
    if examples:
        yield _copy_examples()
    elif cases:
        yield Output(text=[_text_of(topic)])
    else:
        yield _clauses(work) if topic == "relpron" else _verbs(work)


def _copy_examples() -> Output:
    try:
        folder = str(importlib.resources.files("biasengine.examples"))
        shutil.copytree(folder, "examples", ignore=shutil.ignore_patterns("__*"))
    except OSError as error:
        hint = "Run this in an empty folder that you may write to."
        raise InputError(f"cannot be made: {error.strerror or error}", hint, file="examples") from error
    return Output(["The example files are in the folder `examples`."])


def _text_of(topic: str) -> str:
    return importlib.resources.files(__package__).joinpath(_FILES[topic]).read_text(encoding="utf-8")


def _read(session: Session, topic: str) -> CaseBase:
    reader = Reader(session.registry, {"task": "biasengine.inflect"} if topic == "inflect" else {})
    with without_notices():
        return reader.read([Source(_FILES[topic], text=_text_of(topic))])


def _evaluate(session: Session, cases: CaseBase, ladder: tuple[str, ...]) -> Evaluation:
    return evaluate(cases, *ladder, seed=session.seed, jobs=session.jobs, registry=session.registry)


def _narrow_view(explanation: Explanation) -> Iterator[Block]:
    return (cut_to_width(block, _WIDTH) for block in explanation_view(explanation))


def _verbs(session: Session) -> Output:
    def fitted(expression: str, cases: CaseBase) -> Model:
        return Model(expression, seed=session.seed, jobs=session.jobs, registry=session.registry).fit(cases)

    verbs = _read(session, "inflect")
    evaluation = _evaluate(session, verbs, _VERB_LADDER)
    row = Rows(CaseBase.of([Case(features={"lemma": _MADE_UP_VERB})]))
    made_up = session.task_of(verbs).extract(row, False)
    verb = fitted(_VERB_LADDER[-1], verbs).explain(made_up, neighbours=_NEIGHBOURS)
    clauses = _read(session, "relpron")
    sentence = fitted(_CLAUSE_LADDER[-1], clauses).explain(_PAPERS_SENTENCE, neighbours=_NEIGHBOURS)
    view: list[Block] = [
        *(Heading("What is the past tense? The biases of Cardie (1996) on English verbs"), _VERB_NOTE, ""),
        *result_view(evaluation),
        "`r2l` aligns words at their ends, `recency` weighs the last letters most, `memory(5)` keeps five.",
        *("", Heading("A made-up verb"), *_narrow_view(verb)),
        *("", Heading('The paper\'s own sentence: which phrase does "who" refer to?')),
        *("Its neighbours are model-written and model-labelled.", *_narrow_view(sentence)),
        *("", _FOR_REAL_TEXT),
    ]
    explained = {"explanation": verb.to_json(), "sentence": sentence.to_json()}
    return Output(view, {**evaluation.to_json(), "note": _VERB_NOTE, **explained})


def _clauses(session: Session) -> Output:
    evaluation = _evaluate(session, _read(session, "relpron"), _CLAUSE_LADDER)
    # A case that needs more than the nearest phrase shows the most, if there is one.
    telling = evaluation.results[-1].right & ~evaluation.results[1].right & ~evaluation.rules["default"].right
    explanation = evaluation.experiment.explain(
        evaluation.results[-1].plan, int(np.argmax(telling)), _NEIGHBOURS
    )
    reason = ", chosen because the last plan gets it right and `base` does not" if telling.any() else ""
    view: list[Block] = [
        Heading('Which phrase does "who" refer to? The ladder of biases of Cardie (1996)'),
        *(_CLAUSE_NOTE, "", *result_view(evaluation)),
        *("", f"One decision{reason}:", *_narrow_view(explanation)),
        *("", _FOR_REAL_TEXT),
    ]
    return Output(view, {**evaluation.to_json(), "note": _CLAUSE_NOTE, "explanation": explanation.to_json()})
