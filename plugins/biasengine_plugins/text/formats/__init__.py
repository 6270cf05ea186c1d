"""The formats for text."""
