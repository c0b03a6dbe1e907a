"""From the records that readers yield to whole concepts, each once.

A record may be a part of a concept: more names, or only a type or parents. Its `type` is empty if it does not say.
Records wait in a temporary file, so that memory holds a few numbers for each.
"""

import mmap
import re
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

import msgspec
import numpy as np

from ontofilter.errors import UsageError
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.identifiers import curie, type_of_id
from ontofilter.lexicon.sources.report import Report

LETTER = re.compile(r"[^\W\d_]")
LONGEST_NAME = 1000  # characters
CHUNK = 100_000
PREFERRED = Scope.PREFERRED  # looking up a member of an enum is slow


def gather(records: Iterable[Concept], report: Report, under: Collection[str] = ()) -> Iterator[Concept]:
    """The concepts in the order of their first records; with `under`, only those and their descendants."""
    children: defaultdict[str, list[str]] = defaultdict(list)
    roots = {curie(id) for id in under}
    absent = set(roots)
    encode, ends, keys = msgspec.msgpack.Encoder().encode, array("q", [0]), array("q")
    with tempfile.TemporaryFile() as spool:
        for record in records:
            ends.append(ends[-1] + spool.write(encode(record)))
            keys.append(hash(record.id))
            if roots:
                absent -= {record.id, *record.parents}
                for parent in record.parents:
                    children[parent].append(record.id)
        if absent:
            raise UsageError(f"--under: the sources have no concept {', '.join(sorted(absent))}")
        if not keys:
            return
        wanted, retired = _descendants(roots, children), _retired(report.replaced)
        spool.flush()
        with mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ) as data:
            decode = msgspec.msgpack.Decoder(Concept).decode
            ordered = (decode(data[ends[number] : ends[number + 1]]) for number in _grouped(keys))
            for id, parts in groupby(ordered, attrgetter("id")):
                for concept in _whole(parts):
                    if roots and id not in wanted:
                        report.skipped["outside the chosen branches"] += bool(concept.name) + len(concept.synonyms)
                    elif tidy(concept, report):
                        concept.type = concept.type or type_of_id(id)
                        if id in retired:
                            concept.retired_ids = list(dict.fromkeys(concept.retired_ids + retired[id]))
                        report.read += 1 + len(concept.synonyms)
                        yield concept


def absorb(concept: Concept, other: Concept) -> None:
    """Add what `other` says to `concept`. Repeats stay until `tidy`."""
    if not concept.name and other.name:
        concept.name, concept.source = other.name, other.source
    elif other.name and other.name != concept.name:
        concept.synonyms.append((other.name, Scope.EXACT))
    concept.type, concept.taxon = concept.type or other.type, concept.taxon or other.taxon
    concept.synonyms += other.synonyms
    concept.xrefs += other.xrefs
    concept.retired_ids += other.retired_ids
    concept.parents += other.parents


def tidy(concept: Concept, report: Report) -> bool:
    """Leave each usable name once, with its best scope, and each link once. False if there is no name."""
    scopes: dict[str, Scope] = {}
    for written, scope in [(concept.name, PREFERRED), *concept.synonyms]:
        if not (name := " ".join(written.split())):
            continue
        if not LETTER.search(name):
            report.skipped["has no letter"] += 1
        elif len(name) > LONGEST_NAME:
            report.skipped[f"is longer than {LONGEST_NAME} characters"] += 1
        elif name not in scopes or scope < scopes[name]:
            scopes[name] = scope
    if not scopes:
        return False
    if scopes.get(concept.name) is not PREFERRED:
        concept.name = min(scopes, key=scopes.__getitem__)
    del scopes[concept.name]
    concept.synonyms = list(scopes.items())
    for links in (concept.xrefs, concept.retired_ids, concept.parents):
        if len(links) > 1:
            links[:] = dict.fromkeys(links)
    return True


def _whole(parts: Iterable[Concept]) -> Iterable[Concept]:
    """One concept, but for a name that is its own identifier: that is one concept for each of its types."""
    concepts: dict[str, Concept] = {}
    for part in parts:
        concept = concepts.setdefault(part.type if part.id == part.name else "", part)
        if concept is not part:
            absorb(concept, part)
    return concepts.values()


def _grouped(keys: "array[int]") -> Iterator[int]:
    """All positions, each moved up to the first that has its key."""
    _, first, group = np.unique(np.frombuffer(keys, np.int64), return_index=True, return_inverse=True)
    order = np.argsort(first[group], kind="stable")
    del first, group
    for start in range(0, len(order), CHUNK):
        yield from order[start : start + CHUNK].tolist()


def _descendants(roots: set[str], children: dict[str, list[str]]) -> set[str]:
    found, newest = set(roots), roots
    while newest := {child for parent in newest for child in children.get(parent, ())} - found:
        found |= newest
    return found


def _retired(replaced: dict[str, str]) -> dict[str, list[str]]:
    """For each identifier, the obsolete ones that lead to it, at once or in a few steps."""
    retired = defaultdict(list)
    for old, new in replaced.items():
        for _ in range(10):  # bounded, since replacements can run in a circle
            new = replaced.get(new, new)
        retired[new].append(old)
    return retired
