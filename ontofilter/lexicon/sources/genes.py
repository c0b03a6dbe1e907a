"""Gene lists: NCBI's `gene_info`, HGNC's and MGI's tables, and FamPlex's grounding map.

The symbol is the preferred name, full names are exact synonyms, and other symbols are related ones.
"""

import re
from collections.abc import Iterator

from ontofilter.errors import InputError
from ontofilter.formats.rows import Aliases, Row, read_table
from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.identifiers import curie
from ontofilter.lexicon.sources.report import Report

HUMAN, MOUSE = 9606, 10090
BY_SYMBOL = "hgnc.symbol:"
GENE_INFO_WIDTH = 14  # up to Other_designations
HGNC = {
    "id": ["hgnc_id"],
    "symbol": ["symbol", "approved symbol"],
    "name": ["name", "approved name"],
    "status": ["status"],
    "aliases": ["alias_symbol", "alias symbols", "synonyms"],
    "previous": ["prev_symbol", "previous symbols", "previous symbol"],
    "alias names": ["alias_name", "alias names"],
    "previous names": ["prev_name", "previous name", "previous names"],
    "NCBIGene": ["entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"],
    "UniProtKB": ["uniprot_ids", "UniProt ID(supplied by UniProt)", "UniProt accession"],
}
MGI = {
    "id": ["MGI Accession ID"],
    "symbol": ["Marker Symbol"],
    "name": ["Marker Name"],
    "status": ["Status"],
    "aliases": ["Marker Synonyms (pipe-separated)"],
}


def read_gene_info(source: Source, report: Report) -> Iterator[Concept]:
    for number, line in enumerate(source.lines(), 1):
        cells = ["" if cell == "-" else cell.strip('"') for cell in line.rstrip("\r\n").split("\t")]
        if not line.strip() or cells[0].startswith(("#", "tax_id")):
            continue
        if len(cells) < GENE_INFO_WIDTH or not (re.fullmatch("[0-9]{1,9}", cells[0]) and cells[1].isdigit()):
            report.fault(source.name, f"line {number}", "is not a row of gene_info")
        elif cells[2] == "NEWENTRY":
            report.skipped["is a placeholder"] += 1
        else:
            synonyms = [(name, Scope.EXACT) for name in (cells[8], cells[11], cells[10], *cells[13].split("|")) if name]
            synonyms += [(name, Scope.RELATED) for name in cells[4].split("|") if name]
            xrefs = [curie(re.sub(r"^(\w+:)\1", r"\1", xref)) for xref in cells[5].split("|") if xref]
            yield Concept(f"NCBIGene:{cells[1]}", cells[2], "gene", "", synonyms, xrefs, taxon=int(cells[0]))


def read_hgnc(source: Source, report: Report) -> Iterator[Concept]:
    return _read_nomenclature(source, report, HGNC, "HGNC:", HUMAN)


def read_mgi(source: Source, report: Report) -> Iterator[Concept]:
    return _read_nomenclature(source, report, MGI, "MGI:", MOUSE)


def _read_nomenclature(source: Source, report: Report, aliases: Aliases, prefix: str, taxon: int) -> Iterator[Concept]:
    table = read_table(source, aliases, ["id"])
    if "symbol" not in table.columns:
        raise InputError(source.name, f"has no column {aliases['symbol'][-1]!r}")

    def symbols(row: Row, *fields: str) -> list[str]:
        cells = [row.cell(table.columns.get(field)) for field in fields]
        return [part for cell in cells if cell for part in cell.split("|" if "|" in cell or taxon == MOUSE else ", ")]

    for row in table.rows:
        id, symbol, name, status = (row.cell(table.columns.get(key)) for key in ("id", "symbol", "name", "status"))
        if status == "W" or "withdrawn" in status.lower():
            report.skipped["is withdrawn"] += 1
        elif not id.removeprefix(prefix).isdigit():
            report.fault(source.name, f"row {row.number}", f"has no {prefix[:-1]} identifier")
        else:
            names = [row.cell(table.columns.get(field)) for field in ("alias names", "previous names")]
            others = symbols(row, "aliases", "previous") + re.split(r'\||", "', "|".join(names))
            synonyms = [(name, Scope.EXACT), *((other.strip('"'), Scope.RELATED) for other in others if other)]
            xrefs = [f"{field}:{local}" for field in ("NCBIGene", "UniProtKB") for local in symbols(row, field)]
            yield Concept(prefix + id.removeprefix(prefix), symbol, "gene", "", synonyms, xrefs, taxon=taxon)


def read_famplex(source: Source, report: Report) -> Iterator[Concept]:
    """Each row is a name, then pairs of a namespace and an identifier."""
    for row in read_table(source, {}).rows:
        name, ids = row.cells[0], dict(zip(row.cells[1::2], row.cells[2::2], strict=False))
        if family := ids.get("FPLX"):
            yield Concept(f"FPLX:{family}", family.replace("_", " "), "gene", "", [(name, Scope.EXACT)])
        elif "HGNC" in ids or "UP" in ids:
            id = BY_SYMBOL + ids["HGNC"] if "HGNC" in ids else f"UniProtKB:{ids['UP']}"
            yield Concept(id, name, "gene", "")
        else:
            report.skipped["is neither a family nor a gene"] += 1
