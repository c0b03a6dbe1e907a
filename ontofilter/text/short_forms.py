"""Short forms that a document defines, after Schwartz and Hearst (Pacific Symposium on Biocomputing, 2003)."""

import numpy as np

from ontofilter.arrays import Array, Record, collect, record
from ontofilter.machine import compiled, helper
from ontofilter.text.hashing import BASE, Key, hash_slice, mix
from ontofilter.text.numbering import empty_slots, enter, number_of
from ontofilter.text.tokens import CLOSING, HYPHEN, MINUS_SIGN, OPENING, PRIME, SMALL_S, Tokens, inside_word
from ontofilter.text.vocabulary import CAPITALISED, DIGITS, LOWER, PUNCTUATION, SIGN, UPPER

DEFINITION = record(int32="short_first short_last long_first long_last")
USE = record(int32="last definition")
LONGEST_SHORT_FORM, LONGEST_INSIDE, REACH = 10, 100, 150  # characters
LEFT, RIGHT, COMMA, SEMICOLON, PERIOD = map(ord, "(),;.")
WITHIN_SHORT_FORM = (*map(ord, "/+.&_"), HYPHEN, MINUS_SIGN, PRIME)
CLAUSE_ENDS, SENTENCE_ENDS = (*map(ord, ";:"), *OPENING, *CLOSING), tuple(map(ord, ".?!"))
# Latin, Greek and Cyrillic letters and digits in lower case, and 0 for other characters.
FOLDED = np.array([ord(chr(code).lower()[0]) * chr(code).isalnum() for code in range(0x500)], np.uint16)


