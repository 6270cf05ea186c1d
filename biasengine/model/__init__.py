"""Fitted plans: classifying, explaining and storing."""
