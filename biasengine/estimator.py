"""Pickles of the estimator that were made with model format 1 look for their class here."""

from biasengine.integrations.estimator import BiasClassifier

__all__ = ["BiasClassifier"]
