"""Which column of a term table holds what: by the header, or else by what the cells look like."""

import re
from dataclasses import dataclass, field

from ontofilter.formats.rows import Row, column_key
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.sources.identifiers import known_type

KINDS = "concept term entity gene protein chemical compound drug disease phenotype species organism cell class".split()
ALIASES = {
    "id": [
        *"id identifier original_id curie iri uri accession code".split(),
        *(f"{kind} id" for kind in (*KINDS, "ontology", "lab", "hgnc", "entrez", "mesh", "chebi", "tax", "taxon")),
        "cui",
    ],
    "preferred": ["preferred_term", "preferred name", "preferred label", "pref label", "canonical name", "symbol"],
    "name": [
        *"name names term terms label labels".split(),
        *(f"{kind} {word}" for word in ("symbol", "name", "label") for kind in (*KINDS, "cell line", "scientific")),
        *"text string str keyword keywords phrase pattern".split(),
    ],
    "synonyms": "synonyms synonym aliases alias".split(),
    "type": ["type", "entity_type", "concept type", "term type", "semantic type", "category", "class", "kind"],
    "resource": ["resource"],
    "scope": ["scope"],
    "status": ["status", "curation status"],
    "obsolete": ["obsolete", "is_obsolete", "deprecated"],
    "parents": ["parent ids", "parent id", "parents", "parent", "is_a"],
    "xrefs": ["xrefs", "xref", "cross reference", "cross references", "AltDiseaseIDs"],
}
NAME_FIELDS = ("name", "preferred", "synonyms")
SYNONYM_COLUMN = re.compile(
    r"(?:exact|mesh|ctdcurated|gene)?(?:synonyms?|alias(?:es)?|abbreviations?|acronyms?"
    r"|(?:alt|alternat(?:iv)?e|other|common|full|short)(?:name|term|label)s?)\d*"
)
# A header that only says what the names are of.
TOPIC = re.compile(rf"(?:{'|'.join(KINDS)}|cellline|tissue|method|word|marker)s?(?:list)?")
CTD_TYPES = {"chemicalname": "chemical", "diseasename": "disease", "genesymbol": "gene", "anatomyname": "anatomy"}
CURIE = re.compile(r"[A-Za-z][\w.]*:\S+|[A-Za-z]+_\w*\d{3}\w*")
CODE, DIGITS = re.compile(r"[A-Za-z]*[-_.]?\d+"), re.compile(r"\d+")
BAR, BAR_OR_SEMICOLON = re.compile(r"[|\n]"), re.compile(r"[|\n]|;(?![^()]*\))")
COMMA = re.compile(r"[|\n]|(?:;|(?<!\d),|,(?!\d)(?![NOSC]'*[-,]))(?![^()]*\))")
OGER_COLUMNS = {"resource": 1, "id": 2, "name": 3, "preferred": 4, "type": 5}


@dataclass
class Layout:
    columns: dict[str, int]  # of the fields that are not names
    names: list[tuple[int, Scope]]  # the columns with one name each; the first that is filled is the preferred one
    synonyms: list[int] = field(default_factory=list)  # those with several
    separator: re.Pattern[str] = BAR_OR_SEMICOLON
    type: str = ""
    whole_rows: bool = False  # a plain list, whose commas are no separators


