import csv
import re

import pytest

from ontofilter.columns import Label
from ontofilter.decisions import Decisions
from ontofilter.document import Alternative, Document, Mention
from ontofilter.review import rank, write_review

CONCEPTS = {
    "tnf": Label("gene", "NCBIGene:7124", "TNF", ()),
    "mouse_tnf": Label("gene", "NCBIGene:21926", "Tnf", ()),
    "dec1": Label("gene", "NCBIGene:50514", "DELEC1", ()),
    "unlinked": Label("gene", None, None, ()),
    "cadmium": Label("chemical", "CHEBI:22977", "cadmium atom", ()),
    "crohn": Label("disease", "MONDO:0005011", "Crohn disease", ("MESH:D003424",)),
    "celiac": Label("disease", "MONDO:0005130", "celiac disease", ()),
    "asthma": Label("disease", "MONDO:0004979", "asthma", ()),
    "cancer": Label("disease", "MONDO:0004992", "cancer", ()),
    "lung_cancer": Label("disease", "MONDO:0008903", "lung cancer", ()),
    "lung": Label("anatomy", "UBERON:0002048", "lung", ()),
}
RIVALS = {"tnf": ["mouse_tnf"], "crohn": ["celiac", "cadmium"]}


def _annotated(marked, id="doc"):
    """A document from `{text|concept|score|long form}` marks. What scores under a half is dropped."""
    text, mentions = "", []
    for position, part in enumerate(re.split(r"\{(.*?)\}", marked, flags=re.DOTALL)):
        if position % 2:
            part, concept, score, long_form = [*part.split("|"), None][:4]
            others = tuple(Alternative(*CONCEPTS[other][1:3]) for other in RIVALS.get(concept, ()))
            mention = Mention(len(text), len(text) + len(part), part, *CONCEPTS[concept], float(score))
            mention.alternatives, mention.long_form = others, long_form
            mentions.append(mention)
        text += part
    document = Document.from_text(text, id)
    document.mentions = [mention for mention in mentions if mention.score >= 0.5]
    document.dropped = [mention for mention in mentions if mention.score < 0.5]
    return document


@pytest.fixture(scope="session")
def annotated():
    return _annotated


@pytest.fixture(scope="session")
def concept_of():
    return {label.id: label for label in CONCEPTS.values() if label.id}.get


@pytest.fixture
def documents():
    texts = [
        "Levels varied. {TNF-α|tnf|0.98} rose in {asthma|asthma|0.99}. So did {TNF-α|tnf|0.96}.",
        "{Asthma|asthma|0.99} and {TNF alpha|tnf|0.94} were linked to {Cd|cadmium|0.7} in the {lungs|lung|0.3}.",
        "Crohn's disease ({CD|crohn|0.9|Crohn's disease}) came with {asthma|asthma|0.97}.",
        "Coeliac disease ({CD|celiac|0.8|Coeliac disease}) raised {DEC1|dec1|0.55} and {asthma|asthma|0.99}.",
    ]
    return [_annotated(text, f"d{number}") for number, text in enumerate(texts, 1)]


@pytest.fixture
def sheet(tmp_path, documents):
    """The review of `documents` as a CSV file, with the means to edit it."""

    class Sheet:
        path = tmp_path / "terms.csv"

        def __init__(self):
            write_review(rank(documents), self.path)
            self.rows = self.read(self.path)

        @staticmethod
        def read(path):
            with path.open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))

        def row(self, name):
            return next(row for row in self.rows if row["preferred name"] == name)

        def save(self, separator=",", encoding="utf-8", above="", without=()):
            headings = [name for name in {name: 0 for row in self.rows for name in row} if name not in without]
            with self.path.open("w", encoding=encoding, errors="replace", newline="") as file:
                file.write(above)
                writer = csv.DictWriter(file, headings, delimiter=separator, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(self.rows)
            return self.path

        def decisions(self, **options):
            return Decisions.read(self.save(**options))

    return Sheet()
