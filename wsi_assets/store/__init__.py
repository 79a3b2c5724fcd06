"""Paths, schemas, manifests and atomic writes."""
