"""The columns and words of a review file, which its writers and its reader share."""

from typing import Literal

Verdict = Literal["accept", "reject"]

# For each field, its heading and then other names that are understood.
HEADINGS = {
    "decision": ["decision", "verdict", "ï»¿decision"],  # the last with a byte order mark that was misread
    "corrected": ["corrected identifier", "corrected id", "correction"],
    "note": ["note", "notes"],
    "document": ["document"],
    "term": ["term", "text"],
    "long_form": ["long form"],
    "name": ["preferred name", "name"],
    "type": ["type"],
    "id": ["identifier", "id"],
    "score": ["score"],
    "documents": ["documents"],
    "kept": ["mentions kept"],
    "dropped": ["mentions dropped"],
    "example_1": ["example 1"],
    "example_2": ["example 2"],
    "example_3": ["example 3"],
    "alternatives": ["alternatives"],
    "variants": ["variants"],
    "link": ["link"],
    "key": ["key"],
}
EXAMPLES = ("example_1", "example_2", "example_3")
SHEETS = ("Terms", "Concepts", "Settings")
PAGE_DATA = '<script id="review-data" type="application/json">'  # a page holds its table on the rest of this line

VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(["accept", "accepted", "a", "yes", "y", "ok", "keep", "true", "1", "add", "added", "✓"], "accept"),
    **dict.fromkeys(["reject", "rejected", "r", "no", "n", "drop", "remove", "false", "0", "✗"], "reject"),
}
