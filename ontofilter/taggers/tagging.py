"""What the taggers made of a batch, as signals for the filter."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from ontofilter.arrays import Array, Record, collect, record
from ontofilter.lexicon.candidates import CANDIDATE, TAGGER, add
from ontofilter.machine import compiled, helper
from ontofilter.taggers.chain import FLOOR
from ontofilter.taggers.plan import KINDS
from ontofilter.text.hashing import Key, hash_phrase, mix
from ontofilter.text.numbering import empty_slots, enter, number_of
from ontofilter.text.tokens import CLOSING, OPENING, Tokens
from ontofilter.text.vocabulary import spelled_form

WORTH_A_LOOK = 0.03  # mean probability
THRESHOLDS = np.array([kind.threshold for kind in KINDS.values()])
POOLED = record(int32="first last type", float32="confidence votes")  # a span that any tagger considers
# Of a token, by the pooled spans of one type. A token's cells form a list, and the last of all cells stays empty.
COVERAGE = record(float32="opens closes covers best second", int32="type next")
AGREEMENT = record(
    float32="votes confidence log_odds document_confidence"
    " start end least_inside most_inside runs_left runs_right rival other_type"
)
FEATURES = (*(f"{kind}_{signal}" for signal in ("confidence", "vote") for kind in KINDS), *(AGREEMENT.names or ()))


class Tagging:
    """`lattice` has every plausible span of each tagger. `taggers` lists their types and kinds."""

    def __init__(self, tokens: Tokens, types: Sequence[str], taggers: Sequence[tuple[str, str]], lattice: Array):
        self.tokens, self.types, self.lattice = tokens, tuple(types), lattice
        self.type_of, self.kind_of, self.voters = _numbered(self.types, tuple(taggers))
        # The last row of each, all zeros, answers for the spans that no tagger considers.
        self._pool, self._slots = np.zeros(len(lattice) + 1, POOLED), empty_slots(len(lattice))
        self._beliefs = np.zeros((len(self._pool), len(KINDS)), np.float32)
        self._size = _pool(self._pool, self._beliefs, self._slots, lattice, self.type_of, self.kind_of, self.voters)

    def proposals(self, unlinked: Array) -> Array:
        """The spans that any tagger reports or that have some chance, and whose brackets close. Each is like the
        `unlinked` row of its type."""
        return collect(_propose, CANDIDATE, self._size, self._pool[: self._size], self.tokens.table, unlinked)

    def features(self, spans: Array) -> Array:
        """A row of FEATURES for each candidate's span and type, whoever proposed it."""
        tokens, pool = self.tokens, self._pool[: self._size]
        values, agreement = np.empty((len(spans), len(FEATURES)), np.float32), np.empty(len(spans), AGREEMENT)
        _own_signals(values, agreement, spans, self._pool, self._beliefs, self._slots)
        names = tokens.table, tokens.vocabulary.column(spelled_form), empty_slots(len(pool))
        _namesakes(agreement, spans, pool, *names, np.zeros(len(pool) + 1, np.float32))
        cells = np.zeros(int((pool["last"] - pool["first"]).sum()) + len(pool) + 1, COVERAGE)
        _surroundings(agreement, spans, pool, np.full(len(tokens), -1, np.int32), cells)
        values[:, 2 * len(KINDS) :] = agreement.view((np.float32, len(FEATURES) - 2 * len(KINDS)))
        return values


@cache
def _numbered(types: tuple[str, ...], taggers: tuple[tuple[str, str], ...]) -> tuple[Array, Array, Array]:
    """Each tagger's type and kind, and how many taggers each type has."""
    type_of = np.array([types.index(type) for type, _ in taggers], np.int64)
    kind_of = np.array([list(KINDS).index(kind) for _, kind in taggers], np.int64)
    return type_of, kind_of, np.bincount(type_of, minlength=len(types))


@helper
def _span(span: Record, type: int) -> Key:
    return mix(mix(span.first, span.last), type)


