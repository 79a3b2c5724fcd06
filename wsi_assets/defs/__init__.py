"""Dagster wiring. No other part of the package imports Dagster."""

from wsi_assets.defs.factory import build_definitions

__all__ = ["build_definitions"]
