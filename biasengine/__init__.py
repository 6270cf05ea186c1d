"""Memory-based learning for language, shaped by declared biases."""
