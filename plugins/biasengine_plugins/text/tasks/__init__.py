"""The tasks for text."""
