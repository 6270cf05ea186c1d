"""The vote rules that imitate TiMBL."""
