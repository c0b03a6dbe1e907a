"""What the readers share: a document from its passages, and mentions from annotations that may be slightly off."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from ontofilter.document import Document, Mention, Passage, Span
from ontofilter.formats.chunk import Report

Part = tuple[str, str, str | None]  # a passage's kind, text and label
REACH = 40  # how far from its offsets an annotation's text is looked for
IN_ORDER = attrgetter("start", "end")


def assemble(id: str, parts: Iterable[Part]) -> Document:
    """A document of the parts that have text, a line each."""
    texts, passages, start = [], [], 0
    for kind, text, label in parts:
        if text:
            texts.append(text)
            passages.append(Passage(kind, start, start + len(text), label))
            start += len(text) + 1
    return Document(id, "\n".join(texts), passages, [])


def fits(text: str, parts: Sequence[Span], quoted: str | None) -> bool:
    """Whether the spans lie in the text and hold what the annotation quotes, apart from white space."""
    if not parts or not all(0 <= start < end <= len(text) for start, end in parts):
        return False
    if not quoted:
        return True
    if len(parts) == 1:
        found = text[parts[0][0] : parts[0][1]]
        return found == quoted or found.split() == quoted.split()
    # Tools join the parts of a discontinuous annotation in many ways.
    return all(word in quoted for start, end in parts for word in text[start:end].split())


class Annotator:
    """Adds a file's annotations to a document, and counts those that disagree with its text."""

    def __init__(self, document: Document, report: Report) -> None:
        self.document, self.report = document, report
        self.drift = 0  # how far the last mended annotation was moved

    def add(
        self, parts: Sequence[Span], quoted: str | None, type: str, id: str | None, name: str | None = None
    ) -> Mention | None:
        parts = sorted(parts)
        if not fits(self.document.text, parts, quoted):
            parts = self._mend(parts, quoted or "")
            self.report.counts["mended" if parts else "lost"] += 1
            if not parts:
                return None
        mention = self.document.mention_at(parts, type, None if id in ("", "-") else id, name or None)
        self.document.mentions.append(mention)
        return mention

    def finish(self) -> Document:
        self.document.mentions.sort(key=IN_ORDER)
        return self.document

    def _mend(self, parts: list[Span], quoted: str) -> list[Span]:
        text = self.document.text
        inside = fits(text, parts, None)
        if len(parts) != 1 or not quoted:
            moved = [(start + self.drift, end + self.drift) for start, end in parts]
            return moved if fits(text, moved, quoted) else parts if inside else []
        start, end = parts[0]
        found = text[start:end] if inside else ""
        if len(found) == len(quoted) and _transliterates(found, quoted):
            return parts
        expected = min(max(start + self.drift, 0), len(text))
        first = max(expected - REACH, 0)
        window = text[first : expected + REACH + len(quoted)]
        places = [first + match.start() for match in re.finditer(re.escape(quoted), window)]
        if places:
            nearest = min(places, key=lambda place: abs(place - expected))
            self.drift = nearest - start
            return [(nearest, nearest + len(quoted))]
        return parts if _resembles(found, quoted) else []


def _transliterates(found: str, quoted: str) -> bool:
    """`TGF-b` for `TGF-β`."""
    return all(a.lower() == b.lower() or not (a + b).isascii() for a, b in zip(found, quoted, strict=True))


def _resembles(found: str, quoted: str) -> bool:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, found[:200].lower(), quoted[:200].lower()).ratio() >= 0.6
