"""What every terminology reader yields."""

from enum import IntEnum

from msgspec import Struct


class Scope(IntEnum):
    """How closely a name stands for its concept, best first."""

    PREFERRED = 0
    EXACT = 1
    NARROW = 2
    BROAD = 3
    RELATED = 4


class Concept(Struct, gc=False):
    id: str
    name: str  # the preferred name; it is matched too
    type: str
    source: str  # the recipe's name, or the stem of a user's file
    synonyms: list[tuple[str, Scope]] = []
    xrefs: list[str] = []  # the same thing in other terminologies
    retired_ids: list[str] = []  # earlier identifiers that now mean this concept
    parents: list[str] = []
    taxon: int = 0  # the NCBI Taxonomy number of a gene's species
