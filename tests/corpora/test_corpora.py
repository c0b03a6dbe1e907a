import random

import pytest

from ontofilter.corpora import bc2gm, craft, jnlpba, pubtator
from ontofilter.corpora.default import apart_from, default_examples, read_part
from ontofilter.corpora.example import Example
from ontofilter.corpora.gold import read_gold
from ontofilter.corpora.labels import identifiers, type_of
from ontofilter.document import Document
from ontofilter.errors import InputError

PUBTATOR = (
    "1|t|Kinases with a PH domain\n1|a|in gout\n"
    "1\t0\t7\tKinases\tFamilyName\t1,2(Tax:9606)\n"
    "1\t15\t24\tPH domain\tDomainMotif\n1\t28\t32\tgout\tModifier\tD006073\n"
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("field", "type", "expected"),
    [
        ("7157(Tax:9606);22059", "gene", ["NCBIGene:7157", "NCBIGene:22059"]),
        ("D003920+C000657245|OMIM:1", "disease", ["MESH:D003920", "MESH:C000657245", "OMIM:1"]),
        ("-1", "chemical", []),
        (" CVCL_0030", "cell_line", ["cellosaurus:CVCL_0030"]),
        ("10090", "organism", ["NCBITaxon:10090"]),
        ("007", "gene", ["007"]),
        ("p|SUB|V|600|E", "Variant", ["p|SUB|V|600|E"]),
    ],
)
def test_identifier_fields_become_curies(field, type, expected):
    assert identifiers(field, type) == expected


def test_usual_labels_become_our_types():
    labels = ["Species", "CellLine", "GeneOrGeneProduct", "SPECIFICDISEASE", "Assay"]
    assert list(map(type_of, labels)) == ["organism", "cell_line", "gene", "disease", "Assay"]


def test_a_users_file_keeps_its_other_labels_and_a_known_corpus_masks_them(tmp_path):
    write(tmp_path / "GNormPlus_Train.PubTator", PUBTATOR)
    (own,) = read_gold([tmp_path / "GNormPlus_Train.PubTator"])
    (known,) = pubtator.read_part(tmp_path, "gnormplus", "train")
    assert own.types == {"gene", "disease", "DomainMotif"}
    assert own.families == known.families == {(0, 7)}
    assert [(m.type, m.id, m.xrefs) for m in known.document.mentions] == [("gene", "NCBIGene:1", ("NCBIGene:2",))]
    assert [(m.type, m.text) for m in known.masked] == [("", "PH domain"), ("", "gout")]


def test_gold_without_annotations_and_a_missing_corpus_are_named(tmp_path):
    write(tmp_path / "plain.txt", "Nothing is marked here.")
    with pytest.raises(InputError, match="plain.txt: has no annotations"):
        read_gold([tmp_path / "plain.txt"])
    with pytest.raises(InputError, match="holds no bc2gm/train/GENE.eval"):
        read_part(tmp_path, "bc2gm", "train")


def test_a_folder_and_the_list_of_its_files_are_the_same_corpus(tmp_path):
    for name, annotation in {"a": "T1\tGene 0 3\tTNF\n", "b": "T1\tAssay 4 9\tELISA\n", "c": ""}.items():
        write(tmp_path / f"{name}.txt", "TNF ELISA")
        write(tmp_path / f"{name}.ann", annotation)
    assert read_gold(sorted(tmp_path.iterdir())) == read_gold([tmp_path])
    assert [example.types for example in read_gold([tmp_path])] == [{"gene", "Assay"}] * 3


