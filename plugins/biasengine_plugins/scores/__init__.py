"""Scores, each defined as in scikit-learn or SciPy."""
