"""Fetching the newest Wikipedia dump, or PubMed's baseline and updates."""
