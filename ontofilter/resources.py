"""Where the shipped data and the user's cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent


def data_folder(name: str) -> Path:
    """`dictionaries`, `features` or `eval`: inside an installed package, or at the root of a checkout."""
    installed = PACKAGE / "_data" / name
    return installed if installed.is_dir() else PACKAGE.parent / name


def cache_folder() -> Path:
    if chosen := os.environ.get("ONTOFILTER_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("ontofilter")
