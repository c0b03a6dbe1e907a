"""A review as one HTML file that needs neither a network nor a server."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from ontofilter.decisions.identifiers import PAGES
from ontofilter.decisions.layout import HEADINGS, PAGE_DATA, VERDICTS
from ontofilter.formats.cells import CHANGES
from ontofilter.formats.html import HUES
from ontofilter.review.ranking import Review
from ontofilter.review.table import MOST_LISTED, TermTable, settings_of

SCRIPTS = ("terms", "store", "files", "filters", "list", "detail", "commands")  # one scope, in this order
WITH_PASSAGES = 20_000  # terms; those further down show their sentences, so that a huge page still opens


def write_page(review: Review, path: Path) -> None:
    folder = files(__name__)
    script = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    head, tail = (folder / "page.html").read_text("utf-8").split("<!-- data -->")
    head = head.replace("/* style */", (folder / "page.css").read_text("utf-8")).replace("SCRIPT-HASH", script_hash)
    # With no "<" in the data, no text can end its element.
    data = json.dumps(_data(review), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines([head, PAGE_DATA, data, '\n</script>\n<script type="module">', script, "</script>", tail])


def _data(review: Review) -> dict[str, Any]:
    table = TermTable(review, links=True)
    passages: dict[tuple[str, str, str], int] = {}
    quotes = [
        [
            (passages.setdefault((q.document, q.section, q.passage), len(passages)), q.start, q.end, *q.sentence())
            for q in term.quotes
        ]
        for term in review.terms[:WITH_PASSAGES]
    ]
    return {
        "id": hashlib.sha256(" ".join(term.key for term in review.terms).encode()).hexdigest()[:16],
        "fields": table.fields,
        "headings": table.headings,
        "rows": list(table),
        "alternatives": [[(a.id, a.name) for a in term.alternatives[:MOST_LISTED]] for term in review.terms],
        "quotes": quotes,
        "passages": list(passages),
        "settings": settings_of(review),
        "names": HEADINGS,
        "verdicts": VERDICTS,
        "pages": PAGES,
        "hues": HUES,
        "guarded": CHANGES.pattern.replace(r"\Z", "$"),
    }
