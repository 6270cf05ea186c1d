"""The biases that imitate TiMBL."""
