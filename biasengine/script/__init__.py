"""The interpreter behind the prompt and scripts."""

# Importing these enters their statements in the catalogue.
from biasengine.script import analysis, data, guidance, housekeeping, searching  # noqa: F401
