"""Each error in its context, beside what the other side has in that place."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention
from ontofilter.evaluation.matching import Outcome
from ontofilter.formats.cells import guard

REACH = 60  # characters on either side


class Mistake(NamedTuple):
    document: str
    start: int
    end: int
    error: str  # missed, spurious or identifier
    cause: str  # boundary or type, where the other side has a mention there
    type: str
    text: str
    gold: str
    predicted: str
    score: float | None
    context: str


def mistakes(
    examples: Sequence[Example], predicted: Sequence[Document], spans: Iterable[Outcome], concepts: Iterable[Outcome]
) -> Iterator[Mistake]:
    """The errors of spans, and the right spans with a wrong identifier, in the order of the text."""
    wrong_ids = {(o.document, o.mention.parts, o.mention.type): o.gold for o in concepts if o.kind == "missed"}
    by_document = defaultdict(list)
    for outcome in spans:
        if outcome.kind != "right":
            by_document[outcome.document].append(outcome)
        elif gold := wrong_ids.get((outcome.document, outcome.mention.parts, outcome.mention.type)):
            by_document[outcome.document].append(outcome._replace(gold=gold))
    for number, wrong in by_document.items():
        document = examples[number].document
        at = {"missed": _by_offset(predicted[number].mentions), "spurious": _by_offset(document.mentions)}
        for outcome in sorted(wrong, key=lambda outcome: outcome.mention.parts):
            mention, error, cause, rival = outcome.mention, "identifier", "", None
            if outcome.kind != "right":
                error, (cause, rival) = outcome.kind, _rival(mention, at[outcome.kind])
            gold, found = outcome.gold or rival, outcome.predicted or rival
            yield Mistake(
                *(document.id, mention.start, mention.end, error, cause, mention.type, _words(mention)),
                *(_described(gold), _described(found), found.score if found else None, _context(document, mention)),
            )


def as_table(rows: Iterable[Mistake], delimiter: str) -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerow(Mistake._fields)
    writer.writerows([guard(" ".join(cell.split())) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def _by_offset(mentions: Iterable[Mention]) -> dict[int, list[Mention]]:
    at = defaultdict(list)
    for mention in mentions:
        for offset in range(mention.start, mention.end):
            at[offset].append(mention)
    return at


def _rival(mention: Mention, at: dict[int, list[Mention]]) -> tuple[str, Mention | None]:
    near = [other for offset in range(mention.start, mention.end) for other in at.get(offset, ())]
    causes = [("boundary", other) for other in near if other.type == mention.type]
    causes += [("type", other) for other in near if other.parts == mention.parts]
    return causes[0] if causes else ("", None)


def _words(mention: Mention) -> str:
    return " ... ".join(mention.text[start - mention.start : end - mention.start] for start, end in mention.parts)


def _described(mention: Mention | None) -> str:
    return f"{_words(mention)} ({', '.join(filter(None, (mention.type, mention.id, mention.name)))})" if mention else ""


def _context(document: Document, mention: Mention) -> str:
    before = document.text[max(mention.start - REACH, 0) : mention.start]
    return f"{before}«{mention.text}»{document.text[mention.end : mention.end + REACH]}"
