"""The metrics that imitate TiMBL."""
