"""TiMBL's instance bases, read and written."""
