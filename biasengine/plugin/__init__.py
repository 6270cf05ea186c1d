"""What a plugin needs. The built-in ones use only this, `biasengine`, and its `retrieval` and `store`."""

from typing import TYPE_CHECKING

from biasengine.core.lazy import exporter

__all__ = [
    "ALL",
    "HOOK_VERSION",
    "LINE_LENGTH",
    "NONE",
    "SEGMENT",
    "AnnotatedSentence",
    "AnnotatedWord",
    "Answers",
    "Batch",
    "Between",
    "BiasEngineError",
    "Bools",
    "Case",
    "CaseBase",
    "Classes",
    "Contributions",
    "Coordinates",
    "Count",
    "Expected",
    "Feature",
    "Floats",
    "Format",
    "FrameSource",
    "Hashes",
    "InputError",
    "Ints",
    "Label",
    "Learner",
    "Link",
    "Metric",
    "MetricChoice",
    "Neighbourhood",
    "Neighbours",
    "PipelineTask",
    "Points",
    "Predictor",
    "Problems",
    "Proposal",
    "Relabelled",
    "RowKind",
    "Rows",
    "SearchSettings",
    "Searcher",
    "Source",
    "State",
    "Step",
    "StoredCases",
    "Symbols",
    "TableColumns",
    "Target",
    "Task",
    "Training",
    "Vocabulary",
    "VoteRule",
    "Votes",
    "Weight",
    "brings",
    "check_size",
    "check_unpacked",
    "choices",
    "drawing",
    "guard_cell",
    "hookimpl",
    "image_format",
    "import_extra",
    "needs",
    "notice",
    "refuse_overwrite",
    "repeated_rows",
    "same_in_every_row",
    "show_value",
    "unbroadcast",
    "unguard_cell",
    "visible",
    "without_notices",
    "working",
    "write_whole",
]

if TYPE_CHECKING:
    from biasengine.cases.answers import Answers
    from biasengine.cases.arrays import Bools, Floats, Hashes, Ints, same_in_every_row, unbroadcast
    from biasengine.cases.batch import Batch, RowKind
    from biasengine.cases.case import NONE, SEGMENT, Case
    from biasengine.cases.casebase import CaseBase
    from biasengine.cases.classes import Classes, Label
    from biasengine.cases.repeats import repeated_rows
    from biasengine.cases.symbols import Symbols
    from biasengine.cases.vocabulary import Vocabulary
    from biasengine.core.errors import (
        BiasEngineError,
        InputError,
        choices,
        import_extra,
        notice,
        visible,
        without_notices,
    )
    from biasengine.core.files import Source, refuse_overwrite, write_whole
    from biasengine.core.images import drawing, image_format
    from biasengine.core.limits import LINE_LENGTH, check_size, check_unpacked
    from biasengine.core.progress import working
    from biasengine.core.spreadsheet_cells import guard_cell, unguard_cell
    from biasengine.language.print import show_value
    from biasengine.plugin.biases import (
        Between,
        Contributions,
        Count,
        Feature,
        Proposal,
        Relabelled,
        State,
        Weight,
        brings,
        needs,
    )
    from biasengine.plugin.formats import Expected, Format, FrameSource, Rows, TableColumns
    from biasengine.plugin.hooks import HOOK_VERSION, hookimpl
    from biasengine.plugin.learners import Learner, Neighbours, Problems, Training, Votes
    from biasengine.plugin.metrics import Coordinates, Metric, MetricChoice, Points
    from biasengine.plugin.pipelines import AnnotatedSentence, AnnotatedWord, Link, PipelineTask, Step, Target
    from biasengine.plugin.stored import StoredCases
    from biasengine.plugin.tasks import Predictor, Task
    from biasengine.plugin.votes import ALL, Neighbourhood, Searcher, SearchSettings, VoteRule
else:
    __getattr__ = exporter(
        __name__,
        {
            "cases.answers": "Answers",
            "cases.arrays": "Bools Floats Hashes Ints same_in_every_row unbroadcast",
            "cases.batch": "Batch RowKind",
            "cases.case": "NONE Case SEGMENT",
            "cases.casebase": "CaseBase",
            "cases.classes": "Classes Label",
            "cases.repeats": "repeated_rows",
            "cases.symbols": "Symbols",
            "cases.vocabulary": "Vocabulary",
            "core.errors": "BiasEngineError InputError choices import_extra notice visible without_notices",
            "core.files": "Source refuse_overwrite write_whole",
            "core.spreadsheet_cells": "guard_cell unguard_cell",
            "core.limits": "check_size check_unpacked LINE_LENGTH",
            "plugin.biases": "Between Count Feature Proposal Relabelled State Weight"
            " needs Contributions brings",
            "plugin.formats": "Expected Format FrameSource Rows TableColumns",
            "plugin.hooks": "HOOK_VERSION hookimpl",
            "plugin.learners": "Learner Neighbours Problems Training Votes",
            "plugin.metrics": "Coordinates Metric MetricChoice Points",
            "plugin.tasks": "Predictor Task",
            "core.images": "drawing image_format",
            "language.print": "show_value",
            "core.progress": "working",
            "plugin.votes": "Neighbourhood Searcher SearchSettings VoteRule ALL",
            "plugin.pipelines": "PipelineTask Step AnnotatedSentence AnnotatedWord Link Target",
            "plugin.stored": "StoredCases",
        },
    )
