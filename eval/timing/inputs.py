"""Write the benchmark's inputs."""

import csv
import gzip
import random
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import xlsxwriter

from ontofilter import formats
from ontofilter.corpora.default import read_part
from ontofilter.document import Document
from timing.bench import Texts

ABSTRACT_CORPORA = ("bc5cdr", "biored", "nlm-gene", "gnormplus", "ncbi-disease", "species-800", "jnlpba")
TRAINING_ABSTRACTS = 200


class Abstract(NamedTuple):
    title: str
    body: str

    @property
    def words(self) -> int:
        return len(self.title.split()) + len(self.body.split())

    @classmethod
    def of(cls, document: Document) -> "Abstract":
        title, _, body = document.text.partition("\n")
        if len(document.passages) > 1:
            title, body = document.text[: document.passages[0].end], document.text[document.passages[1].start :]
        return cls(" ".join(title.split()), " ".join(body.split()))


def write_texts(data: Path, folder: Path, words: int) -> Texts:
    """Distinct real abstracts of so many words, and renumbered repeats of some for the tests of scale."""
    abstracts = _first(_real_abstracts(data), words)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "many").mkdir(parents=True)
    part = _first(iter(abstracts), words // 5)
    passage = " ".join(abstract.body for abstract in _first(iter(abstracts), words // 10))
    files = {
        "abstracts": abstracts,
        "article": abstracts[:1],
        "warm-up": abstracts[:20],
        "part": part,
        "part-10": part * 10,
        "long": [Abstract("A long document", passage)],
        "long-10": [Abstract("A long document", " ".join([passage] * 10))],
    }
    for name, content in files.items():
        _write_pubmed(folder / f"{name}.xml.gz", content)
    for first in range(0, len(files["part-10"]), 100):
        _write_pubmed(folder / f"many/{first:07}.xml.gz", files["part-10"][first : first + 100], first)
    return Texts(folder, sum(abstract.words for abstract in abstracts), len(abstracts))


def write_gold(data: Path, path: Path) -> int:
    """Annotated abstracts to train on, and their number."""
    documents = [example.document for example in read_part(data, "bc5cdr", "train")[:TRAINING_ABSTRACTS]]
    formats.write(documents, path)
    return len(documents)


def write_unannotated(documents: Sequence[Document], folder: Path) -> dict[str, Path]:
    """The abstracts in each format that ontofilter reads and does not write."""
    rows = [(document.id, *Abstract.of(document)) for document in documents]
    table = [("pmid", "title", "abstract"), *rows]
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    with xlsxwriter.Workbook(folder / "in.xlsx", {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)
    articles = (
        f'<article><front><article-meta><article-id pub-id-type="pmid">{id}</article-id><title-group><article-title>'
        f"{escape(title)}</article-title></title-group></article-meta></front><body><p>{escape(body)}</p></body></article>\n"
        for id, title, body in rows
    )
    (folder / "in.nxml").write_text(f"<pmc-articleset>\n{''.join(articles)}</pmc-articleset>\n", "utf-8")
    wrap = textwrap.TextWrapper(88, subsequent_indent=" " * 6, break_on_hyphens=False).fill
    records = (f"PMID- {id}\n{wrap(f'TI  - {title}')}\n{wrap(f'AB  - {body}')}\n\n" for id, title, body in rows)
    (folder / "in.nbib").write_text("".join(records), "utf-8")
    (folder / "text").mkdir()
    for id, title, body in rows:
        (folder / f"text/{id}.txt").write_text(f"{title}\n\n{body}\n", "utf-8")
    files = {"jats": "in.nxml", "medline": "in.nbib", "csv": "in.csv", "xlsx": "in.xlsx", "text": "text"}
    return {format: folder / name for format, name in files.items()}


def write_many_names(real: Path, path: Path, count: int) -> None:
    """The real names, then made-up ones, four to a concept: a real name's first words, another's last, and a code."""
    chance, names = random.Random(0), list[list[str]]()
    with real.open(encoding="utf-8") as source, path.open("w", encoding="utf-8") as file:
        for _, line in zip(range(count), source, strict=False):
            file.write(line)
            names.append(line.split("\t")[3].split())
        for number in range(count - len(names)):
            code = f"{chance.choice('ABCDEFGHKLMNPRST')}{chance.randrange(1000)}"
            name = " ".join([*chance.choice(names)[:2], *chance.choice(names)[-1:], code])
            if number % 4 == 0:
                preferred = name
            file.write(f"CUI-less\tgenerated\tMADE:{number // 4}\t{name}\t{preferred}\tgene\n")


def _real_abstracts(data: Path) -> Iterator[Abstract]:
    """MEDLINE's first, then the corpora's. Some are in several corpora."""
    warnings.simplefilter("ignore")  # about annotations, which are not used here
    corpora = (example.document for corpus in ABSTRACT_CORPORA for example in read_part(data, corpus, "train"))
    seen = set()
    for abstract in map(Abstract.of, chain(formats.read(data / "samples/bulk"), corpora)):
        title = "".join(filter(str.isalnum, abstract.title.lower()))
        if abstract.words >= 50 and abstract.body and title not in seen:
            seen.add(title)
            yield abstract


def _first(abstracts: Iterator[Abstract], words: int) -> list[Abstract]:
    taken, total = [], 0
    for abstract in abstracts:
        taken.append(abstract)
        total += abstract.words
        if total >= words:
            return taken
    sys.exit(f"The data has only {total:,} words of distinct abstracts, not {words:,}.")


def _write_pubmed(path: Path, abstracts: Sequence[Abstract], offset: int = 0) -> None:
    with gzip.open(path, "wt", 1, encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        for number, (title, body) in enumerate(abstracts, offset + 1):
            file.write(
                f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article>"
                f"<ArticleTitle>{escape(title)}</ArticleTitle>"
                f"<Abstract><AbstractText>{escape(body)}</AbstractText></Abstract>"
                "</Article></MedlineCitation></PubmedArticle>\n"
            )
        file.write("</PubmedArticleSet>\n")
