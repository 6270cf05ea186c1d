"""A kit for plugin authors. `check_bias` needs nothing more; the strategies need Hypothesis."""

from typing import TYPE_CHECKING

from biasengine.core.lazy import lazy_exports

if TYPE_CHECKING:
    from biasengine.testing.checks import BiasCheckError as BiasCheckError
    from biasengine.testing.checks import check_bias as check_bias
    from biasengine.testing.samples import sample_clause as sample_clause
    from biasengine.testing.samples import sample_row as sample_row
    from biasengine.testing.strategies import case_bases as case_bases
    from biasengine.testing.strategies import clause_cases as clause_cases
    from biasengine.testing.strategies import plans as plans
    from biasengine.testing.strategies import table_cases as table_cases
else:
    __getattr__, __all__ = lazy_exports(__name__)
