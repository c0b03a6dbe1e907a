"""Bytes to text."""

from ontofilter.errors import InputError

ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]  # strictest first


def decode(data: bytes, name: str) -> str:
    """The text, with its line ends as they are and without a byte order mark."""
    from charset_normalizer import from_bytes

    # Chemical names and Greek letters look like noise to the library, so its ranking is turned off.
    fits = from_bytes(data, 1, 8, float("inf"), cp_isolation=ENCODINGS, preemptive_behaviour=False)
    if not fits:
        raise InputError(name, "is not text in UTF-8, UTF-16 or Windows-1252")
    return str(min(fits, key=lambda fit: ENCODINGS.index(fit.encoding)))
