"""Key files, scorers and benchmark sets."""
