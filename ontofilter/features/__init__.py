"""What the classifiers know about a candidate, as named columns. Training and use take the same path."""
