"""Giving each occurrence its sense."""
