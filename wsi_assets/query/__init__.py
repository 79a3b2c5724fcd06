"""Questions about a finished corpus. Nothing here imports torch or Dagster."""
