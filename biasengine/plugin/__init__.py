"""What a plugin needs. The built-in ones use only this, `biasengine`, and its `retrieval` and `store`."""

from typing import TYPE_CHECKING

from biasengine.core.lazy import lazy_exports

if TYPE_CHECKING:
    from biasengine.cases.answers import Answers as Answers
    from biasengine.cases.arrays import Bools as Bools
    from biasengine.cases.arrays import Floats as Floats
    from biasengine.cases.arrays import Hashes as Hashes
    from biasengine.cases.arrays import Ints as Ints
    from biasengine.cases.arrays import same_in_every_row as same_in_every_row
    from biasengine.cases.arrays import unbroadcast as unbroadcast
    from biasengine.cases.batch import Batch as Batch
    from biasengine.cases.batch import RowKind as RowKind
    from biasengine.cases.case import NONE as NONE
    from biasengine.cases.case import SEGMENT as SEGMENT
    from biasengine.cases.case import Case as Case
    from biasengine.cases.casebase import CaseBase as CaseBase
    from biasengine.cases.classes import Classes as Classes
    from biasengine.cases.classes import Label as Label
    from biasengine.cases.repeats import repeated_rows as repeated_rows
    from biasengine.cases.symbols import Symbols as Symbols
    from biasengine.cases.vocabulary import Vocabulary as Vocabulary
    from biasengine.core.errors import BiasEngineError as BiasEngineError
    from biasengine.core.errors import InputError as InputError
    from biasengine.core.errors import choices as choices
    from biasengine.core.errors import import_extra as import_extra
    from biasengine.core.errors import notice as notice
    from biasengine.core.errors import visible as visible
    from biasengine.core.errors import without_notices as without_notices
    from biasengine.core.files import Source as Source
    from biasengine.core.files import refuse_overwrite as refuse_overwrite
    from biasengine.core.files import write_whole as write_whole
    from biasengine.core.images import drawing as drawing
    from biasengine.core.images import image_format as image_format
    from biasengine.core.limits import LINE_LENGTH as LINE_LENGTH
    from biasengine.core.limits import check_size as check_size
    from biasengine.core.limits import check_unpacked as check_unpacked
    from biasengine.core.progress import working as working
    from biasengine.core.spreadsheet_cells import guard_cell as guard_cell
    from biasengine.core.spreadsheet_cells import unguard_cell as unguard_cell
    from biasengine.core.yaml_nodes import yaml_entries as yaml_entries
    from biasengine.core.yaml_nodes import yaml_root as yaml_root
    from biasengine.formula.formula import Formula as Formula
    from biasengine.formula.values import Computed as Computed
    from biasengine.language.print import show_value as show_value
    from biasengine.plugin.answer_stages import Memory as Memory
    from biasengine.plugin.answer_stages import Poll as Poll
    from biasengine.plugin.biases import Between as Between
    from biasengine.plugin.biases import Contributions as Contributions
    from biasengine.plugin.biases import Count as Count
    from biasengine.plugin.biases import Feature as Feature
    from biasengine.plugin.biases import Proposal as Proposal
    from biasengine.plugin.biases import Relabelled as Relabelled
    from biasengine.plugin.biases import State as State
    from biasengine.plugin.biases import Weight as Weight
    from biasengine.plugin.biases import brings as brings
    from biasengine.plugin.biases import needs as needs
    from biasengine.plugin.formats import Expected as Expected
    from biasengine.plugin.formats import Format as Format
    from biasengine.plugin.formats import FrameSource as FrameSource
    from biasengine.plugin.formats import Rows as Rows
    from biasengine.plugin.formats import TableColumns as TableColumns
    from biasengine.plugin.hooks import HOOK_VERSION as HOOK_VERSION
    from biasengine.plugin.hooks import hookimpl as hookimpl
    from biasengine.plugin.hypotheses import Hypothesis as Hypothesis
    from biasengine.plugin.hypotheses import Proposer as Proposer
    from biasengine.plugin.learners import Learner as Learner
    from biasengine.plugin.learners import Neighbours as Neighbours
    from biasengine.plugin.learners import Problems as Problems
    from biasengine.plugin.learners import Training as Training
    from biasengine.plugin.learners import Votes as Votes
    from biasengine.plugin.metrics import Coordinates as Coordinates
    from biasengine.plugin.metrics import Metric as Metric
    from biasengine.plugin.metrics import MetricChoice as MetricChoice
    from biasengine.plugin.metrics import Points as Points
    from biasengine.plugin.pipelines import AnnotatedSentence as AnnotatedSentence
    from biasengine.plugin.pipelines import AnnotatedWord as AnnotatedWord
    from biasengine.plugin.pipelines import Link as Link
    from biasengine.plugin.pipelines import Target as Target
    from biasengine.plugin.scores import LEAST_PROBABILITY as LEAST_PROBABILITY
    from biasengine.plugin.scores import Estimate as Estimate
    from biasengine.plugin.scores import Judged as Judged
    from biasengine.plugin.scores import Score as Score
    from biasengine.plugin.scores import standardised as standardised
    from biasengine.plugin.stored import StoredCases as StoredCases
    from biasengine.plugin.subplans import SubPlan as SubPlan
    from biasengine.plugin.tasks import Predictor as Predictor
    from biasengine.plugin.tasks import Task as Task
    from biasengine.plugin.votes import ALL as ALL
    from biasengine.plugin.votes import Neighbourhood as Neighbourhood
    from biasengine.plugin.votes import Searcher as Searcher
    from biasengine.plugin.votes import SearchSettings as SearchSettings
    from biasengine.plugin.votes import VoteRule as VoteRule
else:
    __getattr__, __all__ = lazy_exports(__name__)
