"""What it takes to answer a word letter by letter: the alignment, and how its pairs follow each other."""
