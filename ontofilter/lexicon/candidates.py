"""Candidates: a record for each span and concept."""

from enum import IntFlag

import numpy as np

from ontofilter.arrays import Array, Record, joined, record
from ontofilter.machine import Int, compiled, helper
from ontofilter.text.hashing import Key, mix
from ontofilter.text.numbering import empty_slots, enter
from ontofilter.text.tokens import Tokens

LONGEST_CUT = LONGEST_GAP = 255
CANDIDATE = record(
    uint64="id",  # the concept's identifier, hashed; 0 if it has none
    int32="first last concept",  # tokens, both included; and the concept as the lexicon numbers it
    int16="type source",
    uint16="routes cut",  # for a name within a word: its first token's characters before it, times 256, and those after
    uint8="level scope gap_first gap_last",  # the tokens that a discontinuous mention leaves out, counted from `first`
)


class Route(IntFlag):
    """How a candidate was found."""

    DICTIONARY = 1
    LEARNED = 2  # a name from the training data
    SHORT_FORM = 4  # its long form names the concept
    GENUS = 8  # an abbreviated species of a genus that the document names
    REORDERED = 16  # "development of the heart"
    COORDINATED = 32  # "T [and B] cells"
    TAGGER = 64
    WITHIN_WORD = 128
    INTERRUPTED = 256  # "differentiation of [stem] cells", or "embryonic stem [(ES)] cells"
    EXPANDED = 512  # a name once its short form is written out: "DRG neurons"
    # The rest are added after the gate, as rivals for the linker.
    NAMESAKE = 1024  # the name is listed for the gene with this symbol in another species
    REWORDED = 2048  # "human BRCA1 protein"
    LONG_FORM = 4096  # its short form names the concept
    OPENING = 8192  # the name is the span's beginning
    HEAD = 16384  # or its end
    MOST = 32768  # and at least half of it


# Compiled loops know no flags.
DICTIONARY, LEARNED, SHORT_FORM, GENUS, REORDERED, COORDINATED, TAGGER, WITHIN_WORD, *_later = map(int, Route)
INTERRUPTED, EXPANDED, NAMESAKE, REWORDED, LONG_FORM, OPENING, HEAD, MOST = _later
NEAR = REWORDED | LONG_FORM | OPENING | HEAD | MOST


def candidates_of(first: Array, last: Array, **fields: Array | int) -> Array:
    """A field may be one value for all rows, and is 0 if it is left out."""
    rows = np.zeros(len(first), CANDIDATE)
    for name, values in {"first": first, "last": last, **fields}.items():
        rows[name] = values
    return rows


def offsets_of(rows: Array, tokens: Tokens) -> tuple[Array, Array]:
    """Start and end in the batch's text."""
    return tokens["start"][rows["first"]] + (rows["cut"] >> 8), tokens["end"][rows["last"]] - (rows["cut"] & 255)


@helper
def add(rows: Array, count: int, like: Record) -> Record:
    """Write a copy of a candidate as the next row of a result that `collect` gathers."""
    rows[min(count, len(rows) - 1)] = like
    return rows[min(count, len(rows) - 1)]


@helper
def move(row: Record, span: Record) -> None:
    row.first, row.last, row.cut = span.first, span.last, span.cut
    row.gap_first, row.gap_last = span.gap_first, span.gap_last


@helper
def place(row: Record) -> int:
    """What orders the spans that have one first token: by start, end and gap."""
    return int((row.cut >> 8 << 56) | (row.last - row.first << 24) | (255 - (row.cut & 255) << 16)) | int(
        row.gap_first << 8 | row.gap_last
    )


@helper
def same_span(one: Record, other: Record) -> bool:
    return bool(one.first == other.first) and place(one) == place(other)


@helper
def span_key(row: Record) -> Key:
    return mix(mix(row.first, place(row)), row.type)


def span_keys(rows: Array) -> Array:
    """One key for each span and type."""
    keys = np.empty(len(rows), np.uint64)
    _span_keys(keys, rows)
    return keys


@compiled
def _span_keys(keys: Array, rows: Array) -> None:
    for row in range(len(rows)):
        keys[row] = span_key(rows[row])


@helper
def from_token(rows: Array, token: int) -> int:
    """The first of some sorted rows that begins at a token or later."""
    low, size = Int(0), len(rows)
    while size > 1:
        low, size = low + size // 2 * (rows[low + size // 2 - 1].first < token), size - size // 2
    return int(low + (size > 0 and rows[low].first < token))


def in_order(*parts: Array) -> Array:
    """The rows of all parts in the order of the text. Those of one span stay in their order."""
    rows = joined(parts) if len(parts) > 1 else parts[0]
    return rows.take(text_order(rows))


def text_order(rows: Array) -> Array:
    order = np.empty(len(rows), np.int64)
    if len(rows):
        _order(order, rows, np.zeros(_last_start(rows) + 2, np.int32))
    return order


@compiled
def _last_start(rows: Array) -> int:
    last = 0
    for row in range(len(rows)):
        last = max(last, rows[row].first)
    return last


@compiled
def _order(order: Array, rows: Array, filled: Array) -> None:
    """A counting sort by first token, and an insertion sort of the few spans that share one."""
    for row in range(len(rows)):
        filled[rows[row].first + 1] += 1
    for token in range(1, len(filled)):
        filled[token] += filled[token - 1]
    for row in range(len(rows)):
        order[filled[rows[row].first]] = row
        filled[rows[row].first] += 1
    for position in range(1, len(rows)):
        row, free = order[position], position
        while free and (rows[order[free - 1]].first == rows[row].first) & (
            Key(place(rows[order[free - 1]])) > Key(place(rows[row]))
        ):
            order[free], free = order[free - 1], free - 1
        order[free] = row


def distinct(rows: Array, types: int, as_rivals: bool = False) -> Array:
    """Of sorted rows, the first for each span and identifier, with all its routes, and a span's rows grouped by type.

    A row without an identifier yields to the others of its type, unless all are to stay `as_rivals`, as they are.
    """
    kept = np.empty(len(rows), CANDIDATE)
    return kept[: _distinct(kept, rows, empty_slots(len(rows)), np.full(types, -1), as_rivals)]


@compiled
def _distinct(kept: Array, rows: Array, slots: Array, met: Array, as_rivals: bool) -> int:
    count = end = 0
    while end < len(rows):
        begin, end = end, end + 1
        while end < len(rows) and same_span(rows[begin], rows[end]):
            end += 1
        if end - begin == 1:
            kept[count], count = rows[begin], count + 1
            continue
        for leader in range(begin, end):
            type, linked = rows[leader].type, False
            if met[type] == begin:
                continue
            met[type] = begin
            for row in range(leader, end):
                linked |= (rows[row].type == type) & (rows[row].id != 0)
            for row in range(leader, end):
                own = rows[row]
                if own.type == type and (own.id or as_rivals or not linked):
                    number = enter(slots, mix(mix(begin, own.id), type + 1 if as_rivals or not own.id else 0), count)
                    if number == count:
                        kept[count], count = own, count + 1
                    elif not as_rivals:
                        kept[number].routes |= own.routes
    return count
