"""Manifests, as Dagster shows them."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from wsi_assets.store.outputs import Output, fingerprint


def metadata_of(output: Output) -> dict[str, Any]:
    manifest = output.manifest
    unit, amount = next(iter(manifest.counts.items()))
    metadata: dict[str, Any] = {
        **manifest.counts,
        "dropped": dg.MetadataValue.json(manifest.dropped),
        "seconds": manifest.seconds,
        f"{unit}_per_second": round(amount / max(manifest.seconds, 0.001)),
        "bytes_written": sum(file["bytes"] for file in manifest.files.values()),
        "path": dg.MetadataValue.path(output.folder),
        "version": output.version,
        **{name: value for name, value in manifest.details.items() if not isinstance(value, list)},
    }
    if manifest.notes:
        metadata["notes"] = dg.MetadataValue.json(manifest.notes)
    if manifest.preview:
        # A table, not Markdown, so that corpus text is shown as text.
        blank = dict.fromkeys(name for row in manifest.preview for name in row)
        records = [dg.TableRecord(blank | row) for row in manifest.preview]
        schema = dg.TableSchema([dg.TableColumn(name) for name in blank])
        metadata["preview"] = dg.MetadataValue.table(records, schema)
    return metadata


def result_of(outputs: dict[str, Output], checks: Sequence[str]) -> dg.MaterializeResult[None]:
    """Dagster takes one data version, and one result of each check, for all a run's partitions."""
    versions = [output.version for output in outputs.values()]
    results = []
    for name in checks:
        seen = [(*output.manifest.checks[name], key) for key, output in outputs.items()]
        failed = [each for each in seen if not each[0]]
        results.append(
            dg.AssetCheckResult(
                check_name=name,
                passed=not failed,
                description="; ".join(f"{key}: {text}" for _, text, key in (failed or seen)[:5]),
                severity=dg.AssetCheckSeverity.WARN,
            )
        )
    version = versions[0] if len(versions) == 1 else fingerprint(versions)
    return dg.MaterializeResult(data_version=dg.DataVersion(version), check_results=results)
