"""Names within a word: after a prefix ("overexpression"), or where a superscript has lost its markup ("ApcCKO")."""

import re

import numpy as np

from ontofilter.arrays import Array, Record, collect, record
from ontofilter.lexicon.candidates import CANDIDATE, LEARNED, LONGEST_CUT, WITHIN_WORD, add
from ontofilter.lexicon.lexicon import NOTHING, Lexicon, Role
from ontofilter.lexicon.phrases import INFLECTED, PUNCTUATED
from ontofilter.machine import Int, compiled, helper
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, MIXED, Words, word_shape

PREFIXES = (
    "post pre peri over under extra intra inter trans hyper hypo mono poly multi anti juxta auto mis dys non sub mid"
).split()
# These search a batch of words at once, each after its line break.
PREFIXED = re.compile(
    rf"\n(?:(?:{'|'.join(PREFIXES + [prefix.title() for prefix in PREFIXES])})(?=[a-z]{{4}})"
    r"|(?:co|un|de|re)(?=[a-z]{8})|[kM](?=bp))"
)
ALLELE = re.compile(r"\n[A-Z].*?(?=(?:flox|lox|null|neo|lacZ|mut|wt|tm|tg|ex|fl)P?\n)")
SEAM = re.compile(r"(?<=\w[a-z])(?=[A-Z]\w)|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Z]{2})(?=[a-z]{3})")
REACH = 100  # characters of a word, to either side of a seam
DELTA = ord("Δ")
CUTS = record(int64="prefix seam")  # where a word's prefix ends and where it has a seam, or 0
PIECE = record(int64="start end document token side")
BEFORE_SEAM, AFTER_SEAM, AFTER_PREFIX = range(3)


def _cuts(words: Words) -> Array:
    cuts, lines = np.zeros(words.count, CUTS), "\n" + words.lines
    mixed, text = np.flatnonzero(words[word_shape]["case"] == MIXED).tolist(), words.lines.split("\n")
    cuts["seam"][mixed] = [found.start() if (found := SEAM.search(text[word])) else 0 for word in mixed]
    for field, pattern in (("prefix", PREFIXED), ("seam", ALLELE)):
        column, word, position = cuts[field], 0, 0
        for found in pattern.finditer(lines):
            word, position = word + lines.count("\n", position, found.start()), found.start()
            column[word] = len(found[0]) - 1
    return cuts


def within_words(tokens: Tokens, lexicon: Lexicon) -> Array:
    """Each side of a seam, and what follows a prefix, is matched as a text of its own."""
    pieces = collect(_cut, PIECE, len(tokens) // 16, tokens.table, tokens.vocabulary.column(_cuts))
    if not len(pieces):
        return NOTHING
    inner = tokens.pieces(pieces.view((np.int64, 5))[:, :3].copy())
    found = lexicon.match(inner, Role.DICTIONARY, Role.LEARNED)
    return collect(_at_cuts, CANDIDATE, len(found), found, inner.table, pieces, tokens.table)


@helper
def _in_word(token: Record) -> bool:
    return token.kind in (LETTERS, DIGITS, GREEK) or bool(token.initial == HYPHEN)


@helper
def _add_piece(pieces: Array, count: int, start: int, end: int, tokens: Array, token: int, side: int) -> int:
    piece = pieces[min(count, len(pieces) - 1)]
    piece.start, piece.end, piece.document, piece.token, piece.side = start, end, tokens[token].document, token, side
    return count + 1


@compiled
def _cut(pieces: Array, tokens: Array, cuts: Array) -> int:
    count = 0
    for number in range(len(tokens) - 1):
        token, cut = tokens[number], cuts[tokens[number].word]
        after_number = (tokens[number - 1].kind == DIGITS) & (token.kind == LETTERS) & (token.length > 2)
        between = token.attached & (after_number | (token.initial == DELTA))
        if cut.prefix:
            end = min(token.end, token.start + LONGEST_CUT)
            count = _add_piece(pieces, count, token.start + cut.prefix, end, tokens, number, AFTER_PREFIX)
        if not cut.seam and not between:
            continue
        first = last = number
        while tokens[first].attached and _in_word(tokens[first - 1]) and token.start - tokens[first].start < REACH:
            first -= 1
        while tokens[last + 1].attached and _in_word(tokens[last + 1]) and tokens[last].end - token.start < REACH:
            last += 1
        for seam, wanted in ((token.start + cut.seam, cut.seam > 0), (Int(token.start), between)):
            if wanted:
                count = _add_piece(pieces, count, tokens[first].start, seam, tokens, first, BEFORE_SEAM)
                count = _add_piece(pieces, count, seam, tokens[last].end, tokens, number, AFTER_SEAM)
    return count


@compiled
def _at_cuts(rows: Array, found: Array, inner: Array, pieces: Array, tokens: Array) -> int:
    """After a prefix only learned names count, and at a seam only exact ones."""
    count = 0
    for number in range(len(found)):
        row = add(rows, count, found[number])
        start, end, piece = inner[row.first].start, inner[row.last].end, pieces[inner[row.first].passage]
        at_cut = end == piece.end if piece.side == BEFORE_SEAM else start == piece.start
        learned = row.routes == LEARNED and row.level <= INFLECTED
        close = learned if piece.side == AFTER_PREFIX else row.level <= PUNCTUATED
        first = last = piece.token
        while tokens[first].end <= start:
            first += 1
        while tokens[last].end < end:
            last += 1
        before, after = start - tokens[first].start, tokens[last].end - end
        row.first, row.last, row.routes, row.cut = first, last, WITHIN_WORD, before << 8 | after
        count += at_cut and close and end - start > 1 and max(before, after) <= LONGEST_CUT
    return count
