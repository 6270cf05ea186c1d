"""Nearest-neighbour search over arrays."""
