"""The one normaliser for names and text: a word's forms, from the nearly exact to the very loose.

Each function takes many words at once, so that a regular expression runs once over all of them.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex
import Stemmer

from ontofilter.text.irregular import ADJECTIVES, PLURALS

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
).split()
GREEK_LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
MINUS = "−"  # the tokeniser's word for a dash that is a sign, as in Cl-
SPELLED = str.maketrans(
    dict(zip(GREEK_LETTERS + GREEK_LETTERS.upper(), GREEK_NAMES * 2, strict=True))
    | {"ς": "sigma", "ß": "beta", "∆": "delta", "ø": "o", "Ø": "O", "æ": "ae", "œ": "oe", "ı": "i", "ł": "l"}
)

Rules = Sequence[tuple[re.Pattern[str], str]]


def _rules(*pairs: tuple[str, str]) -> Rules:
    return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in pairs]


AMERICAN = _rules(
    (r"ae(?=\w\w)", "e"),
    (r"oe(?=\w\w|a)", "e"),
    (r"our(?<=\w{6})", "or"),
    (r"is(?<=\w{5})(?=(?:e[sdr]?|ing|ations?)$)", "iz"),
    (r"re(?<=\w\w[tb]re)(?=s?$)", "er"),
    ("sulph", "sulf"),
    ("leuc(?=o|em)", "leuk"),
)
SINGULAR = _rules(
    (r"ies(?<=\w{5})$", "y"),
    (r"es(?:(?<=[cs]hes)|(?<=sses)|(?<=\wxes)|(?<=[nrt]uses))$", ""),
    (r"s(?<=\w[^\Wsui]s)$", ""),
    (r"ae$", "a"),
)
# Latin and adjectival endings that the stemmer leaves: nucleus, nuclei and nuclear share a key.
ENDING = re.compile(r"(?<=\w{4})(?:ous|ian|us|um|on|is|ar|al|ic|[aeio]){1,3}$", re.MULTILINE)
SLIPS = _rules(("y", "i"), ("ph", "f"), (r"([b-df-hj-np-tv-z])(?=\1)", ""))
LONG_GREEK = "|".join(name for name in GREEK_NAMES if len(name) > 3)
GREEK_AT_END = re.compile(f"(?:{LONG_GREEK})$", re.MULTILINE)
GREEK_WITHIN = re.compile(
    rf"(?:{LONG_GREEK})\w{{0,3}}$", re.MULTILINE
)  # NFkappaB is a symbol, and keeps the key of NF-kappa B
SIGN_NAMES = {"+": "positive", MINUS: "negative"}
WORD = regex.compile(
    r"(?<=\p{L})['’]s\b|[\p{Greek}ßµ∆]|[^\P{L}\p{Greek}ßµ][[\p{L}\p{M}]--[\p{Greek}ßµ]]*|\d+|\+", regex.V1
)


def _rewrite(words: Sequence[str], rules: Rules) -> list[str]:
    text = "\n".join(words)
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text.split("\n")[: len(words)]


def spelling(word: str) -> str:
    """The word without accents and with Greek spelled out, in its own case. Punctuation is empty; signs are not."""
    if not word.isascii():
        if unicodedata.category(word[0]) == "So":
            return ""  # such as ™, which would decompose to letters
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if unicodedata.category(c) not in ("Mn", "Cf"))
        word = word.translate(SPELLED)
    if word.isdigit():
        return f"#{word}"  # keeps 1,2 apart from 12
    return word if word.isalnum() or word in SIGN_NAMES else ""


def base_forms(folded: Sequence[str]) -> list[str]:
    """Lower-case spellings in the singular and in American English."""
    return _rewrite([PLURALS.get(word, word) for word in folded], [*SINGULAR, *AMERICAN])


def stems(bases: Sequence[str]) -> list[str]:
    """Base forms without derivation, and long ones also without the commonest slips of spelling."""
    nouns = [ADJECTIVES.get(word) or SIGN_NAMES.get(word, word) for word in bases]
    stemmed = _rewrite(Stemmer.Stemmer("english", 0).stemWords(nouns), [(ENDING, "")])
    forgiving = _rewrite(stemmed, SLIPS)
    greek = _rewrite(bases, [(GREEK_WITHIN, "")])
    return [
        word if word != without_greek else stem if len(stem) < 6 else forgiven
        for word, without_greek, stem, forgiven in zip(bases, greek, stemmed, forgiving, strict=True)
    ]


def classes(bases: Sequence[str]) -> list[str]:
    """BioTagger-GM's form: any number is 9 and any Greek letter is G."""
    greek = set(GREEK_NAMES)
    words = ["9" if word[:1] == "#" else "G" if word in greek else word for word in bases]
    return _rewrite(words, [(GREEK_AT_END, "G")])


@lru_cache(maxsize=1 << 16)
def loose_key(name: str) -> str:
    """What the spellings of a name share, whatever their case, punctuation and number.

    >>> loose_key("TNF-α") == loose_key("tnf alpha"), loose_key("Tumours") == loose_key("tumor")
    (True, True)
    """
    return "".join(base_forms([spelling(word).lower() for word in WORD.findall(name)]))
