"""Which column of a term table holds what: by the header, or else by what the cells look like."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from ontofilter.formats.rows import Row, column_key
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
CODE = re.compile(r"([A-Za-z]*)[-_.]?\d+")
ID_COLUMN = re.compile(r"(?i:\bid|_id)$|I[Dd]$")
BAR, BAR_OR_SEMICOLON = re.compile(r"[|\n]"), re.compile(r"[|\n]|;(?![^()]*\))")
COMMA = re.compile(r"[|\n]|(?:;|(?<!\d),|,(?!\d)(?![NOSC]'*[-,]))(?![^()]*\))")
LOCANT = re.compile(r"(?:\d+|[NOS])'*(?:-|$)")


@dataclass
class Layout:
    columns: dict[str, int]  # of the fields that are not names
    names: list[int]  # the columns with one name each; the first that is filled is the preferred one
    synonyms: list[int] = field(default_factory=list)  # those with several
    separator: re.Pattern[str] = BAR_OR_SEMICOLON
    type: str = ""
    prefix: str = ""  # that the identifiers lack
    whole_rows: bool = False  # a plain list, whose commas are no separators


OGER = Layout({"resource": 1, "id": 2, "type": 5}, [4, 3])


def layout_of(header: Row, named: dict[str, int], sample: list[Row]) -> Layout:
    keys = [column_key(cell) for cell in header.cells]
    columns = {field: at for field, at in named.items() if field not in NAME_FIELDS}
    synonyms = [at for at, key in enumerate(keys) if SYNONYM_COLUMN.fullmatch(key)]
    free = [at for at, key in enumerate(keys) if key and at not in (*named.values(), *synonyms)]
    if "id" not in columns and (ids := [at for at in free if ID_COLUMN.search(header.cells[at])]):
        columns["id"] = free.pop(free.index(ids[0]))
    names = [named[field] for field in ("preferred", "name") if field in named]
    names += [at for at in free if keys[at] in ("genename", "approvedname")]
    # Names under a heading of their own; but identifiers and synonyms can be all that there is.
    names = names or [at for at in free if TOPIC.fullmatch(keys[at])][:1] or free[: "id" not in columns]
    if names:  # in an outline, the name moves right with its depth, into columns without a heading
        width = max(len(keys), *(len(row.cells) for row in sample))
        unheaded = list(takewhile(lambda at: not header.cell(at), range(names[-1] + 1, width)))
        if all(sum(bool(row.cell(at)) for at in (names[-1], *unheaded)) < 2 for row in sample):
            names += unheaded

    layout = Layout(columns, names, synonyms, type=CTD_TYPES.get(keys[names[0]], "") if names else "")
    if "treenumbers" in keys or "altgeneids" in keys:  # CTD
        layout.separator, layout.prefix = BAR, "NCBIGene:" if "altgeneids" in keys else ""
    elif not any(re.search(r"[|;]", row.cell(at)) for row in sample for at in synonyms):
        plural = any(keys[at].endswith("s") for at in synonyms)  # commas separate only where nothing else does
        layout.separator = COMMA if plural else BAR_OR_SEMICOLON
    return layout


def guess_layout(rows: list[Row], maybe_plain: bool) -> tuple[Layout, list[Row]] | None:
    """For a table without a known header: the layout, and the rows below any title. None if there is no telling.

    `maybe_plain` says that the cells were split at commas, and that the file does not call itself CSV.
    """
    wide = [sum(map(bool, row.cells)) > 1 for row in rows]
    body = rows[wide.index(True) :] if 2 * sum(wide) > len(rows) and any(wide[:4]) else rows
    width = max(len(row.cells) for row in body)
    columns = {at: cells for at in range(width) if (cells := [row.cell(at) for row in body if row.cell(at)])}
    if len(columns) == 1:
        return Layout({}, list(columns)), _below_title(rows)
    if 2 * sum(bool(LOCANT.match(cell)) for cell in columns.get(1, ())) > len(body) and 0 in columns:
        return Layout({}, [0], whole_rows=True), rows  # 2,4-dinitrophenol

    fields = {}
    id = max(columns, key=lambda at: _likeness_to_ids(columns[at]))
    if _likeness_to_ids(columns[id]) > 0.6:
        fields["id"] = id
    others = [at for at in columns if at not in fields.values()]
    if len(others) > 1 and (types := [at for at in others if _are_types(columns[at])]):
        fields["type"] = others.pop(others.index(types[-1]))
    if maybe_plain and not fields:
        return Layout({}, [0], whole_rows=True), rows  # lymphoma, follicular
    wordy_id = "id" in fields and not re.search(r"[\d:]|^$", body[0].cell(id))
    if len(body) > 1 and (wordy_id or ("id" not in fields and _is_topic(body[0].cell(others[0])))):
        return Layout(fields, others[:1]), body[1:]  # a header in words of its own
    return (Layout(fields, others[:1], others[1:]), body) if len(others) <= 2 else None


def _below_title(rows: list[Row]) -> list[Row]:
    """In a single column, a title is a few words that an empty row sets off from an unbroken list."""
    if len(rows) > 3 and " " in "".join(rows[0].cells) and rows[1].number > rows[0].number + 1:
        rows = rows[rows[-1].number - rows[1].number == len(rows) - 2 :]
    return rows[len(rows) > 1 and _is_topic("".join(rows[0].cells)) :]


def _is_topic(cell: str) -> bool:
    return bool(TOPIC.fullmatch(column_key(cell)))


def _likeness_to_ids(cells: list[str]) -> float:
    """CURIEs count most, then numbers, then codes with one prefix: L1 and L2, but not IL6 and TP53."""
    cells = cells[len(cells) > 2 :]  # the first may be a header
    prefixes = Counter(code[1] for cell in cells if (code := CODE.fullmatch(cell)))
    curies = sum(bool(CURIE.fullmatch(cell)) for cell in cells)
    return (3 * curies + prefixes[""] + max(prefixes.values(), default=0)) / len(cells)


def _are_types(cells: list[str]) -> bool:
    return 2 * sum(bool(known_type(cell)) for cell in cells) > len(cells) or 2 * len(set(cells)) <= len(cells)
