"""OBO flat files, read tolerantly: many published ontologies break the grammar."""

import re
from collections.abc import Iterator
from itertools import chain

from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources.ontology import REPLACED_BY, SCOPES, local_name, term
from ontofilter.lexicon.sources.report import Report

TAGS = {
    "id": "id",
    "name": "label",
    "namespace": "hasOBONamespace",
    "is_a": "subClassOf",
    "alt_id": "hasAlternativeId",
    "is_obsolete": "deprecated",
    "replaced_by": REPLACED_BY,
}
SYNONYM_TAGS = {"synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"}
# Only after a space: "X!Tandem" and "2-{[aminoethyl]thio}ethanol" are whole names.
COMMENT = re.compile(r"\s!")
QUALIFIERS = re.compile(r'\s\{[\w:/#.-]+\s*=(?:"(?:[^"\\]|\\.)*+"|[^"{}])*+\}(?=\s*$|\s+!)')
QUOTED = re.compile(r'"((?>(?:[^"\\]++|\\.|"(?![\s\[]|$))*))"([^\[{!]*)')  # Python 3.11.2 misreads this with *+
NOT_NAMES = {"InChI", "InChIKey", "SMILES", "EXCLUDE", "DUBIOUS"}  # types of synonym
NOT_EQUIVALENT = re.compile(r"MONDO:(?:related|mondoIs|obsolete|superClass|subClass|directSibling|otherHierarchy)")


def read(source: Source, report: Report) -> Iterator[Concept]:
    stanza, start, namespace = "", 0, ""
    properties: list[tuple[str, str]] = []
    for number, line in enumerate(chain(source.lines(), ["[]"]), 1):
        tag, _, value = line.strip().partition(":")
        value = value.strip()
        if tag.startswith("["):
            if stanza == "[term]":
                id = next((value for key, value in properties if key == "id"), "")
                if not id:
                    report.fault(source.name, f"line {start}", "a term has no id")
                elif concept := term(id, [("hasOBONamespace", namespace), *properties], report):
                    yield concept
            stanza, start, properties = _plain(tag).lower(), number, []
        elif not stanza:
            if tag == "data-version" or (tag == "date" and not report.version):
                report.version = value
            elif tag == "default-namespace":
                namespace = value
        elif tag in TAGS:
            properties.append((TAGS[tag], _plain(value)))
        elif tag in SYNONYM_TAGS:
            if not (quoted := QUOTED.match(value)):
                report.fault(source.name, f"line {number}", "a synonym is not in quotes")
            elif NOT_NAMES.intersection(words := quoted[2].split()):
                report.skipped["is marked as no name"] += 1
            else:
                key = f"has{(words[0] if words else tag.partition('_')[0]).title()}Synonym"
                properties.append((key if key in SCOPES else "hasRelatedSynonym", _unescape(quoted[1])))
        elif tag == "xref" and value and ("equivalentTo" in value or not NOT_EQUIVALENT.search(value)):
            properties.append(("hasDbXref", _unescape(value.split()[0])))
        elif tag == "property_value":
            key, _, value = value.partition(" ")
            if local_name(key) in SCOPES and (quoted := QUOTED.match(value)):
                properties.append((local_name(key), _unescape(quoted[1])))


def _plain(value: str) -> str:
    for mark, trailer in (("{", QUALIFIERS), ("!", COMMENT)):
        if mark in value and (found := trailer.search(value)):
            value = value[: found.start()].rstrip()
    return _unescape(value)


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntW" else escape[1], value)
