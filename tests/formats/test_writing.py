import csv
import json
import subprocess
import sys

import lxml.html
import pandas
import pytest
from bioc import biocjson, biocxml, pubtator

from ontofilter import formats
from ontofilter.columns import Columns
from ontofilter.document import Alternative, Document
from ontofilter.errors import UsageError
from ontofilter.formats.cells import unguard
from ontofilter.formats.html import fragment
from ontofilter.formats.line_records import one_line
from ontofilter.settings import Settings

pytestmark = pytest.mark.filterwarnings("error::ontofilter.errors.OntofilterWarning")


def marked(text, *mentions, id="1"):
    document = Document.from_text(text, id)
    document.mentions = [document.mention_at(parts, "disease") for parts in mentions]
    return document


def round_trip(documents, folder, format):
    """Written in several pieces, as workers do, and read without naming the format."""
    with formats.open_output(folder / "out", format) as put:
        for batch in [], documents[:1], [], documents[1:]:
            put(formats.render(Columns.of(batch), format))
    return sorted(formats.read(folder / "out"), key=lambda document: (len(document.id), document.id))


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json"])
def test_lossless_round_trips(annotated, tmp_path, format):
    assert round_trip(annotated, tmp_path, format) == annotated


@pytest.mark.parametrize("format", ["pubtator", "brat", "pubannotation"])
def test_offsets_survive(annotated, tmp_path, format):
    def essence(documents):
        return [(d.id, one_line(d.text), [(m.parts, m.type, m.id) for m in d.mentions]) for d in documents]

    assert essence(round_trip(annotated, tmp_path, format)) == essence(annotated)


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json", "brat", "pubannotation"])
def test_discontinuous_mentions_survive(tmp_path, format):
    documents = [marked("breast and ovarian cancer", [(0, 6), (19, 25)], [(11, 25)])]
    assert round_trip(documents, tmp_path, format) == documents


def test_json_lines_hold_everything_a_line_each(annotated, tmp_path):
    document = next(document for document in annotated if document.mentions)
    document.settings, document.dropped = Settings(), document.mentions[:1]
    document.mentions[0].alternatives, document.mentions[0].votes = (Alternative("A:1", "a"),), {"crf": 0.5}
    assert round_trip(annotated, tmp_path, "jsonl") == annotated
    lines = [json.loads(line) for line in (tmp_path / "out").read_text("utf-8").splitlines()]
    assert all(m.keys() >= {"id", "name", "xrefs"} for line in lines for m in line["mentions"])


def test_the_bioc_package_reads_our_files(annotated, tmp_path):
    expected = [[(m.start, m.end) for m in document.mentions] for document in annotated]
    for name, module in ("x.bioc.xml", biocxml), ("x.bioc.json", biocjson):
        formats.write(annotated, tmp_path / name)
        documents = module.loads((tmp_path / name).read_text("utf-8")).documents
        found = [
            [(a.total_span.offset, a.total_span.end) for p in d.passages for a in p.annotations] for d in documents
        ]
        assert found == expected
    formats.write([marked("Gout\nUrate\nrises", [(0, 4)], [(5, 16)])], tmp_path / "x.pubtator")
    [document] = pubtator.loads((tmp_path / "x.pubtator").read_text("utf-8"))
    assert [(a.start, a.end, a.text) for a in document.annotations] == [(0, 4, "Gout"), (5, 16, "Urate rises")]


@pytest.mark.parametrize("name, separator", [("x.tsv", "\t"), ("x.csv", ",")])
def test_delimited_tables(annotated, tmp_path, name, separator):
    annotated.append(marked("x" * 200_000 + " gout", [(0, 70_000)], [(200_001, 200_005)], id="=1"))
    formats.write(annotated, tmp_path / name)
    header, *rows = csv.reader((tmp_path / name).read_text("utf-8").splitlines(), delimiter=separator)
    assert header == ["document", "section", "start", "end", "text", "type", "id", "name", "score"]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert [list(map(unguard, row)) for row in rows] == [
        [d.id, p.kind, str(m.start), str(m.end), one_line(m.text), m.type, m.id or "", m.name or "", str(m.score or "")]
        for d in annotated
        for m in d.mentions
        for p in d.passages
        if p.start <= m.start < p.end
    ]


