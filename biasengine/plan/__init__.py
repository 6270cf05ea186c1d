"""Expressions bound to plugins, and run on cases."""
