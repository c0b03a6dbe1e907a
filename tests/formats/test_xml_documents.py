import gzip
import pickle

import pytest

from ontofilter import formats
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.formats import xml_records


def citation(pmid=1, title="Title.", abstract="", after=""):
    abstract = f"<Abstract>{abstract}</Abstract>" if abstract else ""
    article = f"<Article><ArticleTitle>{title}</ArticleTitle>{abstract}</Article>"
    return f'<MedlineCitation Status="x"><PMID Version="1">{pmid}</PMID>{article}{after}</MedlineCitation>'


def pubmed(*citations, rest=""):
    articles = "".join(f"<PubmedArticle>{citation}</PubmedArticle>\n" for citation in citations)
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{articles}{rest}</PubmedArticleSet>\n'


def jats(body, rest="", doctype='<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">'):
    meta = '<article-id pub-id-type="pmc">5</article-id><title-group><article-title>Title</article-title></title-group>'
    return f"{doctype}<article><front><article-meta>{meta}</article-meta></front><body>{body}</body>{rest}</article>"


def passages(document):
    return [(p.kind, document.text[p.start : p.end]) for p in document.passages]


@pytest.mark.parametrize(
    "markup, text",
    [
        ("<i>Nos2</i> needs H<sub>2</sub>O.", "Nos2 needs H2O."),
        ("TNF-<mml:math>\n <mml:mi>α</mml:mi>\n</mml:math> fell", "TNF-α fell"),
        ("NF-&kappa;B at 4&deg;C &amp;lt;", "NF-κB at 4°C &lt;"),
        ("a<!-- </MedlineCitation></article> -->b <![CDATA[</Abstract> &mu;]]>", "ab </Abstract> &mu;"),
    ],
)
def test_inline_markup(read, markup, text):
    assert read(pubmed(citation(abstract=f"<AbstractText>{markup}</AbstractText>")))[0].text == f"Title.\n{text}"
    assert read(jats(f"<p>{markup}</p>"))[0].text == f"Title\n{text}"


@pytest.mark.parametrize(
    "markup, text",
    [
        ('BRCA1<xref ref-type="bibr">2</xref> binds', "BRCA1 binds"),
        ('BRCA1<xref ref-type="bibr">2</xref>,<xref ref-type="bibr">3</xref>.', "BRCA1."),
        ('TP53<sup><xref ref-type="table-fn">a</xref></sup>', "TP53"),
        ('IL [<xref ref-type="bibr">6</xref>,<xref ref-type="bibr">7</xref>]', "IL [6,7]"),
        ('Fig. <xref ref-type="fig">2</xref>', "Fig. 2"),
        (
            "TNF-<inline-formula><alternatives><tex-math>\\documentclass{x}</tex-math>\n"
            "<mml:math><mml:mi>α</mml:mi></mml:math></alternatives></inline-formula> fell",
            "TNF-α fell",
        ),
        ("TGF-<inline-formula><tex-math>\\begin{document}$\\beta$\\end{document}</tex-math></inline-formula>", "TGF-β"),
        ("one<break/>two", "one two"),
    ],
)
def test_jats_markers_and_formulas(read, markup, text):
    assert read(jats(f"<p>{markup}</p>"))[0].text == f"Title\n{text}"


def test_jats_has_every_word_once_with_its_kind(read):
    body = "<sec><title>Head</title><p>Before<list><list-item><p>item</p></list-item></list>after</p></sec>"
    rest = (
        "<back><ref-list><title>References</title><ref>Cited</ref></ref-list></back><floats-group><fig><label>1</label>"
        "<caption><title>Legend</title><p>More</p></caption></fig>"
        "<table-wrap><table><tr><td>IL</td><td>6</td></tr></table></table-wrap></floats-group>"
    )
    [document] = read(jats(body, rest))
    assert document.id == "PMC5"
    assert passages(document) == [
        ("title", "Title"),
        ("heading", "Head"),
        *[("paragraph", text) for text in ("Before", "item", "after")],
        *[("caption", "Legend"), ("caption", "More"), ("table", "IL"), ("table", "6")],
    ]


def test_article_set_with_a_namespace(read):
    article = jats("<p>x</p>", doctype="").replace("<article>", '<article xmlns="urn:jats">')
    assert [d.text for d in read(f"<pmc-articleset>{article}{article}</pmc-articleset>")] == ["Title\nx"] * 2


