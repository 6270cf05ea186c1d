"""Relabel, weight and discard biases, one to a module."""
