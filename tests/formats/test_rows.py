import datetime
import random

import pytest
import xlsxwriter

from ontofilter.errors import InputError
from ontofilter.formats.cells import guard, unguard
from ontofilter.formats.rows import read_table
from ontofilter.formats.sources import open_source

ALIASES = {"id": ["id", "concept id"], "name": ["name", "term"]}


def table_of(path):
    with open_source(path) as source:
        table = read_table(source, ALIASES, ["name"])
        return table.columns, list(table.rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        'id,name\n007,"1,2-diol é"\nG2,NA\n',
        "sep=;\r\nName;ID\r\n1,2-diol é;007\r\n;\r\nNA;G2\r\n\r\n",
        "Our list, 2024\n\nConcept_ID\tTerm\n007\t1,2-diol é\nG2\t NA ",
        'id, name\r007, "1,2-diol é"\rG2, NA\r',
    ],
)
def test_saved_forms_agree(tmp_path, content, encoding):
    (tmp_path / "x").write_bytes(content.encode(encoding))
    columns, rows = table_of(tmp_path / "x")
    assert [(row.cell(columns["id"]), row.cell(columns["name"])) for row in rows] == [
        ("007", "1,2-diol é"),
        ("G2", "NA"),
    ]


@pytest.mark.parametrize(
    "content, cells",
    [
        ("gout\n1,2-diol\nurate\n", [["gout"], ["1,2-diol"], ["urate"]]),
        ("A;gout\nB;1,2-diol\n", [["A", "gout"], ["B", "1,2-diol"]]),
        ('A\t"odd\nB\t"Bacterium" coli\nC\tx\n', [["A", '"odd'], ["B", '"Bacterium" coli'], ["C", "x"]]),
    ],
)
def test_without_a_header(tmp_path, content, cells):
    (tmp_path / "x").write_text(content)
    assert [row.cells for row in table_of(tmp_path / "x")[1]] == cells


def test_an_unclosed_quote_names_its_row(tmp_path):
    (tmp_path / "x").write_text('id,name\n1,a\n2,"b\n3,c\n')
    with pytest.raises(InputError, match="row 3"):
        table_of(tmp_path / "x")


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "x", {"default_date_format": "d-mmm"}) as workbook:
        workbook.add_worksheet().write("A1", "Notes")
        sheet = workbook.add_worksheet()
        sheet.write_row("A3", ["ID", "Name"])
        sheet.write_row("A5", [7157, datetime.date(2024, 12, 1)])
    assert table_of(tmp_path / "x") == ({"id": 0, "name": 1}, [(5, ["7157", "2024-12-01"], (1,))])


def test_guard():
    texts = ["=A1", "@x", "-1", "DEC1", "1-Sep", "2310009E13"]
    assert [guard(text) for text in texts] == [f"'{text}" for text in texts]
    assert [guard("TP53"), guard("5'-UTR"), guard("DEC1", values=False)] == ["TP53", "5'-UTR", "DEC1"]
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices(["'", "=", "-", " ", "DEC", "1", "x"], k=rng.randrange(5)))
        assert unguard(guard(text)) == text
