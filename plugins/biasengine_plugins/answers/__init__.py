"""Stages on answers, which follow any learner."""
