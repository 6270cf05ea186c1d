"""Cases, one at a time and as arrays."""
