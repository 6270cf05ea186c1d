"""The formats that imitate TiMBL."""
