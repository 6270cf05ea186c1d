"""The formats for words."""
