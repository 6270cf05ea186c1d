"""Vote rules, which turn neighbours into votes."""
