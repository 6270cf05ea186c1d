"""The metrics for words."""