class ShortForms:
    """`uses` has a row for each token: the longest short form that begins there, or definition -1."""

    def __init__(self, tokens: Tokens) -> None:
        self.definitions = collect(_define, DEFINITION, len(tokens) // 50, tokens.table, tokens.codes)
        self.uses = np.full(2 * len(tokens.table), -1, np.int32).view(USE)
        if len(self.definitions):
            slots, openings = empty_slots(2 * len(self.definitions)), np.zeros(len(tokens.documents), np.uint64)
            _find_uses(self.uses, tokens.table, tokens.codes, self.definitions, slots, openings)


@helper
def definition_of(uses: Array, span: Record) -> int:
    """The number of the definition that a span uses, or -1."""
    return int(uses[span.first].definition) if uses[span.first].last == span.last and not span.cut else -1


@compiled
def _define(definitions: Array, tokens: Array, codes: Array) -> int:
    """Where "long form (LF)" or "LF (long form)" stands."""
    count = 0
    for bracket in range(1, len(tokens)):
        if tokens[bracket].initial != LEFT or tokens[bracket].attached:
            continue
        inside = bracket + 1, _end_of_inside(tokens, bracket)
        if inside[1] < inside[0] or tokens[bracket - 1].block != tokens[bracket].block:
            continue
        if _could_be_short(tokens, *inside):
            short, long = inside, (_long_form_start(tokens, codes, *inside, bracket - 1), bracket - 1)
        else:
            word = bracket - 1
            while tokens[word].attached and word > bracket - LONGEST_SHORT_FORM - 2:
                word -= 1
            short, long = (word, bracket - 1), inside
            if not _has_inner_capital(tokens, *short) or not _could_be_short(tokens, *short):
                continue
            if _long_form_start(tokens, codes, *short, inside[1]) != inside[0]:
                continue
        if long[0] >= 0:
            found = definitions[min(count, len(definitions) - 1)]
            found.short_first, found.short_last, found.long_first, found.long_last = *short, *long
            count += 1
    return count


@helper
def _end_of_inside(tokens: Array, bracket: int) -> int:
    """The last token before the closing bracket, or before a remark such as "; 95% CI"; or -1."""
    last, token, limit = -1, bracket + 1, tokens[bracket].end + LONGEST_INSIDE
    while tokens[token].block == tokens[bracket].block and tokens[token].start <= limit:
        if tokens[token].initial == RIGHT:
            return last if last >= 0 else token - 1
        if tokens[token].initial == LEFT:
            break
        if last < 0 and tokens[token].initial in (COMMA, SEMICOLON) and not tokens[token + 1].attached:
            last, limit = token - 1, tokens[token].end + LONGEST_INSIDE
        token += 1
    return -1


@helper
def _could_be_short(tokens: Array, first: int, last: int) -> bool:
    size, spaces, has_letter = tokens[last].end - tokens[first].start, 0, False
    if not 2 <= size <= LONGEST_SHORT_FORM or tokens[first].kind in (PUNCTUATION, SIGN):
        return False
    for token in range(first, last + 1):
        spaces += token > first and not tokens[token].attached
        has_letter |= not spaces and tokens[token].kind not in (PUNCTUATION, DIGITS, SIGN)
        if tokens[token].kind == PUNCTUATION and tokens[token].initial not in WITHIN_SHORT_FORM:
            return False
    is_numeral = size == 2 and first == last and tokens[first].case == LOWER  # such as (iv), a number or a route
    return has_letter and spaces <= 1 and not is_numeral


@helper
def _has_inner_capital(tokens: Array, first: int, last: int) -> bool:
    found = False
    for token in range(first, last + 1):
        found |= tokens[token].case > CAPITALISED and tokens[token].end - tokens[token].start > 1
    return found


@helper
def _folded(codes: Array, position: int) -> int:
    return int(FOLDED[codes[position]]) if codes[position] < len(FOLDED) else 0


@helper
def _long_form_start(tokens: Array, codes: Array, first: int, last: int, end: int) -> int:
    """The first token of the shortest phrase up to `end` that holds a short form's characters, the first of them
    opening a word; or -1. Initials go first: "systemic sclerosis (SS)" is both words."""
    start, reach = tokens[first].start, tokens[end].end - REACH
    for initials_only in (True, False):
        token, position, wanted = end, tokens[end].end, tokens[last].end - 1
        while wanted >= start and position > reach:
            if not _folded(codes, wanted):
                wanted -= 1
                continue
            position -= 1
            token -= position < tokens[token].start
            if tokens[token].block != tokens[end].block:
                break
            position = min(position, tokens[token].end - 1)
            opens, same = position == tokens[token].start, _folded(codes, position) == _folded(codes, wanted)
            if initials_only and opens and not tokens[token].attached:
                if not same:
                    break
                wanted -= 1
            elif not initials_only and same and (wanted > start or (opens and not inside_word(tokens, token))):
                wanted -= 1
        if wanted < start:
            return token if _is_plausible(tokens, codes, first, last, token, end) else -1
    return -1


@helper
def _is_plausible(tokens: Array, codes: Array, first: int, last: int, begin: int, end: int) -> bool:
    size, words, depth = tokens[last].end - tokens[first].start, 1, 0
    short, word_start = hash_slice(codes, tokens[first].start, tokens[last].end), tokens[begin].start
    for token in range(begin, end + 1):
        own, following = tokens[token], tokens[token + 1]
        depth += int(own.initial in OPENING) - int(own.initial in CLOSING)
        if (depth < 0 and token > begin + 1) or (token > begin and not own.attached and own.initial in OPENING):
            return False
        depth = max(depth, 0)  # (R)-x begins within its brackets
        if token == end or not following.attached:
            if own.end - word_start == size and hash_slice(codes, word_start, own.end) == short:
                return False
            abbreviated = own.initial == PERIOD and (following.case == LOWER or own.end - word_start <= 3)
            if token < end and (own.initial in CLAUSE_ENDS or (own.initial in SENTENCE_ENDS and not abbreviated)):
                return False
            words, word_start = words + (token < end), following.start
    return bool(tokens[end].end - tokens[begin].start > size) and words <= min(size + 5, size * 2)


@helper
def _opening(codes: Array, start: int) -> Key:
    """One of 64 bits, by a word's first two characters."""
    return Key(1) << Key((codes[start] * 7 + codes[start + 1]) & 63)


@compiled
def _find_uses(uses: Array, tokens: Array, codes: Array, definitions: Array, slots: Array, openings: Array) -> None:
    """As whole words in their own document, in the singular or plural. Of equal short forms, the first counts."""
    for other_number in (False, True):
        for number in range(len(definitions)):
            first, last = tokens[definitions[number].short_first], tokens[definitions[number].short_last]
            key = hash_slice(codes, first.start, last.end)
            if other_number and codes[last.end - 1] == SMALL_S and last.case > UPPER and last.end - first.start > 2:
                key = hash_slice(codes, first.start, last.end - 1)
            elif other_number:
                key = key * BASE + Key(SMALL_S)
            enter(slots, mix(key, first.document), number)
            openings[first.document] |= _opening(codes, first.start)
    for token in range(len(tokens) - 1):
        start, document = tokens[token].start, tokens[token].document
        if openings[document] & _opening(codes, start) and not inside_word(tokens, token):
            end = token
            while tokens[end].block == tokens[token].block and tokens[end].end - start <= LONGEST_SHORT_FORM + 1:
                number = number_of(slots, mix(hash_slice(codes, start, tokens[end].end), document))
                if number >= 0 and not inside_word(tokens, end + 1):
                    uses[token].last, uses[token].definition = end, number
                end += 1
