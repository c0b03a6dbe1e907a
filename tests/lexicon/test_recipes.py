import hashlib
import http.server
import threading

import pytest

from ontofilter.errors import InputError
from ontofilter.lexicon.build import build_dictionary
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.name_table import read_concepts, read_info
from ontofilter.lexicon.recipes.join import join
from ontofilter.lexicon.recipes.prune import prune
from ontofilter.lexicon.recipes.recipe import load_recipes
from ontofilter.lexicon.recipes.taxa import judge
from ontofilter.lexicon.recipes.vague import drop_vague
from ontofilter.lexicon.sources import Report
from ontofilter.resources import data_folder

SO = b"""data-version: 2030-01-01
[Term]
id: SO:1
name: coding_exon
[Term]
id: SO:2
name: first_coding_exon
is_a: SO:1
[Term]
id: SO:3
name: intron
[Term]
id: BFO:1
name: entity
"""


@pytest.fixture
def server(monkeypatch):
    """A mirror on loopback, which gives `reply`: a status, a body and the length that it announces."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = server.reply
            self.send_response(status if self.path == "/so.obo" else 404)
            self.send_header("Content-Length", str(length or len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.reply = f"http://127.0.0.1:{server.server_port}", (200, SO, None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_pruned_and_recorded(server, tmp_path):
    (source,) = build_dictionary(["so"], tmp_path, mirror=server.url)["sources"]
    assert [(c.name, c.source) for c in read_concepts(tmp_path)] == [
        (name, "so") for name in ("coding exon", "first coding exon", "intron")
    ]
    assert (source["version"], source["skipped"]) == ("2030-01-01", {"belongs to another ontology": 1})
    assert source["files"][0]["sha256"] == hashlib.sha256(SO).hexdigest()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, SO[:60], len(SO)), "broke off after 60"),
        ((200, b"<!DOCTYPE html><html>Sign in</html>", None), "is a web page"),
        ((200, b"Service unavailable", None), "holds no names of Sequence Ontology"),
        ((503, b"", None), "answered 503"),
    ],
)
def test_a_failed_download_leaves_the_earlier_dictionary(server, tmp_path, reply, cause):
    earlier = build_dictionary(["so"], tmp_path / "d", mirror=server.url)
    server.reply = reply
    with pytest.raises(InputError, match=f"{server.url}/so.obo: .*{cause}"):
        build_dictionary(["so"], tmp_path / "d", mirror=server.url)
    assert len(list(read_concepts(tmp_path / "d"))) == earlier["concepts"]


def test_a_branch_of_a_local_copy(server, tmp_path):
    server.reply = (503, b"", None)
    (tmp_path / "so.obo").write_bytes(SO)
    build_dictionary(["so"], tmp_path / "d", data=tmp_path, mirror=server.url, under=["SO:1"])
    assert [concept.id for concept in read_concepts(tmp_path / "d")] == ["SO:1", "SO:2"]


def concept(id, type, name, *synonyms, **more):
    return Concept(id, name, type, "", [(synonym, Scope.EXACT) for synonym in synonyms], **more)


def names(concept):
    return {concept.name, *(name for name, _ in concept.synonyms)}


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Escherichia coli K-12", "Escherichia coli K-12"),
        ("Salmonella enterica subsp. arizonae", "Salmonella enterica subsp. arizonae"),
        ("Human immunodeficiency virus 1", "Human immunodeficiency virus 1"),
        ("Abies nova (Smith, 1785)", "Abies nova"),
        ("Bacillus sp. XYZ123", None),
        ("uncultured soil bacterium", None),
        ("Influenza A virus (A/duck/Oslo/1/2009(H1N1))", None),
    ],
)
def test_taxa(name, kept):
    recipe = load_recipes().recipes["ncbi_taxonomy"]
    pruned = prune([concept("NCBITaxon:5", "organism", name)], recipe, Report(), judge)
    assert [taxon.name for taxon in pruned] == ([kept] if kept else [])


def test_mesh_joins_what_is_the_same_and_keeps_the_rest():
    leukemia = concept("MONDO:1", "disease", "acute myeloid leukemia", xrefs=["MESH:D1"])
    epilepsy = concept("MONDO:2", "disease", "visual epilepsy", xrefs=["MESH:D2"])
    phenol, phenols = concept("CHEBI:1", "chemical", "phenol"), concept("CHEBI:2", "chemical", "phenols")
    human, mouse = concept("NCBIGene:1", "gene", "AB1", taxon=9606), concept("NCBIGene:2", "gene", "Ab1", taxon=10090)
    mesh = [
        concept("MESH:D1", "disease", "Leukemia, Myeloid, Acute", "Leukemia, Myelocytic, Acute"),
        concept("MESH:D2", "disease", "Seizures"),
        concept("MESH:D3", "chemical", "Phenols"),
        concept("MESH:C4", "gene", "Ab1 protein, mouse", "abin 1 protein, mouse"),
        concept("MESH:C5", "gene", "AB1 protein, Arabidopsis"),
        concept("MESH:D6", "term", "Abattoirs"),
    ]
    parts = {"mondo": [leukemia, epilepsy], "chebi": [phenol, phenols], "ncbi_gene": [human, mouse], "mesh": mesh}
    join(parts)
    assert names(leukemia) == {"acute myeloid leukemia", "acute Myelocytic leukemia"}
    assert ([record.id for record in parts["mesh"]], epilepsy.xrefs) == (["MESH:D2"], [])
    assert (phenol.xrefs, phenols.xrefs) == ([], ["MESH:D3"])
    assert (names(human), names(mouse), mouse.xrefs) == ({"AB1"}, {"Ab1", "abin 1"}, ["MESH:C4"])


def test_nomenclature_renames_genes():
    human, mouse = concept("NCBIGene:1", "gene", "OLD1", taxon=9606), concept("NCBIGene:2", "gene", "Old1", taxon=10090)
    parts = {
        "ncbi_gene": [human, mouse],
        "hgnc": [concept("HGNC:1", "gene", "NEW1", xrefs=["NCBIGene:1"])],
        "mgi": [concept("MGI:1", "gene", "New1", "Old1")],
        "famplex": [concept("hgnc.symbol:NEW1", "gene", "novin"), concept("FPLX:NEW", "gene", "NEW")],
    }
    join(parts)
    assert (human.name, names(human), human.xrefs) == ("NEW1", {"NEW1", "OLD1", "novin"}, ["HGNC:1"])
    assert (mouse.name, mouse.xrefs) == ("New1", ["MGI:1"])
    assert [each.id for part in parts.values() for each in part] == ["NCBIGene:1", "NCBIGene:2", "FPLX:NEW"]


def test_vague_names_are_dropped():
    genes = [
        concept(f"G:{number}", "gene", f"AB{number}", "kinase", "for", "WAS" * (number == 0)) for number in range(9)
    ]
    tumour = Concept("MONDO:1", "skin neoplasm", "disease", "", [("skin", Scope.RELATED)])
    carbon, other = concept("C:1", "chemical", "carbon atom", "C"), concept("C:2", "chemical", "graphite", "C")
    drop_vague([*genes, tumour, carbon, other, concept("UBERON:1", "anatomy", "skin")])
    assert names(genes[0]) == {"AB0", "WAS"}
    assert (names(tumour), names(carbon), names(other)) == ({"skin neoplasm"}, {"carbon atom", "C"}, {"graphite"})


def test_the_shipped_table():
    folder = data_folder("dictionaries") / "default"
    wanted = {"NCBITaxon:2697049": "SARS-CoV-2", "MONDO:0100096": "COVID-19", "NCBIGene:22059": "Trp53"}
    wanted |= {"CHEBI:28694": "copper"}
    ids = set()
    for each in read_concepts(folder):
        ids.add(each.id)
        assert each.id not in wanted or wanted[each.id] in names(each)
    info = read_info(folder)
    assert len(ids) == info["concepts"] and ids >= set(wanted) and info["names"] > 1_500_000
    assert all(source["version"] and source["licence"] for source in info["sources"])