@compiled
def _pool(pool: Array, beliefs: Array, slots: Array, lattice: Array, types: Array, kinds: Array, voters: Array) -> int:
    size = 0
    for number in range(len(lattice)):
        span, type, kind = lattice[number], types[lattice[number].tagger], kinds[lattice[number].tagger]
        row = enter(slots, _span(span, type), size)
        pooled, size = pool[row], size + (row == size)
        pooled.first, pooled.last, pooled.type, beliefs[row, kind] = span.first, span.last, type, span.confidence
        pooled.confidence += span.confidence / voters[type]
        pooled.votes += (span.confidence >= THRESHOLDS[kind]) / voters[type]
    return size


@compiled
def _propose(rows: Array, pool: Array, tokens: Array, unlinked: Array) -> int:
    count = 0
    for number in range(len(pool)):
        span = pool[number]
        if span.type < len(unlinked) and (span.votes > 0 or span.confidence >= WORTH_A_LOOK):
            row, depth = add(rows, count, unlinked[span.type]), 0
            for token in range(span.first, span.last + 1):
                depth += int(tokens[token].initial in OPENING) - int(tokens[token].initial in CLOSING)
            row.first, row.last, row.routes = span.first, span.last, TAGGER
            count += row.concept >= 0 and depth == 0
    return count


@compiled
def _own_signals(values: Array, agreement: Array, spans: Array, pool: Array, beliefs: Array, slots: Array) -> None:
    for span in range(len(spans)):
        row, own = number_of(slots, _span(spans[span], spans[span].type)), agreement[span]
        for kind in range(len(THRESHOLDS)):
            values[span, kind] = beliefs[row, kind]
            values[span, len(THRESHOLDS) + kind] = beliefs[row, kind] >= THRESHOLDS[kind]
        own.votes, own.confidence = pool[row].votes, pool[row].confidence
        own.log_odds = math.log((own.confidence + FLOOR / 2) / (1 + FLOOR - own.confidence))


@helper
def _name(span: Record, tokens: Array, spelled: Array) -> Key:
    return mix(mix(hash_phrase(spelled, tokens, span.first, span.last), tokens[span.first].document), span.type)


@compiled
def _namesakes(out: Array, spans: Array, pool: Array, tokens: Array, spelled: Array, slots: Array, best: Array) -> None:
    for row in range(len(pool)):
        name = enter(slots, _name(pool[row], tokens, spelled), row)
        best[name] = max(best[name], pool[row].confidence)
    for span in range(len(spans)):
        out[span].document_confidence = best[number_of(slots, _name(spans[span], tokens, spelled))]


@helper
def _cell(cells: Array, first_cell: Array, token: int, type: int) -> int:
    cell = first_cell[token]
    while cell >= 0 and cells[cell].type != type:
        cell = cells[cell].next
    return int(cell)


@compiled
def _surroundings(out: Array, spans: Array, pool: Array, first_cell: Array, cells: Array) -> None:
    used = 0
    for row in range(len(pool)):
        span = pool[row]
        for token in range(span.first, span.last + 1):
            if _cell(cells, first_cell, token, span.type) < 0:
                cells[used].type, cells[used].next = span.type, first_cell[token]
                first_cell[token], used = used, used + 1
            cell = cells[_cell(cells, first_cell, token, span.type)]
            cell.opens += span.confidence * (token == span.first)
            cell.closes += span.confidence * (token == span.last)
            cell.covers += span.confidence
            cell.best, cell.second = max(cell.best, span.confidence), max(cell.second, min(cell.best, span.confidence))
    for row in range(len(spans)):
        span, own = spans[row], out[row]
        own.least_inside, own.most_inside, own.rival, own.other_type = 1, 0, 0, 0
        for token in range(span.first, span.last + 1):
            cell, other = cells[_cell(cells, first_cell, token, span.type)], first_cell[token]
            own.least_inside, own.most_inside = min(own.least_inside, cell.covers), max(own.most_inside, cell.covers)
            own.rival = max(own.rival, cell.second if cell.best == own.confidence else cell.best)
            if token == span.first:
                own.start, own.runs_left = cell.opens, cell.covers - cell.opens
            own.end, own.runs_right = cell.closes, cell.covers - cell.closes
            while other >= 0:
                own.other_type = max(own.other_type, cells[other].covers * (cells[other].type != span.type))
                other = cells[other].next
