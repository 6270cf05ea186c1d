"""Operations that store a model, change it and answer with it; and one that stores cases."""

import contextlib
import sys
from typing import Annotated

from biasengine.core.errors import InputError, notice
from biasengine.core.files import STANDARD_STREAM, Source, refuse_overwrite, write_whole
from biasengine.core.progress import working
from biasengine.data.declared import Option
from biasengine.data.reading import Reader, expected_by
from biasengine.evaluation.options import ClusterOptions
from biasengine.evaluation.remote import on_cluster
from biasengine.model.model import Model
from biasengine.model.pipelines import fit_steps
from biasengine.model.predictions import answer_records, answered_text
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plan.plan import RECOMMENDED
from biasengine.plugin.biases import Between
from biasengine.plugin.formats import Expected
from biasengine.report.blocks import counted
from biasengine.report.learned import learned_view
from biasengine.report.terminal import json_text, safe_data


def saved(work: Workspace, model: Model, path: str) -> Output:
    """Say that a model was stored, and what it has learned."""
    sizes = {name: len(step) for name, step in model.steps.items()}
    count, expression = (sum(sizes.values()), RECOMMENDED) if sizes else (len(model), model.expression)
    if not work.as_json:
        how = f"for: {', '.join(sizes)}" if sizes else f"under: {expression}"
        notice(f"stored {counted(count, 'case')} in {path}, {how}")
    record = {"model": path, "expression": expression, "cases": count}
    if sizes:
        return Output(record={**record, "tasks": sizes})
    return Output(() if path == STANDARD_STREAM else learned_view(model.learned), {**record, **model.learned})


@operation("fit DATA... [-e EXPR]")
def fit(
    work: Workspace, request: Request, *, output: Annotated[str, Option("The model file to write.", "MODEL")]
) -> Outputs:
    """Store the cases of DATA and the fitted plan as one file, with all that `predict` needs."""
    reader, (written,) = work.reader, request.plans or [WrittenPlan(RECOMMENDED)]
    refuse_overwrite(output, work.inputs())
    if not reader.task.steps:
        model = Model(work.compile_written(written), seed=work.seed, jobs=work.jobs)
        model.fit(cases := reader.read(work.data, learn=True))
        if left_out := len(cases) - len(model):
            notice(f"not stored: {counted(left_out, 'case')} with no right answer within reach")
    elif written.text == RECOMMENDED:
        model = fit_steps(reader, work.data, work.seed, work.jobs)
    else:
        message = f"the task `{reader.task_offer.name}` has a plan for each of its steps, and takes no -e"
        raise InputError(message, "Leave -e out. To try a plan, fit one of the steps as a task of its own.")
    model.save(output)
    yield saved(work, model, output)


@operation("add MODEL FILE...")
def add(work: Workspace, request: Request) -> Outputs:
    """Add the cases of each FILE to MODEL and fit it again, as if all had been fitted together."""
    path, *files = request.words
    with work.changing_model(path) as model:
        reader = work.reader_like(old := model.cases)
        model.refit(reader.read(files, expected_by(old, solved=True), learn=True))
    yield saved(work, model, path)


@operation("remove MODEL ID...", reads_files=False)
def remove(work: Workspace, request: Request) -> Outputs:
    """Remove the cases with these IDs from MODEL, and fit it again to those that remain.

    A case without an id of its own goes by the number that it got when it was stored, as `explain` shows it.
    """
    path, *ids = request.words
    with work.changing_model(path) as model:
        model.remove(ids).refit()
    yield saved(work, model, path)


@operation("refit MODEL", reads_files=False)
def refit(work: Workspace, request: Request) -> Outputs:
    """Fit MODEL again to its stored cases, as it must be once a plugin computes something else."""
    with work.changing_model(request.words[0], refit=True) as model:
        pass
    yield saved(work, model, request.words[0])


@operation("predict MODEL INPUT...", 'predict [PLAN | "MODEL"] "FILE"…')
def predict(
    work: Workspace,
    request: Request,
    options: ClusterOptions,
    *,
    proba: Annotated[bool, Option("Give each class's share of the vote too.")] = False,
    top: Annotated[int | None, Between(1), Option("Give so many of the best answers, in order.")] = None,
) -> Outputs:
    """Write the input back with a model's answers in it. It is read as the model's cases were.

    With - as the input, each line of standard input is answered as it arrives.
    """
    with (
        on_cluster(work.model(request), options.cluster, work.registry) as model,
        # A bar would be drawn among the answers if both went to the terminal.
        contextlib.nullcontext() if sys.stdout.isatty() else working("Predicting"),
    ):
        reader = work.reader_like(model.sample)
        if work.as_json:
            for records in answer_records(model, reader, request.words, proba, top):
                yield Output(text=(json_text({**request.json_keys, **record}) + "\n" for record in records))
        else:
            for text in answered_text(model, reader, request.words, proba, top):
                yield Output(text=[safe_data(text)])


@operation("cases DATA...", 'cases output="FILE"')
def cases(
    work: Workspace,
    request: Request,
    *,
    output: Annotated[str, Option("The file to write; - for standard output.", "FILE")],
    to: Annotated[str | None, Option("Its format, if its name does not tell; YAML for -.", "FORMAT")] = None,
    unsolved: Annotated[bool, Option("Find a treebank's cases without their classes.")] = False,
) -> Outputs:
    """Extract the cases of a treebank, or convert cases to another format, saying what that loses."""
    refuse_overwrite(output, work.inputs())
    writer = Reader(work.registry, {"format": to or ("yaml" if output == STANDARD_STREAM else None)})
    offer, format_ = writer.format_for(Source(output), writing=True)
    if work.data:
        found = work.reader.read(
            work.data, Expected(solved=work.reader.task.reads != "cases" and not unsolved)
        )
    else:
        found = work.require_loaded().cases.unsolved() if unsolved else work.require_loaded().cases
    with offer.guard(), write_whole(output) as file:
        format_.write(found, file)
    if found.classes.weights is not None and not format_.writes_weights:
        notice(f"{offer.name} loses the weights of the cases. A .yaml or .csv file keeps them")
    if work.as_json and output != STANDARD_STREAM:
        yield Output(record={"file": output, "format": offer.name, "cases": len(found)})
    else:
        notice(f"wrote {counted(len(found), 'case')} to {output} as {offer.name}")
