"""Give each gold document its predictions, on the gold's offsets."""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ontofilter.corpora.example import Example
from ontofilter.document import Document
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.formats.rows import column_key

WORD = re.compile(r"\S+")
SHOWN = 30  # characters of each text, from where they differ


def pair(
    parts: Sequence[Sequence[Example]], predicted: Sequence[Document], path: Path, complete: bool = True
) -> tuple[list[Example], list[Document]]:
    """The parts of the gold that have any prediction, and a document for each of their examples.

    An identifier that recurs is paired in order. Unless `complete`, a document without mentions may be absent.
    """
    by_id = defaultdict(list)
    for document in predicted:
        by_id[document.id].append(document)
    examples = [e for part in parts if not by_id or any(e.document.id in by_id for e in part) for e in part]
    if not examples:
        known = (example.document.id for part in parts for example in part)
        raise InputError(path, f"no document id is in the gold: it has {_some(by_id)}, and the gold {_some(known)}")
    ids = dict.fromkeys(example.document.id for example in examples)
    if extra := [id for id in by_id if id not in ids]:
        _warn(f"{path}: {len(extra)} document(s) are not in the gold and are not scored: {_some(extra)}")
    if complete and (absent := [id for id in ids if id not in by_id]):
        _warn(f"{path}: {len(absent)} gold document(s) are absent, so their mentions count as missed: {_some(absent)}")
    types = {column_key(type): type for example in examples for type in example.types}
    documents, seen = [], Counter[str]()
    for gold in (example.document for example in examples):
        versions = by_id.get(gold.id) or [replace(gold, mentions=[])]
        documents.append(_aligned(versions[min(seen[gold.id], len(versions) - 1)], gold, path))
        seen[gold.id] += 1
        for mention in documents[-1].mentions:
            if mention.type not in types.values():
                mention.type = types.get(column_key(mention.type), mention.type)
    return examples, documents


def _aligned(document: Document, gold: Document, path: Path) -> Document:
    """Formats differ in their white space, which may shift the offsets. Any other difference is an error."""
    if document.text == gold.text:
        return document
    ours, theirs = ("".join(text.split()) for text in (gold.text, document.text))
    gold_places, places = _places(gold.text), _places(document.text)
    if ours != theirs:
        common = len(os.path.commonprefix([ours, theirs]))
        gold_at, at = [*gold_places, len(gold.text)][common], [*places, len(document.text)][common]
        here, there = document.text[at : at + SHOWN], gold.text[gold_at : gold_at + SHOWN]
        cause = f"the text differs from the gold's at offset {at}: {here!r} against {there!r}"
        raise InputError(path, f"{cause}; annotate the gold file itself", f"document {gold.id}")
    mentions, ordered = [], np.array(places)
    for mention in document.mentions:
        ranks = ordered.searchsorted(mention.parts).tolist()
        if parts := [(gold_places[first], gold_places[after - 1] + 1) for first, after in ranks if first < after]:
            moved = gold.mention_at(parts, mention.type, mention.id, mention.name)
            mentions.append(replace(moved, xrefs=mention.xrefs, score=mention.score))
    return replace(gold, mentions=mentions)


def _places(text: str) -> list[int]:
    return [offset for word in WORD.finditer(text) for offset in range(*word.span())]


def _some(ids: Iterable[str]) -> str:
    listed = list(ids)
    return ", ".join(map(repr, listed[:3])) + (", ..." if len(listed) > 3 else "")


def _warn(message: str) -> None:
    warnings.warn(message, OntofilterWarning, stacklevel=3)