def test_rows_without_scores():
    columns = Columns.of([marked("é gout", [(2, 6)])])
    columns.score = None
    assert formats.render(columns, "tsv") == b"1\tparagraph\t2\t6\tgout\tdisease\t\t\t\n"


def test_parquet_and_frame(annotated, tmp_path):
    formats.write(annotated, tmp_path / "x.parquet")
    frame = formats.to_frame(iter(annotated))
    assert list(frame.text) == [m.text for document in annotated for m in document.mentions]
    assert pandas.read_parquet(tmp_path / "x.parquet").to_csv() == frame.to_csv()
    assert list(formats.to_frame([]).columns) == list(frame.columns)


def test_conll_keeps_the_longest(tmp_path):
    [document] = round_trip([marked("Rare lung cancers. No", [(5, 9)], [(5, 16)], [(10, 17)])], tmp_path, "conll")
    assert (tmp_path / "out").read_text() == (
        "# doc_id = 1\nRare\t0\t4\tO\nlung\t5\t9\tB-disease\ncancer\t10\t16\tI-disease\ns\t16\t17\tO\n.\t17\t18\tO\n\n"
        "No\t19\t21\tO\n\n"
    )
    assert document == marked("Rare lung cancers. No", [(5, 16)])


def test_html_shows_text_as_text(annotated):
    for document in annotated:
        page = lxml.html.fromstring(f"<div>{fragment(document)}</div>")
        shown = [element.text_content().split() for element in page.xpath("//h2|//h3|//p|//span")]
        assert shown == [document.text[p.start : p.end].split() for p in document.passages]
        assert len(page.xpath("//mark[@title]")) >= len({m.parts for m in document.mentions})
        assert [element.text for element in page.iter("b")] == [document.id]


def test_terminal_table_has_no_control_characters():
    table = formats.render(Columns.of([marked("go\x1but", [(0, 5)])]), "table").decode()
    assert table.splitlines() == ["1", "  start  end  text   type     id  name", "      0    5  go ut  disease  -   -"]


def test_brat_names_stay_inside_and_apart(tmp_path):
    ids = ["../up", "/root", "a", "A", "a", "a-2", "", "x" * 300]
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.md").write_text("mine")
    formats.write([marked(f"text {n}", id=id) for n, id in enumerate(ids)], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(d.text for d in formats.read(tmp_path / "out")) == ["mine", *(f"text {n}" for n in range(len(ids)))]


@pytest.mark.parametrize("format", formats.WRITERS)
def test_a_failure_leaves_nothing(tmp_path, format):
    with pytest.raises(KeyboardInterrupt), formats.open_output(tmp_path / "out", format) as put:
        put(formats.render(Columns.of([marked("gout", [(0, 4)])]), format))
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("target, format", [("1.txt", "tsv"), ("link", "tsv"), (".", "brat")])
@pytest.mark.parametrize("source", ["1.txt", "1.ann", "."])
def test_an_input_is_never_overwritten(tmp_path, target, format, source):
    (tmp_path / "1.txt").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "1.txt")
    with (
        pytest.raises(UsageError, match="is an input"),
        formats.open_output(tmp_path / target, format, [tmp_path / source]) as put,
    ):
        put(formats.render(Columns.of([marked("gout")]), format))
    assert (tmp_path / "1.txt").read_text() == "mine"


def test_the_suffix_picks_the_format(annotated, tmp_path):
    names = ["a.TSV", "a.xml", "a.json", "a.pubannotation.json"]
    assert [formats.output_format(name) for name in names] == ["tsv", "bioc-xml", "bioc-json", "pubannotation"]
    with pytest.raises(UsageError, match="--to"):
        formats.output_format("a.docx")
    formats.write(annotated, tmp_path / "a.jsonl.gz")
    assert (tmp_path / "a.jsonl.gz").read_bytes()[:2] == b"\x1f\x8b"
    assert list(formats.read(tmp_path / "a.jsonl.gz")) == annotated


def test_the_common_path_imports_nothing_heavy(tmp_path):
    (tmp_path / "a.xml").write_text("<article><body><p>Gout</p></body></article>")
    code = (
        "import sys; from ontofilter import formats\n"
        "for name in 'a.pubtator', 'a.jsonl': formats.write(formats.read('a.xml'), name)\n"
        "print({'numba', 'pandas', 'pyarrow', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"
