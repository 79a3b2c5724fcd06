"""Inducing a lemma's senses, and assigning occurrences to them."""