def layout_of(header: Row, columns: dict[str, int], sample: list[Row]) -> Layout:
    keys, columns = [column_key(cell) for cell in header.cells], dict(columns)
    if "id" not in columns:
        free = [
            at
            for at, key in enumerate(keys)
            if at not in columns.values() and re.search(r"(?i:\bid|_id)$|I[Dd]$", header.cells[at])
        ]
        columns |= {"id": free[0]} if free else {}
    names = [columns.pop(field) for field in ("preferred", "name") if field in columns]
    columns.pop("synonyms", None)
    synonyms = [at for at, key in enumerate(keys) if SYNONYM_COLUMN.fullmatch(key)]
    names += [at for at, key in enumerate(keys) if key in ("genename", "approvedname") and at not in names]
    if not names:
        names = [at for at, key in enumerate(keys) if TOPIC.fullmatch(key) and at not in columns.values()][:1]
    if not names:  # a synonym a row, or names under a heading of their own
        free = [at for at, key in enumerate(keys) if key and at not in (*columns.values(), *synonyms)]
        names = free[:1] if "id" not in columns else []
    if names and any(not row.cell(names[-1]) for row in sample):  # an outline: the name moves right with its depth
        after = range(names[-1] + 1, next((at for at in range(names[-1] + 1, len(keys)) if keys[at]), 0))
        names += after if all(sum(bool(row.cell(at)) for at in (names[-1], *after)) < 2 for row in sample) else ()
    ctd = "treenumbers" in keys or "altgeneids" in keys
    lists = [row.cell(at) for row in sample for at in synonyms]
    # Commas separate only where nothing else does, and the column is called a plural.
    commas = any(keys[at].endswith("s") for at in synonyms) and not any(re.search(r"[|;]", cell) for cell in lists)
    separator = BAR if ctd else COMMA if commas else BAR_OR_SEMICOLON
    type = CTD_TYPES.get(keys[names[0]], "") if names else ""
    return Layout(columns, [(at, Scope.EXACT) for at in names], synonyms, separator, type, len(keys) == 1)


def guess_layout(rows: list[Row]) -> tuple[Layout, list[Row]] | None:
    """For a table without a known header: the layout, and the rows that are no title. None if it is not plain."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    title = next((at for at, count in enumerate(filled[:4]) if count > 1), 0) if len(rows) > 2 else 0
    body = rows[title:] if 2 * sum(count > 1 for count in filled) > len(rows) else rows
    width = max(len(row.cells) for row in body)
    columns = {at: cells for at in range(width) if (cells := [row.cell(at) for row in body if row.cell(at)])}
    if width == 6 and _share(columns.get(0, []), re.compile(r"CUI-less|C\d{7}.*")) > 0.5:
        return Layout(dict(OGER_COLUMNS), [(4, Scope.EXACT), (3, Scope.EXACT)]), body
    if len(columns) == 1:
        at = next(iter(columns))
        return Layout({}, [(at, Scope.EXACT)]), body[bool(TOPIC.fullmatch(column_key(body[0].cell(at)))) :]

    # Identifiers look more like codes than any other column does; of equals, the first is taken.
    codes = {
        at: 2 * _share(cells, CURIE) + _share(cells, CODE) + _share(cells, DIGITS) for at, cells in columns.items()
    }
    id = max(codes, key=codes.__getitem__)
    fields = {"id": id} if codes[id] > 0.6 else {}
    for at, cells in columns.items():
        if at not in fields.values() and len(columns) > len(fields) + 1 and _is_type(cells):
            fields.setdefault("type", at)
    names = [at for at in columns if at not in fields.values()]
    first = body[0]
    if len(body) > 1 and (
        TOPIC.fullmatch(column_key(first.cell(names[0])))
        or ("id" in fields and not re.search(r"[\d:]", first.cell(id)))
    ):
        return Layout(fields, [(names[0], Scope.EXACT)]), body[1:]  # a header in words of its own
    if len(names) > 2:
        return None
    return Layout(fields, [(names[0], Scope.EXACT)], names[1:]), body


def _share(cells: list[str], pattern: re.Pattern[str]) -> float:
    """Of the cells that match, leaving out the first, which may be a header."""
    cells = cells[len(cells) > 1 :]
    return sum(bool(pattern.fullmatch(cell)) for cell in cells) / max(len(cells), 1)


def _is_type(cells: list[str]) -> bool:
    labels = set(cells)
    return 2 * sum(bool(known_type(cell)) for cell in cells) > len(cells) or len(labels) <= len(cells) / 2
