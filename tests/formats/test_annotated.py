import json
import tarfile

import pytest

from ontofilter import formats
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.formats import line_records


def spans(document):
    return [(m.start, m.end, m.text) for m in document.mentions]


def bioc(*passages):
    content = ""
    for offset, text, *annotations in passages:
        content += f"<passage><offset>{offset}</offset><text>{text}</text>"
        for start, length, quoted in annotations:
            location = f'<location offset="{start}" length="{length}"/>'
            content += f'<annotation><infon key="type">Gene</infon>{location}<text>{quoted}</text></annotation>'
        content += "</passage>"
    return f"<collection><document><id>1</id>{content}</document></collection>"


@pytest.mark.parametrize("extra", [0, 1])
def test_bioc_in_characters_or_bytes(read, extra):
    [document] = read(
        bioc((0, "α-actin and myosin", (12 + extra, 6, "myosin")), (19 + extra, "Rho", (19 + extra, 3, "Rho")))
    )
    assert document.text == "α-actin and myosin\nRho"
    assert spans(document) == [(12, 18, "myosin"), (19, 22, "Rho")]


def test_bioc_passages_that_all_claim_offset_zero(read):
    [document] = read(bioc((0, "Gout"), (0, "Urate rises", (0, 5, "Urate"))))
    assert spans(document) == [(5, 10, "Urate")]


def test_mismatches_are_mended_or_left_out_and_counted(read):
    with pytest.warns(OntofilterWarning, match="3 annotation.*2 mended, 1 left out"):
        [document] = read(bioc((0, "TGF-β rose", (0, 5, "TGF-b"), (8, 4, "rose"), (50, 3, "p53"))))
    assert spans(document) == [(0, 5, "TGF-β"), (6, 10, "rose")]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "wrap", [lambda d: {"documents": d}, lambda d: {"PubTator3": d}, lambda d: [{"documents": d}], list]
)
def test_bioc_json_wrappers(read, wrap, indent):
    annotation = {"infons": {"type": "Gene", "identifier": 7}, "text": "p53", "locations": [{"offset": 0, "length": 3}]}
    passage = {"offset": 0, "text": "p53 " * 100, "annotations": [annotation]}
    documents = read(json.dumps(wrap([{"id": number, "passages": [passage]} for number in range(300)]), indent=indent))
    assert [(d.id, d.mentions[0].id) for d in documents] == [(str(number), "7") for number in range(300)]


def test_truncated_json_keeps_the_records_before(read):
    errors = []
    documents = read('[{"text": "a"},\n7,\n{"text": "b"},\n{"text": "c', on_error=errors.append)
    assert [d.text for d in documents] == ["a", "b"]
    assert [error.place for error in errors] == ["record 2", "line 4"]


def test_json_lines_report_each_bad_line(read):
    lines = [
        json.dumps({"id": "long", "text": "word " * 30_000}),
        '{"text": "cut',
        '{"id": 1, "text": "ab", "mentions": [{"start": 0, "end": 9, "type": "gene"}]}',
        '{"text": "\\ud800"}',
        '{"text":' + "[" * 100_000,
        "",
        '{"id": 2, "text": "ab", "mentions": [{"start": 0, "end": 1, "type": "gene"}]}',
    ]
    errors = []
    documents = read("\n".join(lines), on_error=errors.append)
    assert [(d.id, spans(d)) for d in documents] == [("long", []), ("2", [(0, 1, "a")])]
    assert [error.place for error in errors] == ["line 2", "line 3", "line 4", "line 5"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_pubtator(read, end):
    lines = ["7|t|Gout.", "7|a|Urate rises.", "7\t6\t11\tUrate\tChemical\tD1|D2", "7\t0\t4\tGout\tDisease"]
    [document] = read(end.join([*lines, "7\tAssociation\tc|a|b\tp|t|x", ""]))
    assert document.text == "Gout.\nUrate rises."
    assert [(m.start, m.type, m.id) for m in document.mentions] == [(0, "Disease", None), (6, "Chemical", "D1|D2")]


def test_pubtator_places_hold_across_chunks(read, monkeypatch):
    monkeypatch.setattr(line_records, "CHARACTERS", 100)
    records = [f"{number}|t|Gout.\n{number}|a|\n{number}\t0\t4\tGout\tDisease\n\n" for number in range(500)]
    records[400] = records[400].replace("\t4\t", "\tfour\t")
    errors = []
    documents = read("".join(records), on_error=errors.append)
    assert (len(documents), sum(len(d.mentions) for d in documents)) == (500, 499)
    assert [error.place for error in errors] == ["line 1603"]


def test_brat_from_a_folder_either_file_or_an_archive(tmp_path):
    folder = tmp_path / "gold"
    folder.mkdir()
    (folder / "a.txt").write_text("breast and ovarian cancer")
    (folder / "a.ann").write_text("T1\tDisease 0 6;19 25\tbreast cancer\nN1\tReference T1 MESH:D1\tx\nR1\tSame T1 T1\n")
    [document] = formats.read(folder)
    assert [(m.parts, m.id) for m in document.mentions] == [(((0, 6), (19, 25)), "MESH:D1")]
    for order in ("a.txt", "a.ann"), ("a.ann", "a.txt"):
        with tarfile.open(tmp_path / "gold.tgz", "w:gz") as archive:
            for name in order:
                archive.add(folder / name, name)
        assert list(formats.read(tmp_path / "gold.tgz")) == list(formats.read(folder / order[0])) == [document]
    (folder / "a.txt").unlink()
    with pytest.raises(InputError, match="a .txt file"):
        list(formats.read(folder))
