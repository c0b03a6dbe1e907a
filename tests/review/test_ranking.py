import pickle
import random
import tracemalloc

import pytest

from ontofilter.decisions.sense import Sense
from ontofilter.document import Passage
from ontofilter.errors import UsageError
from ontofilter.review import Review, rank
from ontofilter.review.sightings import sight


def test_a_row_is_one_sense_of_one_term(documents):
    terms = {term.name: term for term in rank(documents).terms}
    tnf = terms["TNF"]
    assert (tnf.text, tnf.variants, tnf.score, tnf.documents, tnf.kept) == ("TNF-α", ["TNF alpha"], 0.96, 2, 3)
    assert [other.name for other in tnf.alternatives] == ["Tnf"]
    assert (terms["Crohn disease"].text, terms["Crohn disease"].long_form) == ("CD", "Crohn's disease")
    assert (terms["celiac disease"].text, terms["celiac disease"].long_form) == ("CD", "Coeliac disease")
    assert (terms["lung"].kept, terms["lung"].dropped) == (0, 1)


@pytest.mark.parametrize(
    ("first", "second", "together"),
    [
        ("Cd", "CD", False),
        ("CAT", "cat", False),
        ("AIDS", "aids", False),
        ("ALS", "AL", False),
        ("Eye", "eyes", True),
        ("GOUT", "gout", True),
        ("NKs", "NK", True),
        ("SRC 1", "src-1", True),
        ("tumours", "Tumor", True),
        ("bone\nmarrow", "bone marrow", True),
    ],
)
def test_spellings_of_one_concept(annotated, first, second, together):
    review = rank([annotated(f"{{{first}|tnf|0.9}} or {{{second}|tnf|0.9}}")])
    assert len(review.terms) == (1 if together else 2)


def test_one_concept_is_split_by_long_forms(annotated):
    forms = ["Crohn's disease", "Crohn disease", "Crohn's Disease", "colonic disease"]
    review = rank(annotated(f"{{CD|crohn|0.9|{form}}}") for form in forms)
    assert {term.long_form: term.documents for term in review.terms} == {"Crohn's disease": 3, "colonic disease": 1}


def test_keys_are_those_of_saved_files(documents):
    """If the normaliser changes one of these, KEY_VERSION has to go up, and the old keys must still be read."""
    assert [term.key for term in rank(documents).terms] == [
        "v1/asthma/disease/MONDO:0004979/",
        "v1/tnfalpha/gene/NCBIGene:7124/",
        "v1/CD/disease/MONDO:0005011/crohndisease",
        "v1/CD/disease/MONDO:0005130/celiacdisease",
        "v1/Cd/chemical/CHEBI:22977/",
        "v1/dec#1/gene/NCBIGene:50514/",
        "v1/lung/anatomy/UBERON:0002048/",
    ]


def test_any_sense_survives_its_key():
    chance = random.Random(1)
    for _ in range(300):
        sense = Sense(*("".join(chance.choices('a/%, ;"\né肺#:', k=chance.randint(1, 6))) for _ in range(4)))
        assert sense.key.isascii() and Sense.from_key(sense.key) == sense


def test_examples_come_from_three_documents(documents):
    asthma, tnf = rank(documents).terms[:2]
    assert [quote.document for quote in asthma.quotes] == ["d1", "d2", "d3"]
    assert [quote.cell() for quote in tnf.quotes] == [
        "[d1] «TNF-α» rose in asthma.",
        "[d2] Asthma and «TNF alpha» were linked to Cd in the lungs.",
    ]


def test_an_example_from_a_huge_passage_is_short(annotated):
    [term] = rank([annotated("word " * 5000 + "{asthma|asthma|0.9}" + " more" * 5000)]).terms
    assert len(term.quotes[0].passage) < 2000
    assert len(term.quotes[0].cell()) < 450 and "word «asthma» more" in term.quotes[0].cell()


def test_orders(annotated):
    often = [annotated("{asthma|asthma|0.98} {lung|lung|0.7}") for _ in range(30)]
    documents = [*often, annotated("{TNF|tnf|0.98} {Cd|cadmium|0.55} {cancer|cancer|0.49}")]
    assert [term.text for term in rank(documents).terms] == ["asthma", "TNF", "lung", "Cd", "cancer"]
    assert [term.text for term in rank(documents, "uncertain").terms] == ["lung", "cancer", "Cd", "asthma", "TNF"]
    assert [term.text for term in rank(documents, top=2).terms] == ["asthma", "TNF"]
    with pytest.raises(UsageError, match="uncertain"):
        rank(documents, "newest")


def test_ranking_within_each_document(documents):
    review = rank(documents, per_document=True, top=1)
    assert [(term.document, term.text) for term in review.terms] == [
        ("d1", "TNF-α"),
        ("d2", "Asthma"),
        ("d3", "asthma"),
        ("d4", "asthma"),
    ]
    assert [(concept.name, concept.documents, concept.mentions) for concept in review.concepts[:2]] == [
        ("asthma", 4, 4),
        ("TNF", 2, 3),
    ]


def test_nothing_to_rank(annotated):
    assert rank([]).terms == rank([annotated("No names.")]).terms == []


def test_batches_and_workers_change_nothing(annotated):
    chance = random.Random(0)
    names = ["TNF|tnf", "Tnf|mouse_tnf", "lung|lung", "Lungs|lung", "CD|crohn", "Cd|cadmium", "Xy1|unlinked"]

    def text():
        return ". ".join(f"{{{chance.choice(names)}|{chance.random():.3f}}}" for _ in range(chance.randint(0, 6)))

    documents = [annotated(text(), f"d{number}") for number in range(60)]
    whole = rank(documents)
    assert sum(term.kept for term in whole.terms) == sum(len(document.mentions) for document in documents)
    for size in (1, 7):
        sent = [pickle.dumps(sight(documents[at : at + size])) for at in range(0, 60, size)]
        assert Review().fill(sightings for batch in sent for sightings in pickle.loads(batch)) == whole


def citation(annotated, id, title, abstract):
    document = annotated(f"{title}\n{abstract}", id)
    document.passages = [Passage("title", 0, len(title)), Passage("abstract", len(title) + 1, len(document.text))]
    return document


@pytest.mark.parametrize("size", [1, 3])
def test_the_later_version_of_a_citation_counts_once(annotated, size):
    documents = [
        citation(annotated, "7", "Draft", "{asthma|asthma|0.9} {lung|lung|0.9}"),
        citation(annotated, "7", "Final", "{asthma|asthma|0.9}"),
        citation(annotated, "8", "Other", "{asthma|asthma|0.9}"),
    ]
    review = Review().fill(each for at in range(0, 3, size) for each in sight(documents[at : at + size]))
    assert [(term.text, term.documents, term.kept) for term in review.terms] == [("asthma", 2, 2)]
    assert (review.documents, review.repeats) == (2, 1)


def test_files_share_a_citation_only_by_number_and_title(annotated):
    titles = ["First", "Second", "Third", "First"]
    files = [sight([citation(annotated, "1", t, "{lung|lung|0.9}")], sources=[str(n)]) for n, t in enumerate(titles)]
    assert Review().fill(batch for file in files for batch in file).terms[0].documents == 3


def test_memory_does_not_grow_with_mentions(documents):
    def peak(batches):
        tracemalloc.start()
        Review().fill(sightings for _ in range(batches) for sightings in sight(documents * 10))
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < peak(20) + 100_000
