import os
from pathlib import Path

import pytest


def pytest_configure(config):
    """Compile into a cache that lasts from run to run and is not the user's."""
    os.environ.setdefault("ONTOFILTER_CACHE", str(config.rootpath / ".ontofilter_cache"))


@pytest.fixture(scope="session")
def recognizer():
    import ontofilter

    return ontofilter.load()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def data():
    """The folder with corpora, samples and terminologies."""
    if not os.environ.get("ONTOFILTER_DATA"):
        pytest.skip("ONTOFILTER_DATA is not set")
    return Path(os.environ["ONTOFILTER_DATA"])
