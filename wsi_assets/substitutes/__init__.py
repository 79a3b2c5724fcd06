"""The model pass: every content word's substitutes."""
