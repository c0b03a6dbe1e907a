"""A gold document, with what its corpus does and does not say about it."""

from dataclasses import dataclass, field

from ontofilter.document import Document, Mention, Span


@dataclass
class Example:
    """Where gold gives several identifiers for a mention, the first is its `id` and the rest are its `xrefs`."""

    document: Document
    corpus: str
    types: frozenset[str]  # the types that are labelled; any other is unlabelled, not absent
    group: str  # examples from one article share it, and stay in one fold
    foreign: frozenset[str] = frozenset()  # labelled types whose conventions the model is not to follow
    masked: list[Mention] = field(default_factory=list)  # spans that are neither right nor wrong; type "" for any
    masked_ids: frozenset[str] = frozenset()  # concepts that are left unlabelled on purpose
    labelled_ids: dict[str, frozenset[str]] = field(default_factory=dict)  # by type, where only these are labelled
    families: frozenset[Span] = frozenset()  # mentions of a family, whose identifiers are those of some members
    accepted: list[Mention] = field(default_factory=list)  # other boundaries that count as right
