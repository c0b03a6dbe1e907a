import json

import obonet
import pytest

from ontofilter.errors import InputError, OntofilterWarning, UsageError
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.sources import Report, read_terminology

OBO = """format-version: 1.2
! made by hand
date: 12:31:2019 10:00
data-version: 7

[Term]
id: UBERON:1
name: bone

[Term]
id: UBERON:2
name: tibia
alt_id: UBERON:20
synonym: "shin bone" EXACT [BOOK:Atlas of Bones 1999]
synonym: "shank" []
xref: MSH:D013977 {source="x"}
is_a: UBERON:1 ! bone

[Term]
id: GO:3
name: nucleus
namespace: cellular_component

[Term]
id: UBERON:4
name: tibia
is_obsolete: true
replaced_by: UBERON:2

[Typedef]
id: part_of
name: part of
"""
PURL = "http://purl.obolibrary.org/obo/"
OWL = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY obo "{PURL}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:obo="{PURL}"
  xmlns:o="http://www.geneontology.org/formats/oboInOwl#">
<owl:Ontology rdf:about="x"><owl:versionInfo>7</owl:versionInfo></owl:Ontology>
<owl:ObjectProperty rdf:about="&obo;BFO_50"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
<owl:Class rdf:about="&obo;UBERON_1"><rdfs:label xml:lang="de">Knochen</rdfs:label>
  <rdfs:label xml:lang="en">bone</rdfs:label></owl:Class>
<owl:Class rdf:about="&obo;UBERON_2"><rdfs:label>tibia</rdfs:label><rdfs:subClassOf rdf:resource="&obo;UBERON_1"/>
  <rdfs:subClassOf><owl:Restriction><owl:someValuesFrom rdf:resource="&obo;GO_3"/></owl:Restriction></rdfs:subClassOf>
  <o:hasExactSynonym>shin bone</o:hasExactSynonym><o:hasRelatedSynonym>shank</o:hasRelatedSynonym>
  <o:hasDbXref>MSH:D013977</o:hasDbXref><o:hasAlternativeId>UBERON:20</o:hasAlternativeId></owl:Class>
<rdf:Description rdf:about="&obo;GO_3"><rdf:type rdf:resource="http://www.w3.org/2002/07/owl#Class"/>
  <rdfs:label>nucleus</rdfs:label><o:hasOBONamespace>cellular_component</o:hasOBONamespace></rdf:Description>
<owl:Class rdf:about="&obo;UBERON_4"><rdfs:label>tibia</rdfs:label><owl:deprecated>true</owl:deprecated>
  <obo:IAO_0100001 rdf:resource="&obo;UBERON_2"/></owl:Class>
</rdf:RDF>"""


def node(id, label, properties=(), **meta):
    meta["basicPropertyValues"] = [{"pred": key, "val": value} for key, value in properties]
    return {"id": PURL + id, "lbl": label, "type": "CLASS", "meta": meta}


SYNONYMS = [{"pred": "hasExactSynonym", "val": "shin bone"}, {"pred": "hasRelatedSynonym", "val": "shank"}]
NODES = [
    node("UBERON_1", "bone"),
    node(
        "UBERON_2", "tibia", [("oio:hasAlternativeId", "UBERON:20")], synonyms=SYNONYMS, xrefs=[{"val": "MSH:D013977"}]
    ),
    node("GO_3", "nucleus", [("oio:hasOBONamespace", "cellular_component")]),
    node("UBERON_4", "tibia", [(PURL + "IAO_0100001", "UBERON:2")], deprecated=True),
    {"id": PURL + "BFO_50", "lbl": "part of", "type": "PROPERTY"},
]
EDGES = [{"sub": PURL + "UBERON_2", "pred": "is_a", "obj": PURL + "UBERON_1"}]
GRAPH = json.dumps({"graphs": [{"meta": {"version": "7"}, "nodes": NODES, "edges": EDGES}]})
FORMS = {"obo": OBO, "windows": "\ufeff" + OBO.replace("\n", "\r\n"), "owl": OWL, "json": GRAPH}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "terms").write_bytes(text.encode())
        return list(read_terminology(tmp_path / "terms", **options))

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_syntax_gives_the_same_concepts(read, form):
    report = Report()
    bone, tibia, nucleus = read(FORMS[form], report=report)
    assert (bone.id, bone.name, bone.type, bone.synonyms) == ("UBERON:1", "bone", "anatomy", [])
    assert tibia.synonyms == [("shin bone", Scope.EXACT), ("shank", Scope.RELATED)]
    assert (tibia.xrefs, tibia.parents) == (["MESH:D013977"], ["UBERON:1"])
    assert tibia.retired_ids == ["UBERON:20", "UBERON:4"]
    assert nucleus.type == "cellular_component"
    assert (report.version, report.read, +report.skipped) == ("7", 5, {"is obsolete": 1})


@pytest.mark.parametrize("form", FORMS)
def test_a_branch(read, form):
    assert [concept.name for concept in read(FORMS[form], under=["UBERON:1"])] == ["bone", "tibia"]


def test_an_unknown_branch_is_an_error(read):
    with pytest.raises(UsageError, match="UBERON:9"):
        read(OBO, under=["UBERON:9"])


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("2-{[aminoethyl]thio}ethanol", "2-{[aminoethyl]thio}ethanol"),
        ("Go!Probe", "Go!Probe"),
        ('femur {source="x"} ! checked', "femur"),
        ('femur {note="a ! b}"}', "femur"),
        (r"5\' end\, \{capped\}", "5' end, {capped}"),
    ],
)
def test_obo_names(read, written, name):
    assert read(f"[Term]\nid: X:1\nname: {written}\n")[0].name == name


def test_a_bad_stanza_is_reported_and_the_rest_is_read(read):
    with pytest.warns(OntofilterWarning, match="terms, line 1: a term has no id"):
        assert [concept.id for concept in read("[Term]\nname: a\n[Term]\nid: X:1\nname: b")] == ["X:1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("format-version: 1.2\n", "holds no names"),
        ("<html>moved</html>", "is a web page"),
        ('<?xml version="1.0"?><PubmedArticleSet/>', "neither MeSH nor OWL"),
        ("@prefix owl: <x> .", "save it as RDF/XML"),
        ("PMID- 1\nTI  - Gout.", "holds documents"),
        ('{"a": 1}', "not OBO Graphs"),
        (OWL[:-40], "truncated XML"),
        (GRAPH[:-40], "truncated JSON"),
    ],
)
def test_what_is_no_terminology(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_obo_agrees_with_obonet(data):
    path = data / "samples/obo/go-nucleus.obo"
    expected = {id: facts["name"] for id, facts in obonet.read_obo(path).nodes(data=True) if "name" in facts}
    assert {concept.id: concept.name for concept in read_terminology(path)} == expected
