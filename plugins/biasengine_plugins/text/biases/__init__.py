"""The biases for text."""
