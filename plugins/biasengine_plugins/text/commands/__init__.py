"""The commands for text."""
