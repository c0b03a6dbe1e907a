"""A recipe's files, from a folder or from their publishers. Nothing else in ontofilter uses the network."""

import http.client
import urllib.error
import urllib.request
from email.utils import parsedate
from pathlib import Path

from ontofilter.errors import InputError, UsageError
from ontofilter.lexicon.recipes.recipe import File
from ontofilter.progress import track

MEGABYTE = 1 << 20
TIMEOUT = 60  # seconds of silence


def find(file: File, data: Path) -> Path | None:
    """The copy in a folder, or in its `terminologies`."""
    names = [file.name, f"{file.name}.gz", *file.local]
    paths = (folder / name for folder in (data, data / "terminologies") for name in names)
    return next((path for path in paths if path.is_file()), None)


def download(url: str, path: Path) -> str:
    """Save a file, and return the date of its last change if the server tells."""
    if not url.startswith(("http://", "https://")):
        raise UsageError(f"{url} is not an http or https address")
    try:
        request = urllib.request.Request(url, headers={"User-Agent": "ontofilter"})
        with urllib.request.urlopen(request, timeout=TIMEOUT) as response, path.open("wb") as copy:
            size = response.length
            blocks = iter(lambda: response.read(MEGABYTE), b"")
            for block in track(blocks, f"Downloading {path.name} (MB)", size and -(-size // MEGABYTE)):
                copy.write(block)
            if size and copy.tell() < size:
                raise InputError(url, f"the download broke off after {copy.tell():,} of {size:,} bytes")
            changed = parsedate(response.headers.get("Last-Modified"))
    except urllib.error.HTTPError as error:
        raise InputError(url, f"the server answered {error.code} {error.reason}") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise InputError(url, f"cannot be downloaded ({cause}); --data names a folder of copies") from error
    return "{}-{:02}-{:02}".format(*changed) if changed else ""
