"""The names of the benchmark sets, for front ends that should not load their readers."""

from wsi_assets.errors import SettingsError

SETS = ["semeval2007", "semeval2010", "semeval2013", "wikipedia-2000", "coarsewsd", "semcor-wsi"]
SCORED_TASKS = SETS[:3]


def check_name(name: str, known: list[str]) -> None:
    if name not in known:
        raise SettingsError(f'"{name}" is not one of {", ".join(known)}.')
