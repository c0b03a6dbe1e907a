"""Join the recipes of one build, so that a thing has one concept with the names from every source."""

from collections import defaultdict
from collections.abc import Iterator

from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.recipes import join_genes, mesh_names
from ontofilter.lexicon.recipes.names import Names, all_names, plain_key
from ontofilter.text.normal import loose_key

# For each of MeSH's types, the recipe whose identifiers come first.
HOSTS = {
    "chemical": "chebi",
    "disease": "mondo",
    "organism": "ncbi_taxonomy",
    "anatomy": "uberon",
    "cell": "cl",
    "cellular_component": "go",
}
OWN_TYPES = ("chemical", "disease")  # MeSH's records of other types only lend their names to a host
SHORTEST_SYNONYM = 6  # that is evidence of being the same thing


def join(parts: dict[str, list[Concept]]) -> None:
    """Change the concepts of each recipe in place."""
    if genes := parts.get("ncbi_gene"):
        join_genes.mend(genes)
        join_genes.join_hgnc(genes, parts.pop("hgnc", []))
        join_genes.join_mgi(genes, parts.pop("mgi", []))
        join_genes.join_famplex(genes, parts.get("famplex", []))
    if "famplex" in parts:
        parts["famplex"] = [entry for entry in parts["famplex"] if entry.id.startswith("FPLX:")]
    if "mesh" in parts:
        parts["mesh"] = list(_join_mesh(parts))


def _join_mesh(parts: dict[str, list[Concept]]) -> Iterator[Concept]:
    casing = mesh_names.Casing(
        concept for name in ("mondo", "chebi", "go", "uberon") for concept in parts.get(name, ())
    )
    classes = {parent for record in parts["mesh"] if record.id.startswith("MESH:D") for parent in record.parents}
    by_type, species = defaultdict(list), {}
    for record in parts["mesh"]:
        species[record.id] = mesh_names.without_species(record) if record.type == "gene" else ""
        mesh_names.natural_order(record)
        descriptor = record.id.startswith("MESH:D")
        if casing.counts and (record.type == "disease" or (descriptor and record.type != "organism")):
            casing.lower(record)
        by_type[record.type].append(record)

    for type, recipe in HOSTS.items():
        records = by_type.pop(type, [])
        if hosts := [concept for concept in parts.get(recipe, ()) if concept.type == type]:
            if type == "chemical":  # ChEBI has some peptide hormones and drugs
                records += [record for record in by_type["gene"] if not species[record.id]]
            left = {record.id for record in _join_records(hosts, records)}
            joined = {record.id for record in records} - left
            by_type["gene"] = [record for record in by_type["gene"] if record.id not in joined]
            records = [record for record in records if record.id in left and record.type == type and type in OWN_TYPES]
        yield from records
    proteins = [(record, species[record.id]) for record in by_type["gene"]]
    yield from join_genes.join_proteins(parts.get("ncbi_gene", []), parts.get("famplex", []), proteins, classes)


def _join_records(hosts: list[Concept], records: list[Concept]) -> Iterator[Concept]:
    """Give each record's names to the host that is the same thing, and yield the records that have none."""
    names, linked = Names(hosts), defaultdict(list)
    for concept in hosts:
        for xref in concept.xrefs:
            linked[xref].append(concept)
    for record in records:
        known = linked.get(record.id, [])
        if record.type == "disease" and record.id.startswith("MESH:D"):
            known = _confirmed(known, record)
        same = known[0] if len(known) == 1 else Names(known).only(record.name) if known else _namesake(record, names)
        if same is None:
            yield record
            continue
        # A name that is another concept's preferred one stays that concept's alone.
        new = [(name, scope) for name, scope in all_names(record) if names.only(name, Scope.PREFERRED) in (None, same)]
        if record.type == "organism" and record.id.startswith("MESH:C") and len(new) < 2:
            continue  # nothing but the scientific name
        same.synonyms += new
        same.xrefs.append(record.id)
        # MeSH's heading shows which of several concepts a name usually means: "copper" is the atom.
        for rival in names.best(record.name, Scope.EXACT):
            if rival is not same:
                rival.synonyms = [
                    (name, Scope.RELATED if plain_key(name) == plain_key(record.name) else scope)
                    for name, scope in rival.synonyms
                ]


def _confirmed(linked: list[Concept], heading: Concept) -> list[Concept]:
    """Those that share a name with the heading. The others lose their link, as visual epilepsy's to Seizures."""
    keys = {loose_key(name) for name, _ in all_names(heading)}
    confirmed = [host for host in linked if any(loose_key(name) in keys for name, _ in all_names(host))]
    for host in linked:
        if host not in confirmed:
            host.xrefs.remove(heading.id)
    return confirmed


def _namesake(record: Concept, names: Names) -> Concept | None:
    if host := names.only(record.name, Scope.PREFERRED):
        return host
    if record.type == "gene":
        return None
    worst = Scope.RELATED if record.type == "chemical" else Scope.EXACT
    options = [(record.name.removesuffix("s"), Scope.PREFERRED)]
    if len(record.name) >= SHORTEST_SYNONYM or record.type == "organism":
        options.append((record.name, worst))
    exact = [name for name, scope in record.synonyms if scope == Scope.EXACT and len(name) >= SHORTEST_SYNONYM]
    options += [(name, Scope.PREFERRED) for name in exact]
    if record.type == "organism":  # Rats are Rattus norvegicus rather than the genus
        options.sort(key=lambda option: " " not in option[0])
    for name, scope in options:
        if (host := names.only(name, scope)) and not any(xref.startswith("MESH:") for xref in host.xrefs):
            return host
    return None
