"""The commands that imitate TiMBL."""
