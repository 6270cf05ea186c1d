"""The explorer: a page on which a plan is changed, while its score, neighbours and errors follow."""
