"""The tasks for words."""
