"""The learners for words."""
