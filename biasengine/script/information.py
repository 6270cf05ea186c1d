"""Statements that say what there is."""

from biasengine.core.errors import ExpressionError, choices
from biasengine.evaluation.subsets import columns_of
from biasengine.language import print as printing
from biasengine.language.definitions import Definition
from biasengine.language.nodes import Call
from biasengine.model.default import class_counts
from biasengine.model.explaining.explain import find_case
from biasengine.operations.declaring import Output
from biasengine.plugin.expanding import expand
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, HOOK_OF, STAGE_KINDS
from biasengine.report.blocks import Block, Heading, Table, counted
from biasengine.report.columns import column_json, column_view
from biasengine.report.explanation import case_view
from biasengine.report.offers import offer_json, offer_view, offers_table, parameters_table
from biasengine.script.definitions import STATEMENTS, parameters_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, Word

TOPICS = ("data", "features", "classes", "plans")


@register("help [STATEMENT | BIAS]")
def help_(state: ScriptState, statement: Statement) -> Output:
    """List the statements; or describe one, or a bias, metric, learner, task or format."""
    if not statement.words:
        rows = [(entry.usage, entry.summary) for _, entry in sorted(STATEMENTS.items())]
        closing = "A PLAN is an expression such as `r2l | recency | memory(5)`; `biases` lists its parts."
        return Output([Table(("", ""), rows), "", closing], {"statements": dict(rows)})
    name, registry = statement.words[0].text, state.registry
    if name in STATEMENTS:
        entry = STATEMENTS[name]
        blocks = [
            Heading(entry.usage),
            *entry.doc.split("\n"),
            *parameters_table(parameters_of(name, state).values()),
        ]
        return Output(blocks, {"usage": entry.usage, "doc": entry.doc})
    if isinstance(own := state.named.get(name), Definition):
        doc = own.help or printing.show(own.body)
        return Output([Heading(own.signature), *doc.split("\n")], {"usage": own.signature, "doc": doc})
    offers = registry.lookup(name, *HOOK_OF)
    if not offers:
        known = [*STATEMENTS, *state.named, *(offer.name for offer in registry.offers(*HOOK_OF))]
        raise ExpressionError(
            f"there is no help on `{name}`", choices(name, known, "topics"), span=statement.words[0].span
        )
    blocks = [block for offer in offers for block in ("", *offer_view(offer))][1:]
    return Output(blocks, {"offers": [offer_json(offer) for offer in offers]})


@register("biases")
def biases(state: ScriptState, _: Statement) -> Output:
    """List the biases, metrics and learners."""
    offers = state.registry.offers(*STAGE_KINDS, "metric", *AFTER_ARROW_KINDS)
    return Output([offers_table(offers)], {"offers": [offer_json(offer) for offer in offers]})


def _defined(name: str, state: ScriptState) -> tuple[str, str]:
    """The two sides of a name's definition. A plan without parameters is written out."""
    if not isinstance(meant := state.named[name], Definition):
        return name, printing.show(meant)
    tree = meant.body if meant.parameters else expand(Call(name=name), state.registry, state.named)
    return meant.signature, printing.show(tree)


def _means_something_else(word: Word, state: ScriptState) -> bool:
    """Whether a column's name is also a case's id or number, a topic or a named plan. Those come first."""
    if word.quoted:
        ids = state.require_loaded().scored.carried.get("id")
        return ids is not None and word.text in ids.tolist()
    return word.text in TOPICS or word.text in state.named or word.text[0].isdigit()


@register("show [CASE | COLUMN | NAME | data | features | classes | plans]")
def show(state: ScriptState, statement: Statement) -> Output:
    """Show what is loaded and named; or a case, a column by class, a named plan, the features or classes."""
    named, word = state.named, statement.words[0] if statement.words else None
    columns = columns_of(state.loaded.cases) if word and state.loaded else {}
    if word and word.text in columns and not _means_something_else(word, state):
        record = column_json(state.require_loaded().cases, word.text)
        return Output(column_view(record), record)
    if word and (word.quoted or word.text[0].isdigit()):
        cases = state.require_loaded().scored
        case = cases[find_case(cases, word.text, by="id" if word.quoted else "number")]
        return Output(
            case_view(case), {"case": {key.removesuffix("_"): value for key, value in vars(case).items()}}
        )
    topic = word.text if word else "data" if state.loaded else "plans"
    plans = dict(_defined(name, state) for name in named if name == topic or topic not in named)
    definitions: list[Block] = [f"{name} = {text}" for name, text in plans.items()]
    if topic == "plans" or topic in named:
        return Output(definitions or ["No plan has been named; `let` names one."], {"plans": plans})
    if topic not in TOPICS:
        hint = (
            choices(topic, [*TOPICS, *named, *columns], "things to show")
            + " A case goes by a number or a quoted id."
        )
        raise ExpressionError(f"there is no `{topic}` to show", hint, span=word.span if word else None)
    cases = state.require_loaded().cases
    counts = dict(sorted(class_counts(cases.classes).items(), key=lambda pair: (-pair[1], pair[0])))
    if topic == "classes":
        return Output(
            [Table(("class", "cases"), [(c, str(n)) for c, n in counts.items()], [1])], {"classes": counts}
        )
    if topic == "features":
        own = {name: cases.batch.column(name) for name in cases.batch.names}
        sizes = {name: (int(c.present.sum()), len(c[c.present].distinct()[0])) for name, c in own.items()}
        table = Table(
            ("feature", "cases", "values"), [(name, *map(str, size)) for name, size in sizes.items()], [1, 2]
        )
        return Output(
            [table], {"features": {name: {"cases": n, "values": v} for name, (n, v) in sizes.items()}}
        )
    files = list(state.require_loaded().files)
    summary = (
        f"{counted(len(cases), 'case')}, {counted(len(cases.batch.names), 'feature')}, classes: {len(counts)}"
    )
    record = {"cases": len(cases), "features": list(cases.batch.names), "files": files, "plans": plans}
    return Output([f"{summary}; from {', '.join(files)}", *definitions], record)
