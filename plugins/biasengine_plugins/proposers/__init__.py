"""What proposes hypotheses to a search."""
