"""Tasks, which turn input into cases and write the answers back."""
