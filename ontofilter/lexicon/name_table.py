"""A dictionary folder: `dictionary.json`, and the concepts as compressed lines of JSON, a block of columns a line."""

import hashlib
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from ontofilter.errors import ModelError
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.storage import atomic, check_replaceable, read_manifest, write_manifest

KIND, FORMAT, TABLE = "dictionary", 1, "names.jsonl.xz"
BLOCK = 20_000  # concepts


class _Block(msgspec.Struct):
    """The fields of `Concept`, in its order. Columns compress far better than rows."""

    id: list[str]
    name: list[str]
    type: list[str]
    source: list[str]
    synonyms: list[list[tuple[str, Scope]]]
    xrefs: list[list[str]]
    retired_ids: list[list[str]]
    parents: list[list[str]]
    taxon: list[int]


def write_name_table(
    folder: Path, concepts: Iterable[Concept], manifest: Mapping[str, Any] | None = None, effort: int = 0
) -> dict[str, Any]:
    """Write a dictionary, whole or not at all, and return its description.

    `manifest` is read after the last concept. `effort` is xz's preset, from 0 (quick) to 9 (small).
    """
    check_replaceable(folder, KIND)
    content, remaining = hashlib.sha256(), iter(concepts)
    concept_counts, name_counts = Counter[str](), Counter[str]()
    with atomic(folder) as draft:
        draft.mkdir()
        with lzma.open(draft / TABLE, "wb", preset=effort) as table:
            while block := list(islice(remaining, BLOCK)):
                columns = _Block(*map(list, zip(*map(msgspec.structs.astuple, block), strict=True)))
                line = msgspec.json.encode(columns) + b"\n"
                content.update(line)
                table.write(line)
                concept_counts.update(columns.type)
                for type, synonyms in zip(columns.type, columns.synonyms, strict=True):
                    name_counts[type] += 1 + len(synonyms)
        info = {
            "digest": content.hexdigest(),
            "concepts": concept_counts.total(),
            "names": name_counts.total(),
            "types": {type: {"concepts": concept_counts[type], "names": n} for type, n in name_counts.most_common()},
            "sources": [],
            **(manifest or {}),
        }
        write_manifest(draft, KIND, FORMAT, info)
    return info


def read_info(folder: Path) -> dict[str, Any]:
    """The `digest` of the content, the numbers of `concepts` and `names`, those by `types`, and the `sources`."""
    info = read_manifest(folder, KIND, FORMAT)
    expected = {"digest": str, "concepts": int, "names": int, "types": dict, "sources": list}
    if not all(isinstance(info.get(key), kind) for key, kind in expected.items()) or not info["digest"].isalnum():
        raise ModelError(folder, f"this dictionary is damaged ({KIND}.json is incomplete); build it again")
    return info


def read_concepts(folder: Path) -> Iterator[Concept]:
    expected, content, decoder = read_info(folder)["digest"], hashlib.sha256(), msgspec.json.Decoder(_Block)
    try:
        with lzma.open(folder / TABLE) as table:
            for line in table:
                content.update(line)
                yield from map(Concept, *msgspec.structs.astuple(decoder.decode(line)))
    except (OSError, EOFError, lzma.LZMAError, msgspec.DecodeError) as error:
        raise ModelError(folder, f"this dictionary is damaged ({TABLE} cannot be read); build it again") from error
    if content.hexdigest() != expected:
        raise ModelError(folder, f"this dictionary is damaged ({TABLE} is not the one described); build it again")
