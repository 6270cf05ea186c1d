"""Choosing among plans: spaces, strategies and the journal."""
