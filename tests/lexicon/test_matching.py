import random

import ahocorasick
import pytest

from ontofilter.document import Document
from ontofilter.lexicon.candidates import distinct, offsets_of
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.interrupted import GAP
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.phrases import IDENTICAL
from ontofilter.lexicon.propose import propose
from ontofilter.results import candidate_columns
from ontofilter.text.normal import GREEK_LETTERS, GREEK_NAMES
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary


def lexicon_of(*names, type="term"):
    concepts = [Concept(name, name, type, "test") if isinstance(name, str) else name for name in names]
    return Lexicon([(Role.DICTIONARY, Index.of(concepts))])


def candidates(lexicon, *texts):
    documents = [Document.from_text(text) for text in texts]
    tokens = Tokens(documents, Vocabulary())
    found = distinct(propose(tokens, lexicon).candidates, len(lexicon.types))
    return [document.mentions for document in candidate_columns(documents, tokens, lexicon, found).to_documents()]


@pytest.mark.parametrize(
    ("names", "text", "spans"),
    [
        ("insulin", "İzmir cohort: insulin", [(14, 21)]),
        ("asthma", "Fever.\r\nAsthma.", [(8, 14)]),
        ("bone marrow", "in bone\nmarrow", [(3, 14)]),
        ("bone marrow", "bone\n\nmarrow, bone. Marrow", []),
        ("SRC-1", "SRC 1, SRC1, src-1", [(0, 5), (7, 11), (13, 18)]),
        ("protein kinase C delta", "protein kinase C-ε", []),
        ("TNF-alpha|NF-kappa B", "TNFα, TNFalpha, NF-κB, NFkappaB", [(0, 4), (6, 14), (16, 21), (23, 31)]),
        ("TNFalpha|NFkappaB", "TNF α, NF-kappa B", [(0, 5), (7, 17)]),
        ("VEGFA|CaMK II", "VEGF-A, VEGF, CaMKII", [(0, 6), (14, 20)]),
        ("HSV-1|beta-catenin", "HSV\u20101 and ß-catenin", [(0, 5), (10, 19)]),
        ("Behçet disease", "Behcet disease", [(0, 14)]),
        ("Behçet disease", "Behc\u0327et disease", [(0, 15)]),
        ("Herceptin", "Herceptin™ was given", [(0, 9)]),
        ("Barr", "Guillain-Barré syndrome", []),
        ("JAK2|STAT3", "JAK2/STAT3-driven", [(0, 4), (5, 10)]),
        ("recurrent ear infections", "a recurrent ear infection", [(2, 25)]),
        (
            "lipase|virus|cyst|mitochondrion",
            "lipases, viruses, cysts, mitochondria",
            [(0, 7), (9, 16), (18, 23), (25, 37)],
        ),
        ("WAS", "WAS was sequenced. Was it?", [(0, 3)]),
        ("INA|Cd", "in a CD", []),
        ("ER|aid", "ERs, ERS, AIDS", [(0, 3)]),
        ("BRCA|vitamin A", "BRCA1 and a vitamin", []),
        ("animal", "Animal models", [(0, 6)]),
        ("Ca2+|Na+|Cl-", "Ca2+ and Na+ flux, Cl- and Cl", [(0, 4), (9, 12), (19, 22)]),
        ("poly(A)|(R)-lactate", "poly(A) and (R)-lactate", [(0, 7), (12, 23)]),
        ("stem cell|cell cycle arrest", "stem cell cycle arrest", [(0, 9), (5, 22)]),
        ("Salmonella enterica subsp. arizonae", "Salmonella enterica subsp. arizonae", [(0, 35)]),
        ("kidney|mammal|tumor|edema", "renal mammalian tumours oedema", [(0, 5), (6, 15), (16, 23), (24, 30)]),
        ("Alzheimer disease", "Alzheimer’s disease", [(0, 19)]),
        ("A. major|E. coli", "a major strain of E coli", [(18, 24)]),
        ("OR1-8|Kv1.2", "OR 1.8, Kv 1.2", [(8, 14)]),
        ("amitriptyline", "amitryptiline", [(0, 13)]),
    ],
)
def test_matching(names, text, spans):
    assert [(m.start, m.end) for m in candidates(lexicon_of(*names.split("|")), text)[0]] == spans


def test_a_greek_letter_matches_its_name_and_no_other():
    spelled, written = ([f"protein kinase C-{x}" for x in letters] for letters in (GREEK_NAMES, GREEK_LETTERS))
    for names, texts in ((spelled, written), (written, spelled)):
        assert [[m.id for m in found] for found in candidates(lexicon_of(*names), *texts)] == [[name] for name in names]


def test_word_order_and_coordination():
    lexicon = lexicon_of("heart development", "T cell", "B cell", "cyclin A", "cyclin B")
    text = "development of the heart; T and B cells; cyclin A or B"
    found = {(" ".join(text[a:b] for a, b in m.parts), m.id) for m in candidates(lexicon, text)[0]}
    assert found >= {("development of the heart", "heart development"), ("T cells", "T cell"), ("cyclin B", "cyclin B")}


