from wsi_assets_tests.texts import documents


def causes(wsi):
    rows = wsi.json("status", "bass")["bass"]
    return [(row["asset"], note) for row in rows for note in row["notes"] if "Stale" in note]


def test_first_stale_asset_says_what_has_changed(changeable):
    assert causes(changeable) == []
    changeable("edit", "bass", "merge", "bass@0", "bass@1")
    ((asset, cause),) = causes(changeable)
    assert asset == "sense_embeddings" and "merged senses" in cause

    changeable.set("bass", sample_size=50)
    settings = "Stale: the settings have changed (sample_size)"
    assert causes(changeable) == [("sense_clusters", f"{settings}.")]

    changeable.write(documents()[1:])
    assert causes(changeable) == [
        ("source_files", f"{settings}; the source files, or their readers, have changed.")
    ]
    changeable("run", "bass", "--until", "corpus")
    assert causes(changeable) == [("substitutes", f"{settings}; the last run stopped early.")]


def test_lost_output_is_named_as_the_cause(changeable):
    (changeable.result("bass").folders("tagged_corpus")[0] / "tags.parquet").unlink()
    assert "Stale: part of tagged_corpus is damaged or gone." in changeable("status", "bass")
