"""CRAFT: full texts, with a folder of Knowtator annotations for each ontology."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontofilter.corpora.example import Example
from ontofilter.corpora.location import locate, read_text
from ontofilter.document import Document, Mention, Passage, Span
from ontofilter.errors import InputError
from ontofilter.formats.assembly import IN_ORDER, fits
from ontofilter.formats.sources import open_source
from ontofilter.formats.xml import iterparse
from ontofilter.lexicon.sources.identifiers import curie

ONTOLOGIES = {
    "CHEBI": "chemical",
    "CL": "cell",
    "GO_BP": "biological_process",
    "GO_CC": "cellular_component",
    "GO_MF": "molecular_function",
    "MOP": "molecular_process",
    "NCBITaxon": "organism",
    "PR": "gene",
    "SO": "sequence",
    "UBERON": "anatomy",
    "MONDO": "disease",
}
TEN = tuple(ontology for ontology in ONTOLOGIES if ontology != "MONDO")
MARKER = "concept-annotation"
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
LONGEST_HEADING = 160
AFTER_ABSTRACT = {"introduction", "background", "synopsis", "author summary"}
FLOAT = re.compile(r"(?:Figure|Table) S?\d+")


class Craft:
    def __init__(self, data: Path) -> None:
        self.folder = locate(data, "craft", MARKER)

    def present(self) -> list[str]:
        texts = (self.folder / "articles" / "txt").glob("*.txt")
        return sorted(file.stem for file in texts if file.stem.isdecimal())

    def official_test(self) -> list[str]:
        """The test articles of the 2019 shared task, whether or not their texts are here."""
        listing = self.folder / "articles" / "ids" / "craft-ids-test.txt"
        return read_text(listing).split() if listing.is_file() else []

    def development(self) -> list[str]:
        """The 67 training and development articles."""
        return sorted(set(self.present()) - set(self.official_test()))

    def ontologies(self) -> list[str]:
        return [ontology for ontology in ONTOLOGIES if self._annotations(ontology).is_dir()]

    def ontology_file(self, ontology: str) -> Path | None:
        return min(self._annotations(ontology).parent.glob("*.obo*"), default=None)

    def unused_classes(self, ontology: str) -> set[str]:
        files = self._annotations(ontology).parent.glob("unused_classes*.txt")
        return {id for file in files for id in read_text(file).split()}

    def examples(self, ids: Iterable[str], ontologies: Iterable[str] = TEN, protein_ids: bool = False) -> list[Example]:
        """Genes have the Protein Ontology's identifiers only on request, since the default dictionary has others."""
        ontologies, examples = list(ontologies), []
        types = frozenset(ONTOLOGIES[ontology] for ontology in ontologies)
        for id in ids:
            text = read_text(self.folder / "articles" / "txt" / f"{id}.txt")
            document = Document(id, text, list(passages(text)), [])
            document.mentions = sorted((m for name in ontologies for m in self._mentions(document, name)), key=IN_ORDER)
            examples.append(Example(document, "craft", types, id))
        return examples if protein_ids else without_protein_ids(examples)

    def _annotations(self, ontology: str) -> Path:
        if ontology == "MONDO":
            return self.folder / MARKER / ontology / "MONDO_without_genotype_annotations" / "knowtator-2"
        return self.folder / MARKER / ontology / ontology / "knowtator"

    def _mentions(self, document: Document, ontology: str) -> Iterator[Mention]:
        file = self._annotations(ontology) / (document.id + (".xml" if ontology == "MONDO" else ".txt.knowtator.xml"))
        for parts, id, name in _knowtator(file):
            if not fits(document.text, parts, None):
                raise InputError(file, f"an annotation of {id} lies outside the article's text")
            yield document.mention_at(parts, ONTOLOGIES[ontology], id, name)


def without_protein_ids(examples: list[Example]) -> list[Example]:
    for example in examples:
        for mention in example.document.mentions:
            if mention.type == "gene":
                mention.id = mention.name = None
    return examples


def passages(text: str) -> Iterator[Passage]:
    """A passage for each line. The plain text marks no sections, so their kinds follow from the headings."""
    body, previous, structured = "paragraph", "", False
    for number, match in enumerate(LINE.finditer(text)):
        line = match[0]
        if number == 0:
            kind = "title"
        elif len(line) > LONGEST_HEADING or line[-1] in ".?!":
            kind = "caption" if FLOAT.fullmatch(previous) else body
        else:
            kind = "heading"
            if line == "Abstract":
                body, structured = "abstract", False
            elif previous == "Abstract":
                structured = True
            elif not structured or line.lower() in AFTER_ABSTRACT:
                body = "paragraph"
        previous = line
        yield Passage(kind, *match.span())


def _knowtator(file: Path) -> list[tuple[list[Span], str, str | None]]:
    """Each annotation's spans, identifier and name. Knowtator 1 links to its classes, and Knowtator 2 holds them."""
    spans, classes = {}, {}
    with open_source(file) as source:
        try:
            for element in iterparse(source, ("annotation", "classMention")):
                if (link := element.find("mention")) is None:
                    link = element
                key = link.attrib["id"]
                if element.tag == "annotation":
                    parts = ((int(span.attrib["start"]), int(span.attrib["end"])) for span in element.iter("span"))
                    spans[key] = sorted((start, end) for start, end in parts if start != end)
                for named in element.iter("class", "mentionClass"):
                    classes[key] = curie(named.attrib["id"]), named.get("label", "").strip("'") or named.text
            return [(parts, *classes[key]) for key, parts in spans.items() if parts]
        except (KeyError, ValueError) as error:
            raise InputError(file, f"an annotation is incomplete: {error}") from error
