"""The plans for words."""
