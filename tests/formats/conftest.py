import random

import pytest

from ontofilter import formats
from ontofilter.document import Document, Passage

WORDS = ["TNF-α", "𝛽-actin", "mice", "a<b>&c", '"quoted"', "1,2-diol", "=SUM(1)", "|t|", "Behçet", "+/-", "'", "It."]


@pytest.fixture
def read(tmp_path):
    """Read content that is first saved under a name."""

    def read(content, name="input", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(formats.read(tmp_path / name, **options))

    return read


@pytest.fixture
def annotated():
    """Awkward documents with overlapping mentions, some of which span a line break or a tab."""
    rng, documents = random.Random(7), []
    for number in range(40):
        document = Document(f"doc{number}", "", [], [])
        for kind in ["title", *rng.choices(["abstract", "heading", "caption", "table"], k=rng.randrange(4))]:
            words = []
            for word in rng.choices(WORDS, k=rng.randrange(1, 12)):
                document.text += rng.choice([" "] * 6 + ["\n", "\r\n", "\t", "\u2028"]) if words else ""
                words.append((len(document.text), len(document.text) + len(word)))
                document.text += word
            document.passages.append(Passage(kind, words[0][0], words[-1][1]))
            for first in sorted(rng.choices(range(len(words)), k=rng.randrange(5))):
                last = min(first + rng.randrange(3), len(words) - 1)
                id, name = rng.choice([("CL:1", 'a "cell", <b>'), ("MESH:D1", "-ol"), (None, None)])
                mention = document.mention_at(
                    [(words[first][0], words[last][1])], rng.choice(["gene", "cell"]), id, name
                )
                mention.score = rng.choice([None, 0.25, 0.973])
                document.mentions.append(mention)
            document.text += "\n"
        document.text = document.text[:-1]
        document.mentions.sort(key=lambda m: (m.start, m.end))
        documents.append(document)
    return documents
