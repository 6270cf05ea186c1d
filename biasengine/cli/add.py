"""`biasengine add`."""

from dataclasses import replace

import click

from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.cli import options
from biasengine.data.mismatches import doubt_ids
from biasengine.data.reading import expected_by
from biasengine.model.session import Session
from biasengine.report.models import report_saved


@options.engine_command("add")
@click.argument("model_file", metavar="MODEL")
@options.data
def command(session: Session, model_file: str, data: tuple[str, ...]) -> None:
    """Add the cases of DATA to MODEL and fit it again, as if all had been fitted together."""
    model = session.open_model(model_file, mapped=False)
    old = model.cases
    reader = session.reader_like(old)
    new = reader.read(data, expected_by(old, solved=True), learn=True)
    provenance = Provenance(old.provenance.options, new.provenance.task_state)
    cases = replace(CaseBase.concatenate([old, new]), provenance=provenance)
    if reader.task.reads == "cases":
        doubt_ids(cases, "the model and the new cases")
    model.fit(cases).save(model_file)
    report_saved(model, model_file, session.as_json)
