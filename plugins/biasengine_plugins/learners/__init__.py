"""Learners, which turn weighted cases into votes."""
