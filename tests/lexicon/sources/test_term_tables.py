import datetime
import random

import pytest
import xlsxwriter

from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.lexicon.sources import read_terminology


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "list.csv"
        if text is not None:
            path.write_bytes(text.encode(encoding))
        return [(c.id, c.type, c.name, *(name for name, _ in c.synonyms)) for c in read_terminology(path)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "id,name\nL1,Ménière disease\nL2,IL6\nL3,gout",
        "Name;ID\r\nMénière disease;L1\r\nIL6;L2\r\n;\r\ngout;L3\r\n\r\n",
        "Our terms,\n\nTerm ID,Label\nL1,Ménière disease\nL2,IL6\nL3,gout\n",
        "L1\tMénière disease\nL2\tIL6\nL3\tgout\n",
        "Ménière disease,L1\nIL6,L2\ngout,L3\n",
        "Our terms\nL1;Ménière disease\nL2;IL6\nL3;gout\n",
        "Nummer;Begriff\nL1;Ménière disease\nL2;IL6\nL3;gout\n",
        "# made in May\nid,name\nL1,Ménière disease\nL2,IL6\nid,name\nL3,gout",
    ],
)
def test_lists_as_people_save_them(read, text, encoding):
    assert read(text, encoding) == [("L1", "term", "Ménière disease"), ("L2", "term", "IL6"), ("L3", "term", "gout")]


@pytest.mark.parametrize("top", ["", "name\n", "Genes\n", "Our list\n\nTerm\n", "Our list\n\n"])
def test_without_identifiers_each_name_is_its_own(read, top):
    names = ["gout", "2,4-dinitrophenol", "protein", "lymphoma, follicular", "#15310-LN"]
    assert read(top + "\n".join(names) + "\n\n") == [(name, "term", name) for name in names]


def test_a_list_of_names_that_all_have_commas(read):
    names = ["2,4-dinitrophenol", "1,2-dichloroethane", "N,N-dimethylformamide"]
    assert [concept[2] for concept in read("\n".join(names))] == names


def test_cells_stay_text(read):
    assert read("id,name\nG1,nan\nG2,NA\n007,null") == [
        ("G1", "term", "nan"),
        ("G2", "term", "NA"),
        ("007", "term", "null"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name\nCHEBI:1,urea", [("CHEBI:1", "chemical", "urea")]),
        ("name,type\nHeLa,Cell line\nPCR,method", [("HeLa", "cell_line", "HeLa"), ("PCR", "method", "PCR")]),
        ("HeLa,cell line\nTP53,gene", [("HeLa", "cell_line", "HeLa"), ("TP53", "gene", "TP53")]),
        ("name,type\nACE,gene\nACE,method", [("ACE", "gene", "ACE"), ("ACE", "method", "ACE")]),
        ("id,name,type\n1,ab,x\n2,cd,y\n1,ef,", [("1", "x", "ab", "ef"), ("2", "y", "cd")]),
        ("id,name,synonyms\n1,ab,cd|e, f; gh", [("1", "term", "ab", "cd", "e")]),
        ('id,name,synonyms\n1,ab,"cd|e, f; gh"', [("1", "term", "ab", "cd", "e, f", "gh")]),
        ('id,name,synonyms\n1,ab,"cd, 2,4-D"', [("1", "term", "ab", "cd", "2,4-D")]),
        ("id,name,Synonym 1,Synonym 2\n1,ab,cd,ef", [("1", "term", "ab", "cd", "ef")]),
        ("ID,Label,,Note\nX:1,bone,,a\nX:2,,tibia,b", [("X:1", "term", "bone"), ("X:2", "term", "tibia")]),
        ("id,name,status\n1,ab,obsolete\n2,ab,live", [("2", "term", "ab")]),
        (
            "CUI-less\tNCBI Taxonomy\t562\tE. coli\tEscherichia coli\torganism",
            [("NCBITaxon:562", "organism", "Escherichia coli", "E. coli")],
        ),
        (
            "# Fields:\n# DiseaseName\tDiseaseID\tTreeNumbers\tSynonyms\n#\nGout\tMESH:D1\tC05\ta; b|c",
            [("MESH:D1", "disease", "Gout", "a; b", "c")],
        ),
        (
            "# GeneSymbol,GeneName,GeneID,AltGeneIDs,Synonyms\nAB1,ab one,7,,AB",
            [("NCBIGene:7", "gene", "AB1", "ab one", "AB")],
        ),
        ("Gene,Entrez ID,Note\nTP53,7157,tumour", [("7157", "term", "TP53")]),
    ],
)
def test_columns(read, text, expected):
    assert read(text) == expected


def test_a_table_that_is_not_plain_asks_for_a_header(read):
    with pytest.raises(InputError, match="add a header row"):
        read("ab,cd,ef,gh\nij,kl,mn,op\nqr,st,uv,wx")


@pytest.mark.parametrize("cell", ["1-Mar", "Sep-02", "45352", "2024-03-01", "2.31E+13", "#NAME?"])
def test_what_a_spreadsheet_made_of_a_name(read, cell):
    with pytest.warns(OntofilterWarning, match="row 3: is .*, not a name"):
        assert read(f"id,name\nG1,Oct-4\nG2,{cell}") == [("G1", "term", "Oct-4")]


def test_a_date_in_a_workbook(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.csv", {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("id", "name"), (1, "DEC1"), (2, datetime.date(2024, 3, 1))]):
            sheet.write_row(number, 0, row)
    with pytest.warns(OntofilterWarning, match="row 3: is a date"):
        assert read(None) == [("1", "term", "DEC1")]


def test_the_order_of_rows_does_not_change_the_concepts(read):
    chance = random.Random(1)
    rows = [(f"X:{chance.randrange(40)}", f"name {number}") for number in range(300)]
    concepts = read("id,name\n" + "\n".join(map(",".join, rows)))
    assert [concept[0] for concept in concepts] == list(dict.fromkeys(id for id, _ in rows))
    assert sorted((id, name) for id, _, *names in concepts for name in names) == sorted(rows)
