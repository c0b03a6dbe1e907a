"""Where sentences end. Only taggers and example sentences depend on it: a dictionary match may cross an end."""

import re

ABBREVIATIONS = "al vs cf sp spp ssp subsp var cv St Dr Fig Figs Ref No e.g i.e ca approx".split()
NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
# The next word has a capital or a digit, as "The", "p53" and "mRNA" do, and "coli" does not.
SENTENCE_END = re.compile(rf"""[.?!](?=["')\]]?\s+[("\[]?[a-z]{{0,3}}-?[A-Z0-9Α-ω]){NOT_ABBREVIATED}["')\]]?\s+""")


def sentence_starts(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """Where each sentence of `text[start:end]` begins, except the first."""
    return [found.end() for found in SENTENCE_END.finditer(text, start, len(text) if end is None else end)]