def test_craft_reads_both_knowtator_schemas(tmp_path):
    write(tmp_path / "articles/txt/5.txt", "Rod and cone cells in gout")
    write(
        tmp_path / "concept-annotation/CL/CL/knowtator/5.txt.knowtator.xml",
        '<annotations><annotation><mention id="a"/><span start="13" end="18"/><span start="0" end="3"/></annotation>'
        '<classMention id="a"><mentionClass id="CL:1">rod cell</mentionClass></classMention></annotations>',
    )
    write(
        tmp_path / "concept-annotation/MONDO/MONDO_without_genotype_annotations/knowtator-2/5.xml",
        '<p><annotation id="b"><class id="http://purl.obolibrary.org/obo/MONDO_01" label="\'gout\'"/>'
        '<span start="22" end="26"/><span start="9" end="9"/></annotation></p>',
    )
    (example,) = read_gold([tmp_path])
    assert example.types == {"cell", "disease"}
    assert [(m.parts, m.id, m.name) for m in example.document.mentions] == [
        (((0, 3), (13, 18)), "CL:1", "rod cell"),
        (((22, 26),), "MONDO:01", "gout"),
    ]


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        ("T|Abstract|One.|Results|Two.|Figure 1|Three.", "title heading abstract heading paragraph heading caption"),
        (
            "T|Abstract|Aim|One.|Results|Two.|Background|Three.",
            "title heading heading abstract heading abstract heading paragraph",
        ),
    ],
)
def test_craft_passages_follow_the_headings(lines, kinds):
    assert [passage.kind for passage in craft.passages(lines.replace("|", "\n\n"))] == kinds.split()


def test_bc2gm_offsets_skip_spaces_and_include_the_end(tmp_path):
    write(tmp_path / "a.in", "S1 The p53 protein binds\r\n\r\nS2 Nothing\r\n")
    write(tmp_path / "GENE.eval", "S1|3 12|p53 protein\n")
    write(tmp_path / "ALTGENE.eval", "S1|3 5|p53\n")
    first, second = read_gold([tmp_path])
    assert [m.text for m in first.document.mentions + first.accepted] == ["p53 protein", "p53"]
    assert second.document.mentions == []


@pytest.mark.parametrize(
    ("line", "cause"), [("S9|0 1|x", "no sentence S9"), ("S1|2 3|x", "outside"), ("S1 0 1", "expected")]
)
def test_bad_bc2gm_lines_are_named(tmp_path, line, cause):
    write(tmp_path / "found", f"\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        bc2gm.read_mentions(tmp_path / "found", {"S1": Document.from_text("a b c", "S1")})


def test_bc2gm_mentions_survive_a_round_trip(tmp_path):
    rng, documents = random.Random(0), {}
    for id in map(str, range(200)):
        document = documents[id] = Document.from_text("x" + "".join(rng.choices("aβ|  ", k=20)), id)
        start, last = sorted(rng.choices([n for n, character in enumerate(document.text) if character != " "], k=2))
        document.mentions = [document.mention_at([(start, last + 1)], "gene")]
    bc2gm.write_mentions(documents.values(), tmp_path / "found")
    assert bc2gm.read_mentions(tmp_path / "found", documents) == {id: own.mentions for id, own in documents.items()}


def test_jnlpba_merges_three_labels_and_drops_the_rest(tmp_path):
    write(tmp_path / "standoff/train/7-2.txt", "IL-2 gene in T cells")
    write(tmp_path / "standoff/train/7-2.ann", "T1\tDNA 0 9\tIL-2 gene\nT2\tcell_type 13 20\tT cells\n")
    (example,) = jnlpba.read_part(tmp_path, "train")
    assert (example.group, [(m.text, m.type) for m in example.document.mentions]) == ("7", [("IL-2 gene", "gene")])


def test_training_loses_what_recurs_in_a_test_set():
    def examples(**texts):
        return [Example(Document.from_text(text, id), "", frozenset(), id) for id, text in texts.items()]

    title, sentence = "A long and telling title about one thing, and about another", "Some sentence " * 4
    tests = examples(a=f"{title}\nFirst. {sentence}", b="Short.", c=title[::-1])
    training = examples(
        a="The same identifier.",
        renumbered=f"{title.upper().replace(',', ' ,')}.\nMore.",
        quoted=sentence,
        quoting=f"Title\nIt says: {title[::-1]}",
        short="Short.",
        similar=title[:-7] + "something else",
    )
    assert [example.group for example in apart_from(training, tests)] == ["short", "similar"]


@pytest.mark.filterwarnings("ignore:.*mended")
def test_the_real_corpora_have_their_published_sizes(data):
    parts = [("bc2gm", "train"), ("bc2gm", "test"), ("jnlpba", "test")]
    assert [sum(len(e.document.mentions) for e in read_part(data, *part)) for part in parts] == [18265, 6331, 6241]
    training, _ = default_examples(data)
    assert {e.document.id for e in read_part(data, "bc5cdr", "test")}.isdisjoint(e.document.id for e in training)
    assert not [m for e in training for m in e.document.mentions if (m.type, m.text) == ("organism", "patients")]