def test_abstract_sections_and_languages(read):
    sections = '<AbstractText Label="AIM">Acne</AbstractText><AbstractText>Scars faded.</AbstractText>'
    others = "".join(
        f'<OtherAbstract Language="{language}"><AbstractText>{text}</AbstractText></OtherAbstract>'
        for language, text in [("fre", "Résumé"), ("eng", "Plain words")]
    )
    [document] = read(pubmed(citation(abstract=sections, after=others)))
    assert document.text == "Title.\nAcne\nScars faded.\nPlain words"
    assert [p.label for p in document.passages] == [None, "AIM", None, None]


def test_layouts_agree(read):
    record = citation(abstract="<AbstractText>Text</AbstractText>")
    expected = read(pubmed(record))
    assert read(f"<MedlineCitationSet>{record}</MedlineCitationSet>") == read(record) == expected
    assert read(pubmed(record) * 2) == expected * 2
    assert read(pubmed(record).replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16")) == expected


def test_declared_encoding(read):
    content = pubmed(citation(title="Behçet")).replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert read(content.encode("latin-1"))[0].text == "Behçet"


def test_books_and_deletions(read):
    book = "<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Book</BookTitle></Book></BookDocument>"
    rest = f"{book}</PubmedBookArticle><DeleteCitation><PMID>8</PMID><PMID>9</PMID></DeleteCitation>"
    tally = formats.Tally()
    documents = read(pubmed(citation(), rest=rest), tally=tally)
    assert [(d.id, d.text) for d in documents] == [("1", "Title."), ("2", "Book")]
    assert tally.counts["deleted"] == 2


def test_unknown_root_and_no_text(read):
    with pytest.raises(InputError, match=r"page.xml: .*<html>"):
        read("<html><body>moved</body></html>", "page.xml")
    with pytest.warns(OntofilterWarning, match="holds no text"):
        assert read("<PubmedArticleSet/>") == []


@pytest.mark.parametrize("characters", [50, 300_000])
def test_bad_records_are_placed_and_passed_over(tmp_path, monkeypatch, characters):
    monkeypatch.setattr(xml_records, "CHARACTERS", characters)
    records = [citation(number) for number in range(1000)]
    records[3] = citation(3, "a < b")
    records[700] = citation("")
    records[800] = citation(800).removesuffix("</MedlineCitation>")
    records[900] = f"<!-- {citation(900) * 9} -->"
    (tmp_path / "x.gz").write_bytes(gzip.compress(pubmed(*records).encode()))
    parsed = [pickle.loads(pickle.dumps(chunk)).parse() for chunk in formats.chunks(tmp_path / "x.gz")]
    assert [int(d.id) for documents, _ in parsed for d in documents] == sorted({*range(1000)} - {3, 700, 800, 900})
    assert [e.place for _, report in parsed for e in report.errors] == ["line 6", "line 703", "line 803"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_truncation_is_an_error(read, pack):
    content = pack(pubmed(citation(1), citation(2)).strip().encode())
    for end in range(2, len(content), 7):
        with pytest.raises(InputError):
            read(content[:end], "cut.xml")


def test_records_before_a_truncation_are_kept(read):
    errors = []
    content = gzip.compress(pubmed(*map(citation, range(500))).encode())
    assert len(read(content[:-100], on_error=errors.append)) > 400
    assert [error.cause for error in errors] == ["is truncated"]


def test_entities_and_nesting(read, tmp_path):
    (tmp_path / "private").write_text("private")
    assert read(jats("<p>&own;</p>", doctype='<!DOCTYPE article [<!ENTITY own "x">]>'))[0].text == "Title\nx"
    for subset in f'<!ENTITY own SYSTEM "{tmp_path}/private">', '<!ENTITY a "x"><!ENTITY own "&a;&a;">':
        with pytest.raises(InputError, match="'own' not defined"):
            read(jats("<p>&own;</p>", doctype=f"<!DOCTYPE article [{subset}]>"))
    assert read(jats("<sec>" * 240 + "x" + "</sec>" * 240))[0].text == "Title\nx"
    with pytest.raises(InputError, match="depth"):
        read(jats("<sec>" * 300 + "</sec>" * 300))
