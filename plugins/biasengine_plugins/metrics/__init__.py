"""Costs of a mismatch between two values."""
