"""Vote rules, which turn neighbours into votes, one to a module."""
