import random

import pytest

from ontofilter.corpora.example import Example
from ontofilter.document import Document
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lexicon import Lexicon, Role

NAMES = {
    "gene": ["BRCA1", "STAT3", "IL-6", "cyclin D1", "protein kinase C", "TP53", "JAK2", "Smad4", "insulin receptor"],
    "reagent": ["acetonitrile", "sodium azide", "paraformaldehyde", "trypan blue", "methanol"],
}
FRAMES = [
    "Expression of {gene} rose after washing in {reagent}.",
    "We found that {gene} binds {gene} in the nucleus.",
    "The cells were fixed with {reagent} for one hour.",
    "Mutations in {gene} were rare, and the impact was small.",
    "No patient had a fever.",
]


def write_example(number, chance):
    text, spans = "", []
    for frame in chance.choices(FRAMES, k=5):
        for position, part in enumerate(frame.replace("}", "{").split("{")):
            words = chance.choice(NAMES[part]) if position % 2 else part
            spans += [(len(text), len(text) + len(words), part)] * (position % 2)
            text += words
        text += " "
    document = Document.from_text(text, str(number))
    document.mentions = [document.mention_at([(start, end)], type) for start, end, type in spans]
    return Example(document, "made up", frozenset(NAMES), document.id)


@pytest.fixture
def examples():
    chance = random.Random(0)
    return [write_example(number, chance) for number in range(20)]


@pytest.fixture(scope="session")
def lexicon():
    names = [*NAMES["gene"], "impact", "hedgehog"]
    concepts = [Concept(f"G:{number}", name, "gene", "test") for number, name in enumerate(names)]
    return Lexicon([(Role.DICTIONARY, Index.of(concepts))])
