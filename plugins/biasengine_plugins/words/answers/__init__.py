"""Stages on the forms that a learner has voted for."""
