import shutil
import subprocess
import zipfile

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from ontofilter.decisions import Decisions
from ontofilter.errors import InputError, OntofilterWarning, UsageError
from ontofilter.review import rank, write_review

AWKWARD = [
    "=1+1",
    "+2x",
    "-OH group",
    "@SUM(A1)",
    "DEC1",
    "SEPT2",
    "2310009E13",
    "007",
    "TRUE",
    "Behçet",
    "<r>x</r>",
    'a,"b;c',
]


@pytest.fixture
def awkward(annotated, tmp_path):
    """A review of awkward names in which each is accepted, with itself as the note."""
    documents = [annotated(f"{{{name}|tnf|0.9}} was seen\0 \ud800.", name) for name in AWKWARD]
    write_review(rank(documents), tmp_path / "first.tsv")
    header, *lines = (tmp_path / "first.tsv").read_text(encoding="utf-8").splitlines()
    decided = ["accept\t\t" + line.split("\t")[3] + line[2:] for line in lines]
    (tmp_path / "first.tsv").write_text("\n".join([header, *decided]), encoding="utf-8")
    return rank(documents, decisions=Decisions.read(tmp_path / "first.tsv"))


def names(path):
    return [(decision.cells["term"], decision.cells["note"]) for decision in Decisions.read(path).decided]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv"])
def test_awkward_names_read_back_unchanged(awkward, tmp_path, suffix):
    write_review(awkward, tmp_path / f"terms.{suffix}")
    assert names(tmp_path / f"terms.{suffix}") == list(zip(AWKWARD, AWKWARD, strict=True))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_round_trip_through_libreoffice(awkward, tmp_path):
    def convert(to, *paths):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", tmp_path / "saved", *paths]
        subprocess.run(command, check=True, capture_output=True, timeout=300)

    write_review(awkward, tmp_path / "book.xlsx")
    write_review(awkward, tmp_path / "text.csv")
    convert("xlsx", tmp_path / "book.xlsx", tmp_path / "text.csv")
    convert("csv:Text - txt - csv (StarCalc):59,34,1", tmp_path / "book.xlsx")  # semicolons, Windows-1252
    assert (tmp_path / "saved/book.csv").read_bytes().count(b";") > 100
    for saved in ("book.xlsx", "text.xlsx", "book.csv"):
        assert names(tmp_path / "saved" / saved) == list(zip(AWKWARD, AWKWARD, strict=True))


def test_the_workbook(awkward, documents, tmp_path):
    write_review(rank(documents), tmp_path / "terms.xlsx")
    book = CalamineWorkbook.from_path(str(tmp_path / "terms.xlsx"))
    terms, concepts, settings = (book.get_sheet_by_index(n, load_merged_cells=False).to_python() for n in range(3))
    assert book.sheet_names == ["Terms", "Concepts", "Settings"]
    assert terms[2][3:12] == ["TNF-α", "", "TNF", "gene", "NCBIGene:7124", 0.96, 2, 3, 0]
    assert terms[2][12] == "[d1] «TNF-α» rose in asthma."
    assert concepts[2] == ["TNF", "gene", "NCBIGene:7124", 2, 3, "TNF-α; TNF alpha"]
    assert dict(settings)["documents"] == "4"
    write_review(awkward, tmp_path / "awkward.xlsx")
    with zipfile.ZipFile(tmp_path / "awkward.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
        assert b"https://www.ncbi.nlm.nih.gov/gene/7124" in archive.read("xl/worksheets/_rels/sheet1.xml.rels")
    assert all(part in sheet for part in ('state="frozen"', "<autoFilter", '"accept,reject"')) and "<f>" not in sheet


@pytest.mark.parametrize("column", ["decision", "note", "mine"])
def test_a_curators_work_is_never_overwritten(sheet, documents, column):
    undecided = sheet.decisions()
    sheet.row("asthma")[column] = "reject"
    before = sheet.save().read_bytes()
    for decisions in (None, undecided):
        with pytest.raises(InputError, match="1 decided or annotated row that would be lost"):
            write_review(rank(documents, decisions=decisions), sheet.path)
    assert sheet.path.read_bytes() == before and len(list(sheet.path.parent.iterdir())) == 1
    write_review(rank([], decisions=sheet.decisions()), sheet.path)
    assert [(row["term"], row[column]) for row in sheet.read(sheet.path)] == [("asthma", "reject")]


def test_an_undecided_review_is_replaced(sheet, documents):
    write_review(rank(documents, top=1), sheet.path)
    assert len(sheet.read(sheet.path)) == 1


def test_an_unusable_decision_is_carried_over_as_it_is(sheet, documents):
    sheet.row("asthma")["decision"] = "maybe"
    with pytest.warns(OntofilterWarning):
        write_review(rank(documents, decisions=sheet.decisions()), sheet.path)
    assert sheet.read(sheet.path)[0]["decision"] == "maybe"


def test_a_page_with_decisions_is_replaced_only_by_their_successors(sheet, documents, tmp_path):
    sheet.row("asthma")["decision"] = "reject"
    write_review(rank(documents, decisions=sheet.decisions()), tmp_path / "terms.html")
    with pytest.raises(InputError, match="would be lost"):
        write_review(rank(documents), tmp_path / "terms.html")
    sheet.row("asthma")["decision"] = ""
    write_review(rank(documents, decisions=sheet.decisions()), tmp_path / "terms.html")
    write_review(rank(documents), tmp_path / "terms.html")


def test_added_sheets_and_damaged_workbooks_are_not_overwritten(documents, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "terms.xlsx") as book:
        book.add_worksheet("Terms").write_row(0, 0, ["decision", "term"])
        book.add_worksheet("Plans").write(0, 0, "kidney next")
    with pytest.raises(InputError, match='the sheet "Plans"'):
        write_review(rank(documents), tmp_path / "terms.xlsx")
    (tmp_path / "terms.xlsx").write_bytes((tmp_path / "terms.xlsx").read_bytes()[:900])
    with pytest.raises(InputError, match="may hold decisions"):
        write_review(rank(documents), tmp_path / "terms.xlsx")


def test_other_formats_are_refused(documents, tmp_path):
    with pytest.raises(UsageError, match=r"\.html, \.xlsx"):
        write_review(rank(documents), tmp_path / "terms.pdf")
