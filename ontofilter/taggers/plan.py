"""The four kinds of tagger, and which of them are trained for which type."""

from collections.abc import Iterable, Mapping
from enum import IntFlag, auto
from typing import NamedTuple

import msgspec

from ontofilter.errors import UsageError


class Family(IntFlag):
    """Groups of attributes, which a kind of tagger takes or leaves."""

    SPELLING = auto()
    CONTEXT = auto()
    PART_OF_SPEECH = auto()
    DICTIONARY = auto()


class Kind(NamedTuple):
    order: int  # how many earlier labels a label depends on
    families: Family
    threshold: float  # the probability from which it reports a span
    local: bool = False  # each step is normalised on its own, as in a MEMM
    backward: bool = False


CHARACTERS = "characters"
KINDS = {
    "crf": Kind(2, ~Family(0), 0.3),
    "memm": Kind(2, ~Family(0), 0.3, local=True, backward=True),
    "orthographic": Kind(1, Family.SPELLING, 0.4),
    CHARACTERS: Kind(1, Family.SPELLING, 0.35),
}
# Only five molecular functions are labelled in public data, and a tagger would speak against all others.
USUAL_KINDS = {"gene": tuple(KINDS), "disease": ("crf", "memm"), "molecular_function": ()}


class Plan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The switches are the ablations of the paper's table 2."""

    kinds: dict[str, tuple[str, ...]]  # by type
    dictionary: bool = True  # whether a tagger reads the dictionary's names of its own type
    other_types: bool = True  # and those of other types, which stand in for UMLS
    part_of_speech: bool = True
    false_positives: bool = True
    longest_first: bool = False


def plan_for(types: Iterable[str], kinds: Mapping[str, Iterable[str]] | None = None) -> Plan:
    """The given kinds of tagger for those of `types` that `kinds` names, or the usual ones for all."""
    chosen = {type: set(USUAL_KINDS.get(type, ["crf"]) if kinds is None else kinds.get(type, ())) for type in types}
    if unknown := set().union(*chosen.values()) - set(KINDS):
        raise UsageError(f"unknown tagger {min(unknown)!r}; choose from {', '.join(KINDS)}")
    return Plan({type: tuple(kind for kind in KINDS if kind in own) for type, own in sorted(chosen.items()) if own})
