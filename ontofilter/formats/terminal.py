"""A table for people to read, a document at a time."""

from ontofilter.document import Document

WIDEST = 40
_HEADER = ("start", "end", "text", "type", "id")


def render(document: Document) -> str:
    title = next((document.text[p.start : p.end] for p in document.passages[:1] if p.kind == "title"), "")
    heading = f"{_shown(document.id, 100)}  {_shown(title, 100)}".rstrip()
    if not document.mentions:
        return f"{heading}\n  no mentions\n"
    rows = [
        (
            str(m.start),
            str(m.end),
            *map(_shown, (m.text, m.type, m.id)),
            ", ".join(f"{kind} {vote:.2f}" for kind, vote in m.votes.items()) if m.votes else _shown(m.name),
            "" if m.score is None else f"{m.score:.2f}",
        )
        for m in document.mentions
    ]
    described = "taggers" if document.mentions[0].votes else "name"
    rows.insert(0, (*_HEADER, described, "score" if any(row[-1] for row in rows) else ""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pattern = "".join(f"  {{:{side}{max(width, 1)}}}" for side, width in zip(">><<<<>", widths, strict=True))
    return "\n".join([heading, *(pattern.format(*row).rstrip() for row in rows)]) + "\n"


def _shown(text: str | None, widest: int = WIDEST) -> str:
    """Shortened, and without the control characters that a terminal would obey."""
    text = "-" if text is None else text if len(text) <= widest else text[: widest - 1] + "…"
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
