import bz2
import csv
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from ontofilter import formats
from ontofilter.errors import InputError, OntofilterWarning, UsageError
from ontofilter.formats import limits


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(**files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_keeps_its_line_ends(read, encoding):
    [document] = read("Ménière.\r\nAsthma.\n".encode(encoding), "note.txt")
    assert (document.id, document.text) == ("note", "Ménière.\r\nAsthma.\n")


@pytest.mark.parametrize(
    "text",
    [
        "<i>Nos2</i> is a gene.",
        "[3H]thymidine uptake",
        "Abstract\nGout, urate\n",
        "{a} b",
        "α,β,γ",
        "Title, abstract\nx",
    ],
)
def test_text_is_not_mistaken_for_another_format(read, text):
    assert [document.text for document in read(text)] == [text]


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda x: zipped(a=gzip.compress(x)),
        lambda x: gzip.compress(tarred(a=x)),
    ],
)
def test_packed_files_and_standard_input(read, monkeypatch, pack):
    content = pack(b"7|t|Gout.\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [d.text for d in read(content)] == [d.text for d in formats.read("-")] == ["Gout."]


def test_a_tar_file_cut_between_members_is_an_error(read):
    with pytest.raises(InputError, match="truncated"):
        read(tarred(a=b"one", b=b"two")[:1024])


def test_a_folder_goes_on_after_a_bad_file(tmp_path):
    for name, content in {"a.txt": b"", "b.txt": b"Gout", "c.bin": b"\0\1", ".hidden": b"x", "d.png": b"\0"}.items():
        (tmp_path / name).write_bytes(content)
    errors = []
    with pytest.warns(OntofilterWarning, match="left out 1 file"):
        assert [d.id for d in formats.read(tmp_path, on_error=errors.append)] == ["b"]
    assert [Path(error.path).name for error in errors] == ["a.txt", "c.bin"]


def test_missing_file_and_unknown_format(tmp_path):
    with pytest.raises(InputError, match="absent.xml: no such file"):
        list(formats.read(tmp_path / "absent.xml"))
    with pytest.raises(UsageError, match="did you mean pubtator"):
        formats.read(tmp_path, "pubtatr")


def test_limits(read, monkeypatch):
    content = b"word"
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        content = gzip.compress(content)
    with pytest.raises(InputError, match="layers deep"):
        read(content)
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    for pack in gzip.compress, lambda x: zipped(a=x):
        with pytest.raises(InputError, match="times its size"):
            read(pack(b"a" * 5_000_000))
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 3)
    with pytest.raises(InputError, match="document is longer"):
        read("word")
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    for start in "", "1|t|", '{"text": "', '[{"text": "', "<article>":
        with pytest.raises(InputError, match="record is larger"):
            read(start + "a" * 3_000_000)


def test_medline_and_ris(read):
    nbib = "PMID- 1\nTI  - A\nAB  - We measured\n      IL6 - a cytokine.\nPMC - PMC9\n\nPMID- 2\nTI  - B\n"
    assert [(d.id, d.text) for d in read(nbib)] == [("1", "A\nWe measured IL6 - a cytokine."), ("2", "B")]
    pmc = "\nPMC - PMC8\nPMID- 1\nTI  - A\n\nPMC - PMC9\nTI  - B\n"
    assert [(d.id, d.text) for d in read(pmc)] == [("1", "A"), ("PMC9", "B")]
    ris = "TY  - JOUR\nT1  - A\nN2  - Text\nDO  - 10.1/x\nER  - \n"
    assert [(d.id, d.text) for d in read(ris * 2)] == [("10.1/x", "A\nText")] * 2


@pytest.mark.parametrize(
    "content",
    [
        'PMID,Title,Abstract\n007,Gout,"Urate, again"\n',
        "My export\n\nabstract;TITLE;pmid\n;;\nUrate, again;Gout;007\n",
        '{"pmid": "007", "title": "Gout", "abstract": "Urate, again", "year": 2001}\n',
        '[{"Abstract": ["Urate, again"], "Title": "Gout", "id": "007", "text": null}]',
    ],
)
def test_tables_of_abstracts(read, content):
    [document] = read(content)
    assert (document.id, document.text) == ("007", "Gout\nUrate, again")
    assert [passage.kind for passage in document.passages] == ["title", "abstract"]


def test_columns_with_other_names(read):
    content = "nr,finding,year\n5,Gout,2001\n"
    with pytest.raises(InputError, match="'finding'.*--text-column"):
        read(content, "x.csv")
    with pytest.raises(InputError, match="no column 'number'"):
        read(content, id_column="number", text_columns=["finding"])
    for same in content, '{"nr": 5, "finding": "Gout"}':
        assert [(d.id, d.text) for d in read(same, id_column="nr", text_columns=["finding"])] == [("5", "Gout")]
    for two_columns in "tax_id\tsugars\n5\tGout\n", "5\tGout\n":
        assert [(d.id, d.text) for d in read(two_columns, "x.tsv")] == [("5", "Gout")]


def test_an_unquoted_separator_does_not_lose_text_silently(read):
    with pytest.raises(InputError, match="row 2: has more cells"):
        read("id,text\n1,Gout, then urate\n")


def test_examples():
    examples = Path(__file__).parents[2] / "examples"
    assert [len(list(formats.read(examples / name))) for name in ("article.xml", "abstracts.nbib")] == [1, 4]


@pytest.mark.filterwarnings("ignore::ontofilter.errors.OntofilterWarning")
def test_real_samples(data):
    folders = ("pubmed_xml", "jats", "bioc_", "pubtator", "brat", "text", "doc_tables", "nbib", "bulk")
    with (data / "samples/SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["exact_phrase"]]
    samples = [row for row in rows if row["file"].startswith(folders)]
    assert samples
    for row in samples:
        documents, facts = list(formats.read(data / "samples" / row["file"])), row["verified_facts"]
        assert any(row["exact_phrase"] in document.text for document in documents), row["file"]
        if counts := re.findall(r"(\d+) (?:citations|book records|records|documents|article\(s\))", facts):
            assert len(documents) == sum(map(int, counts)), row["file"]
        if count := re.search(r"([1-9]\d*) (?:annotations|mention lines|T lines)", facts):
            assert sum(len(document.mentions) for document in documents) == int(count[1]), row["file"]
