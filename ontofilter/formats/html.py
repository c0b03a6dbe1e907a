"""A document with its mentions coloured by type, as a page or for a notebook. It needs no script and no network."""

import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import groupby, pairwise

from ontofilter.document import TYPES, Document, Mention, Span

HUES = dict(zip(TYPES, (215, 135, 0, 42, 285, 320, 22, 175, 255, 80, 195), strict=True))
STYLE = """<style>
.ontofilter{font:16px/1.9 system-ui,sans-serif;max-width:52em;margin:0 auto 3em;overflow-wrap:anywhere}
.ontofilter h2{font-size:1.4em;line-height:1.6}.ontofilter h3{font-size:1.1em}
.ontofilter p{white-space:pre-line;margin:.7em 0}
.ontofilter .caption,.ontofilter .table{font-size:.88em;padding-left:1em;border-left:3px solid #8884}
.ontofilter .cell{display:inline-block;margin:0 1.2em 0 0}
.ontofilter header,.ontofilter small,.ontofilter table,.ontofilter summary{font-size:.82em}
.ontofilter header mark{white-space:nowrap}.ontofilter small{opacity:.65;font-weight:600}
.ontofilter mark{color:inherit;background:hsl(var(--h) 85% 58%/.25);border-bottom:2px solid hsl(var(--h) 70% 50%);
border-radius:3px;padding:1px 2px}.ontofilter mark mark{padding:0}
.ontofilter mark[title]{cursor:help}.ontofilter mark[title]:hover{background:hsl(var(--h) 85% 58%/.5)}
.ontofilter summary{cursor:pointer}.ontofilter table{border-collapse:collapse;width:100%;overflow-wrap:break-word}
.ontofilter td,.ontofilter th{text-align:left;padding:.1em .8em .1em 0;border-bottom:1px solid #8883}
</style>"""
HEADER = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Mentions</title>{STYLE}</head><body style="margin:2em 1em">
""".encode()
FOOTER = b"</body></html>\n"
_TAGS = {"title": "h2", "heading": "h3"}
_DEEPEST = 8  # marks inside each other


def fragment(document: Document) -> str:
    """HTML that can stand inside another page."""
    return STYLE + render(document)


def render(document: Document) -> str:
    counts = Counter(mention.type for mention in document.mentions)
    legend = " ".join(f"{_mark(type)}{escape(type)} {count}</mark>" for type, count in counts.most_common())
    header = f"<header><b>{escape(document.id)}</b> {legend or 'no mentions'}</header>"
    return f'<article class="ontofilter">{header}\n{"".join(_body(document))}{_concepts(document)}</article>\n'


def _body(document: Document) -> Iterator[str]:
    at_span: dict[Span, list[Mention]] = {}
    for mention in document.mentions:
        for part in mention.parts:
            at_span.setdefault(part, []).append(mention)
    spans = sorted(at_span, key=lambda span: (span[0], -span[1]))
    passages = document.passages or Document.from_text(document.text).passages
    for kind, group in groupby(passages, lambda passage: passage.kind):
        tag = "span" if kind == "table" else _TAGS.get(kind, "p")
        yield '<div class="table">' if kind == "table" else ""
        for passage in group:
            inside = spans[
                bisect_left(spans, (passage.start,), key=_start) : bisect_left(spans, (passage.end,), key=_start)
            ]
            label = f"<small>{escape(passage.label)}</small> " if passage.label and kind == "abstract" else ""
            marked = "".join(_marked(document.text, passage.start, passage.end, inside, at_span))
            yield f'<{tag} class="{"cell" if kind == "table" else escape(kind)}">{label}{marked}</{tag}>\n'
        yield "</div>" if kind == "table" else ""


def _start(span: Span) -> tuple[int]:
    return (span[0],)


def _marked(text: str, start: int, end: int, spans: list[Span], at_span: dict[Span, list[Mention]]) -> Iterator[str]:
    """Marks nest; one that outlasts the mark around it is closed there and opened again."""
    waiting, active = spans[::-1], list[Span]()
    for left, right in pairwise(sorted({start, end, *(edge for span in spans for edge in span if edge < end)})):
        kept = next((depth for depth, span in enumerate(active) if span[1] <= left), len(active))
        yield "</mark>" * (len(active) - kept)
        active = [span for span in active if span[1] > left]
        while waiting and waiting[-1][0] == left:
            active.append(waiting.pop())
        del active[_DEEPEST:]
        for span in active[kept:]:
            yield _mark(at_span[span][0].type, "\n".join(map(_description, at_span[span])))
        yield escape(text[left:right])
    yield "</mark>" * len(active)


def _description(mention: Mention) -> str:
    score = None if mention.score is None else f"score {mention.score:.2f}"
    return " · ".join(filter(None, (mention.name, mention.id, mention.type, score)))


@lru_cache(1 << 12)
def _mark(type: str, description: str = "") -> str:
    hue = HUES.get(type.lower(), zlib.crc32(type.encode()) % 360)
    return f'<mark style="--h:{hue}"' + (f' title="{escape(description)}">' if description else ">")


def _concepts(document: Document) -> str:
    groups: dict[tuple[str, str], list[Mention]] = {}
    for mention in document.mentions:
        groups.setdefault((mention.type, mention.id or mention.text), []).append(mention)
    rows = []
    for mentions in sorted(groups.values(), key=len, reverse=True):
        first, scores = mentions[0], [mention.score for mention in mentions if mention.score is not None]
        texts = escape(", ".join(dict.fromkeys(mention.text for mention in mentions)))
        rows.append(
            f"<tr><td>{_mark(first.type)}{texts}</mark><td>{escape(first.type)}<td>{escape(first.name or '')}"
            f"<td>{escape(first.id or '')}<td>{len(mentions)}<td>{f'{max(scores):.2f}' if scores else ''}\n"
        )
    header = "<tr><th>Text<th>Type<th>Concept<th>Identifier<th>Mentions<th>Best score\n"
    return f"<details open><summary>Concepts</summary><table>{header}{''.join(rows)}</table></details>" if rows else ""
