"""Costs of a mismatch between two values, one metric to a module."""
