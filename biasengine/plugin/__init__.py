"""Everything that a plugin needs, and all that the built-in ones use."""

from typing import TYPE_CHECKING

from biasengine.lazy import exporter

__all__ = [
    "HOOK_VERSION",
    "NONE",
    "Answers",
    "Batch",
    "Between",
    "BiasEngineError",
    "Bools",
    "Case",
    "CaseBase",
    "Classes",
    "Coordinates",
    "Count",
    "Expected",
    "Feature",
    "Floats",
    "Format",
    "Hashes",
    "InputError",
    "Ints",
    "Label",
    "Learner",
    "Metric",
    "MetricChoice",
    "Neighbours",
    "Predictor",
    "Problems",
    "Proposal",
    "Relabelled",
    "Rows",
    "Source",
    "State",
    "Symbols",
    "Task",
    "Training",
    "Vocabulary",
    "Votes",
    "Weight",
    "check_size",
    "choices",
    "guard_cell",
    "hookimpl",
    "import_extra",
    "needs",
    "notice",
    "refuse_overwrite",
    "unguard_cell",
    "visible",
    "write_whole",
]

if TYPE_CHECKING:
    from biasengine.cases.answers import Answers
    from biasengine.cases.arrays import Bools, Floats, Hashes, Ints
    from biasengine.cases.batch import Batch
    from biasengine.cases.case import NONE, Case
    from biasengine.cases.casebase import CaseBase
    from biasengine.cases.classes import Classes, Label
    from biasengine.cases.symbols import Symbols
    from biasengine.cases.vocabulary import Vocabulary
    from biasengine.errors import BiasEngineError, InputError, choices, import_extra, notice, visible
    from biasengine.files import Source, refuse_overwrite, write_whole
    from biasengine.formulas import guard_cell, unguard_cell
    from biasengine.limits import check_size
    from biasengine.plugin.biases import Between, Count, Feature, Proposal, Relabelled, State, Weight, needs
    from biasengine.plugin.formats import Expected, Format, Rows
    from biasengine.plugin.hooks import HOOK_VERSION, hookimpl
    from biasengine.plugin.learners import Learner, Neighbours, Problems, Training, Votes
    from biasengine.plugin.metrics import Coordinates, Metric, MetricChoice
    from biasengine.plugin.tasks import Predictor, Task
else:
    __getattr__ = exporter(
        __name__,
        {
            "cases.answers": "Answers",
            "cases.arrays": "Bools Floats Hashes Ints",
            "cases.batch": "Batch",
            "cases.case": "NONE Case",
            "cases.casebase": "CaseBase",
            "cases.classes": "Classes Label",
            "cases.symbols": "Symbols",
            "cases.vocabulary": "Vocabulary",
            "errors": "BiasEngineError InputError choices import_extra notice visible",
            "files": "Source refuse_overwrite write_whole",
            "formulas": "guard_cell unguard_cell",
            "limits": "check_size",
            "plugin.biases": "Between Count Feature Proposal Relabelled State Weight needs",
            "plugin.formats": "Expected Format Rows",
            "plugin.hooks": "HOOK_VERSION hookimpl",
            "plugin.learners": "Learner Neighbours Problems Training Votes",
            "plugin.metrics": "Coordinates Metric MetricChoice",
            "plugin.tasks": "Predictor Task",
        },
    )
