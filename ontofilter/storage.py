"""Files and folders that appear whole or not at all, and folders of arrays with a format version."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ontofilter.arrays import Array
from ontofilter.errors import ModelError
from ontofilter.resources import cache_folder


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder. It takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
        draft, earlier = Path(scratch, "new", path.name), Path(scratch, "old")
        draft.parent.mkdir()
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(earlier)  # a rename cannot replace a folder that has content
        os.replace(draft, path)


def cached(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """The cache's folder for `key`, which one process fills with `make` while any others wait."""
    folder = cache_folder() / kind / key
    if not folder.is_dir():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                with atomic(folder) as draft:
                    draft.mkdir()
                    make(draft)
    return folder


def digest(parts: Iterable[Path | str]) -> str:
    """A short hash of strings and of the content of files."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        else:
            total.update(hashlib.sha256(part.encode(errors="surrogatepass")).digest())
    return total.hexdigest()[:24]


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse to write a model or dictionary over anything but an earlier one."""
    if folder.exists() and not (folder / f"{kind}.json").is_file() and (folder.is_file() or any(folder.iterdir())):
        raise ModelError(folder, f"exists and is not a {kind}; choose another path")


def write_manifest(folder: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    text = json.dumps({"format": version, **content}, indent=1, ensure_ascii=False)
    (folder / f"{kind}.json").write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path, kind: str, version: int) -> dict[str, Any]:
    """The content of `<kind>.json` in a model or dictionary folder, if this release can read its format."""
    if not folder.exists():
        raise ModelError(folder, f"no such {kind} folder")
    try:
        manifest: dict[str, Any] = json.loads((folder / f"{kind}.json").read_bytes())
        found = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(folder, f"not an ontofilter {kind}: it has no readable {kind}.json") from error
    if found > version:
        raise ModelError(folder, f"this {kind} has format {found}, newer than {version}; upgrade ontofilter")
    return manifest


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def map_packed(path: Path) -> dict[str, Array]:
    """The arrays of a compressed `.npz` file, from a copy in the cache that can be mapped."""
    return map_arrays(cached("unpacked", digest([path]), lambda folder: save_arrays(folder, np.load(path))))


def map_arrays(folder: Path) -> dict[str, Array]:
    """Open saved arrays without reading them; processes share the pages.

    Copy-on-write, because numba would compile everything again for read-only arrays.
    """
    return {file.stem: np.asarray(np.load(file, mmap_mode="c")) for file in folder.glob("*.npy")}
