"""Give NCBI's genes the names that HGNC, MGI, FamPlex and MeSH have for them."""

import re
from collections import Counter
from collections.abc import Iterator

from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.recipes.names import Names, all_names
from ontofilter.lexicon.sources.genes import BY_SYMBOL, HUMAN, MOUSE

FLY = 7227
TAXA = {"human": HUMAN, "mouse": MOUSE, "Drosophila": FLY}


def gene_key(name: str) -> str:
    return re.sub(r"[\W_]+| protein$", "", name.lower())


def mend(genes: list[Concept]) -> None:
    """Some copies of the mouse and fly files run two aliases together; most of the fly's designations are loose."""
    for gene in genes:
        if gene.taxon != HUMAN:
            gene.synonyms = [(name, scope) for name, scope in gene.synonyms if scope < Scope.RELATED or " " not in name]
        if gene.taxon == FLY:
            gene.synonyms[1:] = [(name, Scope.RELATED) for name, _ in gene.synonyms[1:]]


def join_hgnc(genes: list[Concept], entries: list[Concept]) -> None:
    by_id = {gene.id: gene for gene in genes}
    for entry in entries:
        if id := next((xref for xref in entry.xrefs if xref.startswith("NCBIGene:")), None):
            if id not in by_id:
                genes.append(by_id.setdefault(id, Concept(id, entry.name, "gene", genes[0].source, taxon=HUMAN)))
            entry.xrefs.remove(id)
            _rename(by_id[id], entry)


def join_mgi(genes: list[Concept], markers: list[Concept]) -> None:
    """By cross-reference, by symbol, or else by a former symbol that only one free marker has."""
    free = {marker.name: marker for marker in markers}
    by_id, renamed = {marker.id: marker for marker in markers}, []
    for gene in (gene for gene in genes if gene.taxon == MOUSE):
        if marker := next((by_id[xref] for xref in gene.xrefs if xref in by_id), free.get(gene.name)):
            free.pop(marker.name, None)
            _rename(gene, marker)
        else:
            renamed.append(gene)
    former = Names(free.values(), str)
    for gene in renamed:
        if (marker := former.only(gene.name)) and free.pop(marker.name, None):
            _rename(gene, marker)


def _rename(gene: Concept, entry: Concept) -> None:
    """The nomenclature committee has the last word on the symbol."""
    gene.synonyms += [(gene.name, Scope.EXACT), *entry.synonyms]
    gene.name = entry.name
    gene.xrefs += [entry.id, *entry.xrefs]


def join_famplex(genes: list[Concept], entries: list[Concept]) -> None:
    human = {id: gene for gene in genes if gene.taxon == HUMAN for id in (BY_SYMBOL + gene.name, *gene.xrefs)}
    for entry in entries:
        if entry.id in human:
            human[entry.id].synonyms += all_names(entry)


def join_proteins(
    genes: list[Concept], families: list[Concept], records: list[tuple[Concept, str]], classes: set[str]
) -> Iterator[Concept]:
    """Join MeSH's proteins, each given with its species, and yield those that are no known gene or family."""
    names = {taxon: Names((gene for gene in genes if gene.taxon == taxon), gene_key) for taxon in TAXA.values()}
    family_names = Names(families, lambda name: gene_key(name.removesuffix("s")))
    left = []
    for record, species in records:
        if species in TAXA:
            hosts = [_gene_of(record, names[TAXA[species]])]
        elif species:  # a rat's names serve for the mouse's gene, but they are not the same thing
            hosts = [names[MOUSE].only(record.name, Scope.PREFERRED) if species == "rat" else None]
        elif family := family_names.only(record.name):
            hosts = [family]
        else:
            human = None if record.id in classes else _gene_of(record, names[HUMAN], Scope.EXACT)
            human = human or names[HUMAN].only(record.name.removesuffix("s"), Scope.PREFERRED)
            human = human or names[HUMAN].only(record.name, Scope.EXACT)
            hosts = [human, human and names[MOUSE].only(human.name, Scope.PREFERRED)]
        if hosts[0] is None:
            record.taxon = TAXA.get(species, 0)
            left.append(record)
        elif species != "rat":
            hosts[0].xrefs.append(record.id)
        for host in filter(None, hosts):
            host.synonyms += [(name, Scope.RELATED if species else scope) for name, scope in all_names(record)]
    # What is left must not take mentions from the genes, which are linked by species.
    taken = {gene_key(name) for gene in genes + families if gene.taxon != FLY for name, _ in all_names(gene)}
    for record in left:
        if own := [(name, scope) for name, scope in all_names(record) if gene_key(name) not in taken]:
            record.name, record.synonyms = own[0][0], own[1:]
            yield record


def _gene_of(record: Concept, names: Names, worst: Scope = Scope.RELATED) -> Concept | None:
    """The gene whose symbol is the record's name, or else the one that most of its names point to."""
    if gene := names.only(record.name, Scope.PREFERRED):
        return gene
    found = {names.key(name): gene for name, _ in all_names(record) if (gene := names.only(name, worst))}
    votes = Counter(gene.id for gene in found.values())
    for key, gene in found.items():
        sure = votes[gene.id] > 1 or key == names.key(record.name)
        if sure and 2 * votes[gene.id] > len(found):
            return gene
    return None
