"""The bias expression language."""
