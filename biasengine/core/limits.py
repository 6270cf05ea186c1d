"""The stated limits on input. Each lies above anything real, and is refused quickly."""

from biasengine.core.errors import InputError

EXPRESSION_LENGTH = 100_000
EXPRESSION_DEPTH = 50
FORMULA_DEPTH = 100
"""How many operators and functions may stand one inside another."""
STAGES = 10_000
PLANS_IN_A_SPACE = 100_000
PLANS_COMPARED = 1_000
VALUES_OF_BY = 1_000
STATEMENTS_IN_A_LOOP = 10_000
FEATURES = 20_000
CELLS = 500_000_000
LINE_LENGTH = 1_000_000
"""The most characters that a line of a text file may have."""
UNPACKED_SIZE = 1 << 30
REQUEST_SIZE = 10_000_000
CASES_IN_A_REQUEST = 10_000
EXPLANATIONS_IN_A_REQUEST = 100


def check_size(cases: int, features: int) -> None:
    """Refuse a batch that is too large to hold as cases × features."""
    if features > FEATURES:
        raise InputError(
            f"{features:,} features are more than the limit of {FEATURES:,}",
            "Check the separator and the header, or keep fewer columns.",
        )
    if cases * features > CELLS:
        raise InputError(
            f"{cases:,} cases of {features:,} features are more than the limit of {CELLS:,} values",
            "Use fewer cases or fewer feature names.",
        )


def check_unpacked(size: int, file: str) -> None:
    """Refuse a compressed file that holds `size` bytes or more."""
    if size > UNPACKED_SIZE:
        raise InputError(
            f"unpacks to more than the limit of {UNPACKED_SIZE >> 20:,} MiB",
            "If it really is that large, unpack it or split it.",
            file=file,
        )
