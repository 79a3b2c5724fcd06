"""What a run would cost on this machine, for `wsi run --dry-run`."""
