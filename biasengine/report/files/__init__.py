"""Reports that are written to a file: pages, tables and plots."""
