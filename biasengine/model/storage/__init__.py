"""The model file: writing, reading, migrating and locking it."""
