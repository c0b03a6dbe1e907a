import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder with corpora, samples and terminologies."""
    if not os.environ.get("ONTOFILTER_DATA"):
        pytest.skip("ONTOFILTER_DATA is not set")
    return Path(os.environ["ONTOFILTER_DATA"])
