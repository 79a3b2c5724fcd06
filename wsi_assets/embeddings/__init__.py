"""Sense vectors: training them, and finding nearest neighbours."""
