"""What a decision is about: one sense of one term, whatever its spelling."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from ontofilter.text.normal import loose_key

KEY_VERSION = 1  # goes up whenever `term_key` changes
KEY = re.compile(r"v(\d+)/([^/]+)/([^/]*)/([^/]*)/([^/]*)")
PLAIN = re.compile(r"[A-Za-z0-9_:#+*.-]*")
ANY = "*"  # what a typed row leaves open


class Sense(NamedTuple):
    term: str  # a `term_key`
    type: str
    id: str  # empty for a mention that is not linked
    long_form: str  # a `term_key`, or empty

    @classmethod
    def of(cls, text: str, type: str, id: str | None, long_form: str | None) -> "Sense":
        return cls(term_key(text), type, id or "", term_key(long_form) if long_form else "")

    @classmethod
    def from_key(cls, key: str) -> "Sense | None":
        found = KEY.fullmatch(key)
        return cls(*map(unquote, found.groups()[1:])) if found else None

    @property
    def key(self) -> str:
        """The same in every run, and in plain ASCII that no spreadsheet changes."""
        parts = self if PLAIN.fullmatch("".join(self)) else [quote(part, ":#+*", errors="replace") for part in self]
        return f"v{KEY_VERSION}/{'/'.join(parts)}"

    def covers(self, other: "Sense") -> bool:
        return all(own in (ANY, theirs) for own, theirs in zip(self, other, strict=True))


@lru_cache(maxsize=1 << 17)
def term_key(text: str) -> str:
    """What the spellings of a term share. Case counts in short symbols: Cd is not CD, nor CAT a cat."""
    key = loose_key(text)
    if not key:
        return text
    if len(key) > 3 or not key.isalpha() or not text.isascii():
        return key
    letters = "".join(filter(str.isalpha, text.removesuffix("'s")))
    if len(letters) > 2:
        if letters[1:].islower():
            return key
        return letters.removesuffix("s")  # NKs
    return letters
