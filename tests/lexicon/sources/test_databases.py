import csv
import tarfile

import pytest

from ontofilter.errors import OntofilterWarning
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources import read_terminology

EXACT, RELATED = Scope.EXACT, Scope.RELATED
GENE = "9606\t7\tAB1\t-\tAB|A1\tHGNC:HGNC:5\t1\t-\tab one\tprotein-coding\t-\t-\t-\tab protein\t20240101\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            GENE,
            Concept(
                "NCBIGene:7",
                "AB1",
                "gene",
                "x",
                [("ab one", EXACT), ("ab protein", EXACT), ("AB", RELATED), ("A1", RELATED)],
                ["HGNC:5"],
                taxon=9606,
            ),
        ),
        (
            'hgnc_id\tsymbol\tname\tstatus\talias_symbol\tentrez_id\nHGNC:5\tAB1\tab one\tApproved\t"AB|A1"\t7\n'
            "HGNC:6\tAB2\tgone\tEntry Withdrawn",
            Concept(
                "HGNC:5",
                "AB1",
                "gene",
                "x",
                [("ab one", EXACT), ("AB", RELATED), ("A1", RELATED)],
                ["NCBIGene:7"],
                taxon=9606,
            ),
        ),
        (
            "HGNC ID\tApproved symbol\tApproved name\tAlias symbols\nHGNC:5\tAB1\tab one\tAB, A1",
            Concept("HGNC:5", "AB1", "gene", "x", [("ab one", EXACT), ("AB", RELATED), ("A1", RELATED)], taxon=9606),
        ),
        (
            "MGI Accession ID\tChr\tMarker Symbol\tMarker Synonyms (pipe-separated)\nMGI:9\t1\tAb1\tab, old",
            Concept("MGI:9", "Ab1", "gene", "x", [("ab, old", RELATED)], taxon=10090),
        ),
        (
            "ID   AB-1\nAC   CVCL_0001\nAS   CVCL_0002\nSY   AB1; AB 1\n//\n",
            Concept(
                "cellosaurus:CVCL_0001",
                "AB-1",
                "cell_line",
                "x",
                [("AB1", EXACT), ("AB 1", EXACT)],
                [],
                ["cellosaurus:CVCL_0002"],
            ),
        ),
        (
            """<SupplementalRecordSet><SupplementalRecord SCRClass="3"><SupplementalRecordUI>C1</SupplementalRecordUI>
         <SupplementalRecordName><String>Ab syndrome</String></SupplementalRecordName>
         <HeadingMappedToList><HeadingMappedTo>
         <DescriptorReferredTo><DescriptorUI>*D1</DescriptorUI><DescriptorName><String>Other</String></DescriptorName>
         </DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
         <ConceptList><Concept PreferredConceptYN="N"><TermList>
         <Term><String>Ab type 2</String></Term></TermList></Concept></ConceptList>
         </SupplementalRecord></SupplementalRecordSet>""",
            Concept("MESH:C1", "Ab syndrome", "disease", "x", [("Ab type 2", RELATED)], parents=["MESH:D1"]),
        ),
    ],
)
def test_a_record(tmp_path, text, expected):
    (tmp_path / "x").write_text(text)
    assert list(read_terminology(tmp_path / "x")) == [expected]


def test_a_bad_row_is_reported_and_the_rest_is_read(tmp_path):
    (tmp_path / "x").write_text(GENE + "9606\t8\n" + GENE.replace("\t7\t", "\t9\t"))
    with pytest.warns(OntofilterWarning, match="line 2"):
        assert [gene.id for gene in read_terminology(tmp_path / "x")] == ["NCBIGene:7", "NCBIGene:9"]


def test_the_taxonomy_dump_as_an_archive(tmp_path):
    files = {
        "division.dmp": [(0, "BCT", "Bacteria", "")],
        "merged.dmp": [(9, 3)],
        "names.dmp": [
            (2, "Mus", "", "scientific name"),
            (3, "mouse", "", "common name"),
            (3, "Mus musculus L., 1758", "", "authority"),
            (3, "Mus musculus", "", "scientific name"),
            (4, "Rattus", "", "scientific name"),
        ],
        "nodes.dmp": [(2, 1, "genus"), (3, 2, "species"), (4, 1, "genus")],
        "readme.txt": [("This is", "a note")],
    }
    with tarfile.open(tmp_path / "taxdump.tar.gz", "w:gz") as archive:
        for name, rows in files.items():
            (tmp_path / name).write_text("".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows))
            archive.add(tmp_path / name, name)
    assert len(list(read_terminology(tmp_path / "taxdump.tar.gz"))) == 3
    genus, mouse = read_terminology(tmp_path / "taxdump.tar.gz", under=["NCBITaxon:2"])
    assert (genus.name, mouse.name, mouse.synonyms) == ("Mus", "Mus musculus", [("mouse", EXACT)])
    assert mouse.retired_ids == ["NCBITaxon:9"]


def test_umls_names_with_their_types(tmp_path):
    (tmp_path / "MRCONSO.RRF").write_text(
        "C0000001|ENG|S|L|PF|S|Y|A||||MSH|ET|D1|podagra|0|N||\n"
        "C0000001|ENG|P|L|PF|S|Y|A||||MSH|MH|D1|gout|0|N||\n"
        "C0000001|GER|P|L|PF|S|Y|A||||MSHGER|MH|D1|Gicht|3|N||\n"
        "C0000001|ENG|S|L|PF|S|Y|A||||X|PT|1|gout NOS|0|O||\n"
    )
    (tmp_path / "MRSTY.RRF").write_text("C0000001|T047|B2.2.1.2.1|Disease or Syndrome|AT1||\n")
    expected = Concept("UMLS:C0000001", "gout", "disease", "MRCONSO", [("podagra", EXACT)], ["MESH:D1"])
    assert list(read_terminology(tmp_path)) == [expected]


def test_every_sample_yields_its_phrase(data):
    kinds = (
        "obo obographs_json owl bth_tsv gene_info hgnc names_dmp mrconso mesh_xml cellosaurus ctd user_terms".split()
    )
    with (data / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        samples = [row for row in rows if row["file"].split("/")[0] in kinds]
    assert samples
    for sample in samples:
        concepts = list(read_terminology(data / "samples" / sample["file"]))
        names = {concept.name for concept in concepts} | {name for concept in concepts for name, _ in concept.synonyms}
        assert sample["exact_phrase"] in names, sample["file"]
