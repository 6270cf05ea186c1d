"""The interpreter behind the prompt and scripts."""
