"""JNLPBA in brat form, with protein, DNA and RNA merged into genes."""

from pathlib import Path

from ontofilter import formats
from ontofilter.corpora.example import Example
from ontofilter.corpora.location import locate

MERGED = {"protein", "DNA", "RNA"}


def read_part(data: Path, part: str) -> list[Example]:
    """`train` or `test`."""
    examples = []
    for document in formats.read(locate(data, "jnlpba", part) / part, "brat"):
        document.mentions = [document.mention_at(m.parts, "gene") for m in document.mentions if m.type in MERGED]
        examples.append(Example(document, "jnlpba", frozenset({"gene"}), document.id.partition("-")[0]))
    return examples
