"""Names that the text abbreviates, puts in another order, or shares out over a coordination."""

import numpy as np

from ontofilter.arrays import Array, Record, collect
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import CANDIDATE, COORDINATED, GENUS, LONGEST_GAP, REORDERED
from ontofilter.lexicon.matcher import ANY_TYPE
from ontofilter.lexicon.phrases import DERIVED, FOLDED, INFLECTED, PUNCTUATED
from ontofilter.machine import Int, compiled, helper
from ontofilter.text.english import zipf
from ontofilter.text.hashing import Key, extend, hash_phrase
from ontofilter.text.normal import MINUS
from ontofilter.text.stems import stem_form
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import CAPITALISED, LETTERS, LOWER, PUNCTUATION, UPPER, one_of

ORGANISM = TYPES.index("organism")
ROLES = one_of("of", "the a an", "and or /", f", - {MINUS}", ".")
OF, ARTICLE, CONJUNCTION, LOOSE_END, PERIOD = range(1, 6)
FUNCTION_WORD = 62  # ten times the Zipf frequency
GENERA = 4  # for each initial, the latest so many are remembered


def rephrased(tokens: Tokens, matches: Array) -> list[Array]:
    """Probes for `Lexicon.match_probes`."""
    text = tokens.table, tokens.vocabulary.column(ROLES), tokens.vocabulary.column(stem_form)
    return [
        collect(_reordered, CANDIDATE, len(tokens) // 4, *text, tokens.vocabulary.column(zipf)),
        collect(_coordinated, CANDIDATE, len(tokens) // 8, *text, matches),
        collect(_abbreviated_species, CANDIDATE, len(tokens) // 32, *text, matches, np.empty((32, GENERA), np.int64)),
    ]


@helper
def probe(probes: Array, count: int, first: int, last: int, key: Key, type: int, route: int) -> Record:
    row = probes[min(count, len(probes) - 1)]
    row.first, row.last, row.id, row.type, row.routes, row.level = first, last, key, type, route, DERIVED
    row.cut = row.gap_first = row.gap_last = 0
    return row


@helper
def is_phrase(tokens: Array, first: int, last: int) -> bool:
    """Whether the span lies in one block, and begins and ends with whole words."""
    if first < 0 or last >= len(tokens) - 1 or tokens[first].block != tokens[last].block:
        return False
    opens = tokens[first].kind != PUNCTUATION and not (tokens[first].attached and tokens[first - 1].kind != PUNCTUATION)
    goes_on = tokens[last + 1].attached and tokens[last + 1].kind != PUNCTUATION
    return bool(opens and tokens[last].kind != PUNCTUATION and not goes_on)


@helper
def is_content(token: Record, frequency: Array) -> bool:
    """Whether a token is a hyphen, a single character, or a word that is no function word."""
    if token.kind == PUNCTUATION:
        return bool(token.initial == HYPHEN)
    return bool(token.length == 1 or token.kind != LETTERS or frequency[token.word] < FUNCTION_WORD)


@helper
def _role(tokens: Array, roles: Array, token: int) -> int:
    return int(roles[tokens[token].word]) if 0 <= token < len(tokens) - 1 else 0


@compiled
def _reordered(probes: Array, tokens: Array, roles: Array, stems: Array, frequency: Array) -> int:
    """ "development of the heart" for "heart development", with the article and as two parts without it."""
    count = 0
    for of in range(1, len(tokens) - 2):
        if roles[tokens[of].word] != OF or tokens[of - 1].kind == PUNCTUATION:
            continue
        begin = of + 1 + (roles[tokens[of + 1].word] == ARTICLE)
        for first in range(of - 2, of if tokens[begin].kind != PUNCTUATION else 0):
            for last in range(begin, begin + 3):
                if not is_content(tokens[first], frequency) or not is_content(tokens[last], frequency):
                    break
                if is_phrase(tokens, first, last):
                    key = extend(hash_phrase(stems, tokens, begin, last), stems, tokens, first, of - 1)
                    for gap in (0, begin - 1 - first):
                        row = probe(probes, count, first, last, key, ANY_TYPE, REORDERED)
                        row.gap_first = row.gap_last = gap
                        count += not gap or begin > of + 1
    return count


@compiled
def _coordinated(probes: Array, tokens: Array, roles: Array, stems: Array, matches: Array) -> int:
    """ "T … cells" from "T and B cells", and "cyclin … B" from "cyclin A and B": the matched name has a sibling."""
    count, previous = 0, (-1, -1, -1)
    for row in range(len(matches)):
        first, last, type = Int(matches[row].first), Int(matches[row].last), Int(matches[row].type)
        if first == last or matches[row].level > INFLECTED or (first, last, type) == previous:
            continue
        previous = first, last, type
        if _role(tokens, roles, first - 1) == CONJUNCTION:
            end = first - 2 - (_role(tokens, roles, first - 2) == LOOSE_END)
            for shared in range(first + 1, last + 1):
                for size in range(3):
                    count = probe_parts(probes, count, tokens, stems, end - size, end, shared, last, type, COORDINATED)
        if _role(tokens, roles, last + 1) == CONJUNCTION:
            begin = last + 2 + (_role(tokens, roles, last + 2) == LOOSE_END)
            for shared in range(first, last):
                for size in range(2):
                    count = probe_parts(
                        probes, count, tokens, stems, first, shared, begin, begin + size, type, COORDINATED
                    )
    return count


@helper
def probe_parts(
    probes: Array,
    count: int,
    tokens: Array,
    stems: Array,
    first: int,
    end: int,
    begin: int,
    last: int,
    type: int,
    route: int,
) -> int:
    if not is_phrase(tokens, first, last) or begin - first > LONGEST_GAP:
        return count
    key = extend(hash_phrase(stems, tokens, first, end), stems, tokens, begin, last)
    row = probe(probes, count, first, last, key, type, route)
    row.gap_first, row.gap_last = end + 1 - first, begin - 1 - first
    return count + int(tokens[end].kind != PUNCTUATION and tokens[begin].kind != PUNCTUATION)


@compiled
def _abbreviated_species(
    probes: Array, tokens: Array, roles: Array, stems: Array, matches: Array, genera: Array
) -> int:
    """ "B. napus" or "Ae. aegypti", after an organism's name that begins with Brassica or Aedes."""
    for initial in range(len(genera)):
        for position in range(GENERA):
            genera[initial, position] = -1
    count = passed = 0
    for first in range(len(tokens) - 3):
        short, epithet = tokens[first], tokens[first + 2]
        if roles[tokens[first + 1].word] != PERIOD or short.length > 2 or short.case not in (UPPER, CAPITALISED):
            continue
        if epithet.kind != LETTERS or epithet.case != LOWER or not is_phrase(tokens, first, first + 2):
            continue
        while passed < len(matches) and matches[passed].first < first:
            if matches[passed].type == ORGANISM and matches[passed].level <= FOLDED:
                _remember(genera, tokens, matches[passed].first)
            passed += 1
        for position in range(GENERA):
            genus = genera[short.initial % len(genera), position]
            if tokens[genus].document == short.document and tokens[genus].initial == short.initial:
                key = extend(hash_phrase(stems, tokens, genus, genus), stems, tokens, first + 2, first + 2)
                probe(probes, count, first, first + 2, key, ORGANISM, GENUS).level = PUNCTUATED
                count += 1
    return count


@helper
def _remember(genera: Array, tokens: Array, genus: int) -> None:
    """Move a word to the front of those with its initial."""
    if tokens[genus].case == CAPITALISED and tokens[genus].length > 3:
        initial, moved = tokens[genus].initial % len(genera), Int(genus)
        for position in range(GENERA):
            genera[initial, position], moved = moved, genera[initial, position]
            if tokens[moved].word == tokens[genus].word:
                break
