"""The corpora that NCBI packages as PubTator files."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ontofilter import formats
from ontofilter.corpora.example import Example
from ontofilter.corpora.labels import families, standardise
from ontofilter.corpora.location import locate


class Corpus(NamedTuple):
    files: dict[str, str]  # by part
    types: tuple[str, ...]
    article_digits: int | None = None  # where a record's id is its article's with a number appended


CORPORA = {
    "bc5cdr": Corpus({"train": "BC5CDR_TrainDev", "test": "BC5CDR_Test"}, ("chemical", "disease")),
    "bioid": Corpus({"train": "BioID_Train_revision"}, ("cell_line",), article_digits=7),
    "biored": Corpus({"train": "BioRED_TrainDev"}, ("gene", "chemical", "disease", "organism", "cell_line")),
    "gnormplus": Corpus({"train": "GNormPlus_Train"}, ("gene",)),
    "linnaeus": Corpus({"train": "Linnaeus_Train"}, ("organism",)),
    "ncbi-disease": Corpus({"train": "NCBIdisease_TrainDev"}, ("disease",)),
    "nlm-gene": Corpus({"train": "NLMgene_Train"}, ("gene",)),
    "species-800": Corpus({"train": "SPECIES_Train"}, ("organism",)),
}


def read_part(data: Path, name: str, part: str) -> list[Example]:
    """Labels outside the corpus's types, such as `DomainMotif`, become masks."""
    corpus, examples = CORPORA[name], []
    file, types = f"{corpus.files[part]}.PubTator", frozenset(corpus.types)
    for document in formats.read(locate(data, "pubtator", file) / file, "pubtator"):
        example = Example(document, name, types, document.id[: corpus.article_digits], families=families(document))
        standardise(document)
        example.masked = [replace(mention, type="") for mention in document.mentions if mention.type not in types]
        document.mentions = [mention for mention in document.mentions if mention.type in types]
        examples.append(example)
    return examples
