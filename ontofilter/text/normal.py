"""The one normaliser for names and text: a word's forms, from the nearly exact to the very loose.

Most functions take many words at once, each ended by a line break, so that a regular expression runs only once.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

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
DERIVATION = _rules(
    (r"atic(?<=gmatic)$|atic(?<=phatic)$", ""),
    (r"ogen(?:et)?ic$", "ogenesis"),
    (r"tic(?<=lytic)$|tic(?<=poietic)$", "sis"),
)
BASE_RULES = [*SINGULAR, *AMERICAN]
LONG_GREEK = "|".join(name for name in GREEK_NAMES if len(name) > 3)
GREEK_CLASS = dict.fromkeys(GREEK_NAMES, "G")
CLASSES = _rules(("#.*", "9"), (f"(?:{LONG_GREEK})$", "G"))
SIGN_NAMES = {"+": "positive", MINUS: "negative"}
NOUNS = ADJECTIVES | SIGN_NAMES
UNUSUAL = re.compile(r"\n(?![A-Za-z]++\n)(.+)")
WORD = r"(?V1)(?<=\p{L})['’]s\b|[\p{Greek}ßµ∆]|[^\P{L}\p{Greek}ßµ][[\p{L}\p{M}]--[\p{Greek}ßµ]]*|\d+|\+"


def _rewrite(lines: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        lines = pattern.sub(replacement, lines)
    return lines


def _replace(lines: str, others: Mapping[str, str]) -> list[str]:
    words = lines.split("\n")
    return list(map(others.get, words, words))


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


def spellings(lines: str) -> str:
    return UNUSUAL.sub(lambda found: "\n" + spelling(found[1]), "\n" + lines)[1:]


def base_forms(folded: str) -> str:
    """Lower-case spellings in the singular and in American English."""
    return _rewrite("\n".join(_replace(folded, PLURALS)), BASE_RULES)


def stems(bases: str) -> str:
    """Base forms without derivation; `stems.stem_form` takes a few more endings off."""
    nouns = _rewrite("\n".join(_replace(bases, NOUNS)), DERIVATION)
    return "\n".join(Stemmer.Stemmer("english", 0).stemWords(nouns.split("\n")))


def classes(bases: str) -> str:
    """BioTagger-GM's form: any number is 9 and any Greek letter is G."""
    return _rewrite("\n".join(_replace(bases, GREEK_CLASS)), CLASSES)


@cache
def _word_finder() -> Callable[[str], list[str]]:
    import regex  # which a plain run does without

    finder: Callable[[str], list[str]] = regex.compile(WORD).findall
    return finder


@lru_cache(maxsize=1 << 16)
def loose_key(name: str) -> str:
    """What the spellings of a name share, whatever their case, punctuation and number.

    >>> loose_key("TNF-α") == loose_key("tnf alpha"), loose_key("Tumours") == loose_key("tumor")
    (True, True)
    """
    return base_forms("\n".join(map(spelling, _word_finder()(name))).lower()).replace("\n", "")
