"""Folds, scores and comparisons."""
