"""What a user can ask for, declared once. The commands, the prompt and Python are faces of these."""
