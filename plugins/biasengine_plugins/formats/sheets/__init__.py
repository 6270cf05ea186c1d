"""What the formats share that hold a table of cells."""
