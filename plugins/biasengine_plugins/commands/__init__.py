"""Commands that belong to a task rather than to the engine."""