def test_a_short_form_takes_its_long_forms_concept_in_that_document_only():
    lexicon = lexicon_of(
        "heart failure", Concept("fluoride", "hydrogen fluoride", "chemical", "test", [("HF", Scope.EXACT)])
    )
    defined, other = candidates(lexicon, "heart failure (HF) worsened. HF was fatal.", "HF etches glass.")
    assert [m.id for m in defined] == ["heart failure"] * 3
    assert [m.id for m in other] == ["fluoride"]


def test_a_short_form_may_be_part_of_a_name():
    text = "Embryonic stem (ES) cells grew. ES cells and mouse ES lines died."
    [found] = candidates(lexicon_of("embryonic stem cell", "mouse embryonic stem"), text)
    assert [" ".join(text[a:b] for a, b in m.parts) for m in found] == [
        "Embryonic stem (ES) cells",
        "Embryonic stem cells",
        "ES cells",
        "mouse ES",
    ]


def test_a_learned_name_keeps_its_gap():
    name = Concept("GO:1", f"differentiation of {GAP} cells", "process", "learned")
    text = "differentiation of neural stem cells, not differentiation of. Cells"
    [[found]] = candidates(Lexicon([(Role.LEARNED, Index.of([name]))]), text)
    assert [text[a:b] for a, b in found.parts] == ["differentiation of", "cells"]


def test_an_unknown_long_form_is_no_veto():
    [found] = candidates(lexicon_of("LRRK2"), "leucine-rich repeat kinase 2 (LRRK2) is mutated. LRRK2 is large.")
    assert [m.text for m in found] == ["LRRK2", "LRRK2"]


def test_a_genus_is_abbreviated_after_its_full_name():
    lexicon = lexicon_of("Brassica napus", type="organism")
    named, unnamed = candidates(lexicon, "Brassica napus grew. B. napus died.", "B. napus died.")
    assert ([m.text for m in named], unnamed) == (["Brassica napus", "B. napus"], [])


def test_an_abbreviated_species_takes_the_genus_that_its_document_names():
    lexicon = lexicon_of(
        "Neisseria", "Neisseria dentiae", "Nocardia dentiae", "Aedes", "Aedes aegypti", type="organism"
    )
    [found] = candidates(lexicon, "Neisseria and Aedes: N. dentiae was not in Ae. aegypti.")
    assert [m.id for m in found][2:] == ["Neisseria dentiae", "Aedes aegypti"]


def test_identifiers_retired_and_cross_referenced():
    lexicon = lexicon_of(Concept("A:1", "gout", "disease", "test", xrefs=["MESH:1"], retired_ids=["A:0"]))
    assert [lexicon.equivalents(id) for id in ("A:1", "A:0", "MESH:1", "A:2")] == [["A:1"]] * 3 + [[]]
    assert lexicon.concept("MESH:1") is None
    assert [entry.label.id for entry in lexicon.lookup("Gout")] == ["A:1"]


@pytest.mark.parametrize("seed", range(10))
def test_the_table_and_the_automaton_find_the_same_exact_names(seed):
    rng = random.Random(seed)
    words = ["kinase", "IL", "p53", "β", "cell", "Wnt", "7"]

    def phrase(size):
        return "".join(rng.choice(words) + rng.choice(" -") for _ in range(size))[:-1]

    names, text = sorted({phrase(rng.randint(1, 3)) for _ in range(30)}), phrase(300)
    tokens, lexicon = Tokens([Document.from_text(text)], Vocabulary()), lexicon_of(*names)
    matches, automaton = lexicon.match(tokens), ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for number, name in enumerate(names):
        automaton.add_word(name, number)
    automaton.make_automaton()
    expected = {(last + 1 - len(names[number]), last + 1, number) for last, number in automaton.iter(text)}
    exact = matches[matches["level"] == IDENTICAL]
    assert expected
    assert set(zip(*offsets_of(exact, tokens), exact["concept"], strict=True)) == expected


@pytest.mark.parametrize("seed", range(10))
def test_candidates_are_sorted_distinct_and_the_same_in_any_batch(seed):
    rng = random.Random(seed)
    names = ["T cell", "B cell", "cell death", "Apc", "Apc 2", "heart", "heart failure", "(R)-x", "Bos taurus", "Bos"]
    pieces = [*names, "(HF)", "HF", "HFs", "and", "of", "the", "B.", "taurus", "ApcCKO", "Apc2lox", "(", ")", "-", "é"]
    texts = ["".join(x + rng.choice(["", " ", " ", " ", "\n\n"]) for x in rng.choices(pieces, k=n)) for n in range(60)]
    lexicon = lexicon_of(*names, type="organism")
    together = candidates(lexicon, *texts)
    assert together == [candidates(lexicon, text)[0] for text in texts]
    for found in together:
        assert [(m.start, m.end) for m in found] == sorted((m.start, m.end) for m in found)
        assert len({(m.parts, m.id) for m in found}) == len(found)
