"""A kit for plugin authors. `check_bias` needs nothing more; the strategies need Hypothesis."""

from typing import TYPE_CHECKING

from biasengine.core.lazy import exporter

__all__ = [
    "BiasCheckError",
    "case_bases",
    "check_bias",
    "clause_cases",
    "plans",
    "sample_clause",
    "sample_row",
    "table_cases",
]

if TYPE_CHECKING:
    from biasengine.testing.checks import BiasCheckError, check_bias
    from biasengine.testing.samples import sample_clause, sample_row
    from biasengine.testing.strategies import case_bases, clause_cases, plans, table_cases
else:
    __getattr__ = exporter(
        __name__,
        {
            "testing.checks": "BiasCheckError check_bias",
            "testing.samples": "sample_clause sample_row",
            "testing.strategies": "case_bases clause_cases plans table_cases",
        },
    )
