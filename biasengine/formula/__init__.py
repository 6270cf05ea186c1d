"""Formulas: what they read, and how they are computed on whole arrays."""
