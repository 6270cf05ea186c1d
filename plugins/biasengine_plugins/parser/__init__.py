"""A shallow parser, and what it knows of words and languages: the state that all treebank tasks share."""
