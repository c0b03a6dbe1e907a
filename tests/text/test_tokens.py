import random

import numpy as np
import pytest

from ontofilter.document import Document, Passage
from ontofilter.text.hashing import hash_strings
from ontofilter.text.key_table import KeyTable
from ontofilter.text.normal import GREEK_LETTERS, GREEK_NAMES, loose_key
from ontofilter.text.numbering import Numbering
from ontofilter.text.sentences import sentence_starts
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary, base_form

ALPHABET = "abAB12 \n\r\t-‐−+().,'’sαΔİßé\u0327²™𝛼😀\u00a0\u00ad"


def tokenise(*texts):
    return Tokens([Document.from_text(text) for text in texts], Vocabulary())


def words(tokens):
    every = np.arange(len(tokens))
    return tokens.strings(every, every)


def test_tokens_are_letters_digits_greek_and_marks():
    assert words(tokenise("IL-1β and Crohn's (p53)")) == [
        "IL",
        "-",
        "1",
        "β",
        "and",
        "Crohn",
        "'s",
        "(",
        "p",
        "53",
        ")",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_tokens_cover_all_but_space_in_order(seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices(ALPHABET, k=rng.randrange(60))) for _ in range(4)]
    tokens = tokenise(*texts)
    assert "".join(words(tokens)) == "".join("".join(texts).split())
    offset = tokens.offsets[tokens["document"]]
    places = zip(tokens["document"], tokens["start"] - offset, tokens["end"] - offset, strict=True)
    assert [texts[document][start:end] for document, start, end in places] == words(tokens)


def test_blank_lines_and_passages_end_blocks():
    document = Document("1", "a\nb\r\n\r\nc d", [Passage("title", 0, 8), Passage("abstract", 9, 10)], [])
    assert Tokens([document], Vocabulary())["block"].tolist() == [1, 1, 2, 3]


def test_a_word_keeps_its_number_and_columns_as_the_vocabulary_grows():
    vocabulary = Vocabulary()
    before = Tokens([Document.from_text("cells divide")], vocabulary)
    forms = before.each(base_form)
    Tokens([Document.from_text(" ".join(map(str, range(5000))))], vocabulary).each(base_form)
    after = Tokens([Document.from_text("cells divide")], vocabulary)
    assert after["word"].tolist() == before["word"].tolist()
    assert after.each(base_form).tolist() == forms.tolist()


def test_a_table_finds_its_keys_and_no_others():
    keys = np.random.default_rng(0).integers(0, 2**63, 20_000).astype(np.uint64)
    assert KeyTable.sorting(np.zeros(1))[0].find(np.arange(2)).tolist() == [0, -1]
    table, order = KeyTable.sorting(keys[:10_000])
    assert np.append(order, -1)[table.find(keys)].tolist() == [*range(10_000)] + [-1] * 10_000


def test_keys_keep_their_numbers_as_the_numbering_grows():
    keys, numbering = np.random.default_rng(0).integers(0, 2**63, 9_000).astype(np.uint64), Numbering(4)
    numbering(keys[:3_000])
    numbers, fresh = numbering(np.tile(keys, 2))
    assert (numbers.tolist(), fresh.tolist()) == ([*range(9_000)] * 2, [*range(3_000, 9_000)])


@pytest.mark.parametrize("name", ["TNF-α", "Crohn's disease", "Ca2+ channels", "IL-1β/IL-6", "Behçet", "tumours"])
def test_the_loose_key_is_the_base_form_of_the_tokens(name):
    tokens = tokenise(name)
    assert tokens.keys(base_form, np.array([0]), np.array([len(tokens) - 1])) == hash_strings([loose_key(name)])


def test_every_greek_letter_equals_its_name():
    assert [loose_key(letter) for letter in GREEK_LETTERS] == [loose_key(name) for name in GREEK_NAMES]


def test_sentences_do_not_end_at_abbreviations():
    text = "E. coli grew (Fig. 2). p53 rose, as Lee et al. 2001 saw. The end."
    assert [text[start:].split()[0] for start in sentence_starts(text)] == ["p53", "The"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("CKD (chronic kidney disease) is common.", [("CKD", "chronic kidney disease")]),
        ("It is seen in old rats (Rostand et al., 2003) and in vitro (iv).", []),
        (
            "growth hormone (GH) opposes luteinizing hormone (LH)",
            [("GH", "growth hormone"), ("LH", "luteinizing hormone")],
        ),
        ("in systemic sclerosis (SS)", [("SS", "systemic sclerosis")]),
        ("We saw atrophy. Tremor (AT) followed.", []),
        ("leucine-rich repeat kinase 2 (LRRK2) is", [("LRRK2", "leucine-rich repeat kinase 2")]),
        ("the odds ratio (OR; 95% CI) rose", [("OR", "odds ratio")]),
        ("İİ heart failure (HF)", [("HF", "heart failure")]),
        ("heart\n\nfailure (HF)", []),
        ("in St. John's wort (SJW)", [("SJW", "St. John's wort")]),
        ("with saline (group S), or fentanyl (group F)", []),
    ],
)
def test_short_forms(text, pairs):
    tokens = tokenise("An earlier document.", text)
    found = ShortForms(tokens).definitions.view((np.int32, 4)).T
    assert list(zip(tokens.strings(*found[:2]), tokens.strings(*found[2:]), strict=True)) == pairs
