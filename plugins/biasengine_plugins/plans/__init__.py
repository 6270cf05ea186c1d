"""Named plans, one to a module."""
