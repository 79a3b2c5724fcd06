"""A manifest, as Dagster shows it."""

from typing import Any

import dagster as dg

from wsi_assets.store.outputs import Output


def as_result(output: Output) -> dg.MaterializeResult[None]:
    manifest = output.manifest
    unit, amount = next(iter(manifest.counts.items()))
    metadata: dict[str, Any] = {
        **manifest.counts,
        "dropped": dg.MetadataValue.json(manifest.dropped),
        "seconds": manifest.seconds,
        f"{unit}_per_second": round(amount / max(manifest.seconds, 0.001)),
        "bytes_written": sum(file["bytes"] for file in manifest.files.values()),
        "path": dg.MetadataValue.path(output.folder),
        **{name: value for name, value in manifest.details.items() if not isinstance(value, list)},
    }
    if manifest.preview:
        # A table, not Markdown, so that corpus text is shown as text.
        records = [dg.TableRecord(row) for row in manifest.preview]
        schema = dg.TableSchema([dg.TableColumn(name) for name in manifest.preview[0]])
        metadata["preview"] = dg.MetadataValue.table(records, schema)
    return dg.MaterializeResult(
        data_version=dg.DataVersion(output.version),
        metadata=metadata,
        check_results=[
            dg.AssetCheckResult(
                check_name=name,
                passed=passed,
                description=seen,
                severity=dg.AssetCheckSeverity.WARN,
            )
            for name, (passed, seen) in manifest.checks.items()
        ],
    )
