"""The biases for words."""
