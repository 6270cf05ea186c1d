"""Statements that say what there is."""

from typing import TYPE_CHECKING

from biasengine.core.errors import ExpressionError, choices
from biasengine.language import print as printing
from biasengine.model.memory import class_counts
from biasengine.plugin.hooks import HOOK_OF, PHASES
from biasengine.report.blocks import Block, Heading, Table, counted
from biasengine.report.explanation import case_view
from biasengine.report.offers import offer_json, offer_view, offers_table, parameters_table
from biasengine.script.analysis import case_number
from biasengine.script.catalogue import STATEMENTS, Output, statement
from biasengine.script.syntax import Statement

if TYPE_CHECKING:
    from biasengine.script.interpreter import Interpreter

TOPICS = ("data", "features", "classes", "plans")


@statement("help [STATEMENT | BIAS]")
def help_(interpreter: "Interpreter", said: Statement) -> Output:
    """List the statements; or describe one, or a bias, metric, learner, task or format."""
    if not said.words:
        rows = [(entry.usage, entry.summary) for _, entry in sorted(STATEMENTS.items())]
        closing = "A PLAN is an expression such as `r2l | recency | memory(5)`; `biases` lists its parts."
        return Output([Table(("", ""), rows), "", closing], {"statements": dict(rows)})
    name, registry = said.words[0].text, interpreter.session.registry
    if name in STATEMENTS:
        entry = STATEMENTS[name]
        blocks = [
            Heading(entry.usage),
            *entry.doc.split("\n"),
            *parameters_table(interpreter.parameters(name).values()),
        ]
        return Output(blocks, {"usage": entry.usage, "doc": entry.doc})
    offers = registry.lookup(name, *HOOK_OF)
    if not offers:
        known = [*STATEMENTS, *(offer.name for offer in registry.offers(*HOOK_OF))]
        raise ExpressionError(
            f"there is no help on `{name}`", choices(name, known, "topics"), span=said.words[0].span
        )
    blocks = [block for offer in offers for block in ("", *offer_view(offer))][1:]
    return Output(blocks, {"offers": [offer_json(offer) for offer in offers]})


@statement("biases")
def biases(interpreter: "Interpreter", _: Statement) -> Output:
    """List the biases, metrics and learners."""
    offers = interpreter.session.registry.offers(*PHASES, "metric", "learner")
    return Output([offers_table(offers)], {"offers": [offer_json(offer) for offer in offers]})


@statement("show [CASE | NAME | data | features | classes | plans]")
def show(interpreter: "Interpreter", said: Statement) -> Output:
    """Show what is loaded and named; or a case, a named plan, the features or the classes."""
    named, word = interpreter.session.named, said.words[0] if said.words else None
    if word and (word.quoted or word.text[0].isdigit()):
        cases = interpreter.workspace.scored
        case = cases[case_number(cases, said)]
        return Output(
            case_view(case), {"case": {key.removesuffix("_"): value for key, value in vars(case).items()}}
        )
    topic = word.text if word else "data" if interpreter.loaded else "plans"
    plans = {name: printing.show(tree) for name, tree in named.items() if name == topic or topic not in named}
    definitions: list[Block] = [f"{name} = {text}" for name, text in plans.items()]
    if topic == "plans" or topic in named:
        return Output(definitions or ["No plan has been named; `let` names one."], {"plans": plans})
    if topic not in TOPICS:
        hint = (
            choices(topic, [*TOPICS, *named], "things to show") + " A case goes by a number or a quoted id."
        )
        raise ExpressionError(f"there is no `{topic}` to show", hint, span=word.span if word else None)
    cases = interpreter.workspace.cases
    counts = dict(sorted(class_counts(cases.classes).items(), key=lambda pair: (-pair[1], pair[0])))
    if topic == "classes":
        return Output(
            [Table(("class", "cases"), [(c, str(n)) for c, n in counts.items()], [1])], {"classes": counts}
        )
    if topic == "features":
        columns = {name: cases.batch.column(name) for name in cases.batch.names}
        sizes = {name: (int(c.present.sum()), len(c[c.present].distinct()[0])) for name, c in columns.items()}
        table = Table(
            ("feature", "cases", "values"), [(name, *map(str, size)) for name, size in sizes.items()], [1, 2]
        )
        return Output(
            [table], {"features": {name: {"cases": n, "values": v} for name, (n, v) in sizes.items()}}
        )
    files = list(interpreter.workspace.files)
    summary = (
        f"{counted(len(cases), 'case')}, {counted(len(cases.batch.names), 'feature')}, classes: {len(counts)}"
    )
    record = {"cases": len(cases), "features": list(cases.batch.names), "files": files, "plans": plans}
    return Output([f"{summary}; from {', '.join(files)}", *definitions], record)
