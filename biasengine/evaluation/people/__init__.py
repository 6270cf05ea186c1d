"""What people did with some items, and how well a plan accounts for it."""
