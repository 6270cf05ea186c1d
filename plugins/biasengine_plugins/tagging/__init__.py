"""What the tasks `pos`, `semclass` and `sequence` share, and tagging on behalf of other tasks."""
